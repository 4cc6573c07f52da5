package record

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
