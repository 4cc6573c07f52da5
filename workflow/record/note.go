package record

import (
	"fmt"
	"time"
)

// NotesDir is the directory of the store that holds the notes.
const NotesDir = "notes"

// A Note is an entry in a task's log. With a severity it is also an issue. A
// decision may belong to a plan, or to the whole project, in place of a task,
// and so does the record of a run on a phase's or a plan's work.
type Note struct {
	ID       NoteID   `json:"id"`
	UID      string   `json:"uid"`
	TaskID   TaskID   `json:"task_id"`
	PlanID   PlanID   `json:"plan_id,omitempty"`
	Author   string   `json:"author"`
	Kind     NoteKind `json:"kind"`
	Severity Severity `json:"severity"`
	Body     string   `json:"body"`
	// Place is the line of a change that the note is about.
	Place *Place `json:"place,omitempty"`
	// Run is the command whose outcome the note reports.
	Run *Run `json:"run,omitempty"`
	// Source is set on an issue that came from a pull request: its URL, and the key of the finding.
	Source string `json:"source,omitempty"`
	// SourceSum is the [SumOf] the finding's text as last read. It tells an edit there from one of the note.
	SourceSum string `json:"source_sum,omitempty"`
	// Conflict is set on an issue that a merge opened.
	Conflict  *Clash     `json:"conflict,omitempty"`
	CreatedAt time.Time  `json:"created_at"`
	UpdatedAt *time.Time `json:"updated_at,omitempty"`

	ResolvedAt *time.Time `json:"resolved_at"`
	ResolvedBy string     `json:"resolved_by,omitempty"`
	ResolvedAs Resolution `json:"resolved_as,omitempty"`
	Resolution string     `json:"resolution,omitempty"`
}

// StorePath implements [Record].
func (n *Note) StorePath() string { return NumberedPath(NotesDir, n.ID) }

// Faults implements [Record].
func (n *Note) Faults() (f Faults) {
	f.Required("body", n.Body)
	f.Name("author", n.Author)
	f.Text("body", n.Resolution)
	OneOf(&f, "kind", n.Kind)
	if n.Severity != "" {
		OneOf(&f, "severity", n.Severity)
	}
	if n.Place != nil {
		f.Required("file", n.Place.File)
		OneOf(&f, "side", n.Place.Side)
		f.hashes("commit", n.Place.Commit)
	}
	return f
}

// Remark returns the body, after the place that it is about if it has one.
func (n *Note) Remark() string {
	if n.Place == nil {
		return n.Body
	}
	return n.Place.String() + ": " + n.Body
}

// A Place is a line of a change. That of a comment on a pull request has no Commit or Text, and may have no Line.
type Place struct {
	// File is the file's path after the change, on either side.
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Side   Side   `json:"side"`
	Commit string `json:"commit,omitempty"`
	// Text is what the line says, by which it is found again once it has moved.
	Text string `json:"text,omitempty"`
}

func (p *Place) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Side == OldSide:
		return fmt.Sprintf("%s:%d (before the change)", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// A Side says whether a line is counted in a file as it was before a change, or after it.
type Side string

// The sides of a change.
const (
	NewSide Side = "new"
	OldSide Side = "old"
)

// Choices lists the values.
func (Side) Choices() []string { return []string{"new", "old"} }

// AppliesTo reports whether a decision holds for a plan, or for any plan if that is zero.
func (n *Note) AppliesTo(plan PlanID) bool {
	return n.Conflict == nil && (plan == 0 || n.PlanID == 0 || n.PlanID == plan)
}

// A NewNote describes a note to add. The author defaults to the actor, and the
// kind to progress.
type NewNote struct {
	Task     TaskID
	Plan     PlanID
	Author   string
	Kind     NoteKind
	Severity Severity
	Body     string
	Place    *Place
	Run      *Run
}

// An IssueFilter picks issues. A zero field picks all.
type IssueFilter struct {
	Open, Closed bool
	Plan         PlanID
	Phase        PhaseID
	Task         TaskID
	Severity     Severity
	ResolvedAs   Resolution
}

// IssueKind is the kinds of note that an issue can be.
type IssueKind NoteKind

// Choices lists the values.
func (IssueKind) Choices() []string { return []string{"review", "blocker", "test"} }
