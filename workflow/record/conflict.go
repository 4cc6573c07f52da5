package record

// ClashKind says what two clones disagreed about.
type ClashKind string

// The kinds of conflict.
const (
	FieldClash   ClashKind = "field"   // both changed one field
	ClaimClash   ClashKind = "claim"   // both claimed one task
	StatusClash  ClashKind = "status"  // both changed a status or gave a verdict
	DeletedClash ClashKind = "deleted" // one deleted what the other changed or built on
	CycleClash   ClashKind = "cycle"   // their edges together closed a cycle
	SlugClash    ClashKind = "slug"    // both gave one slug to different plans
)

// A Clash is a change that a merge could not keep as it was made.
type Clash struct {
	Kind ClashKind `json:"kind"`
	// Record names what it is about, such as "task 12".
	Record  string `json:"record"`
	TaskID  TaskID `json:"task_id,omitempty"`
	Field   string `json:"field,omitempty"`
	Message string `json:"message"`
	// Lost is the value that gave way, in full.
	Lost string `json:"lost,omitempty"`
}

// A MergeConflict is a clash, and the issue that keeps it visible until someone resolves it.
type MergeConflict struct {
	IssueID NoteID `json:"issue_id"`
	Clash
}

// A Renumbering says that an unpublished record had to move, because a
// different one had been published under its id.
type Renumbering struct {
	Kind string `json:"kind"`
	From int64  `json:"from"`
	To   int64  `json:"to"`
}
