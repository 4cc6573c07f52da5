package record

import (
	"slices"
	"time"
)

// A TaskEdit holds the fields to set on a task. A nil field stays as it is.
type TaskEdit struct {
	Title           *string
	Description     *string
	Acceptance      *string
	Role            *Role
	Seq             *int
	Priority        *int
	Assignee        *string
	Scope           *[]string
	Locks           *[]string
	Labels          *[]string
	AcceptanceCheck *string
	Skills          *[]string
	Docs            *[]string
	Changelog       *string
	MaxReviewRounds *int
	// DeferUntil hides the task from scheduling until then. The zero time ends that.
	DeferUntil *time.Time
	Gates      GateEdit
}

// Part copies a task's terms. Its commands are not input, so they gain no trust.
func (t *Task) Part(title string) *Task {
	return &Task{
		UID: NewToken(), PlanID: t.PlanID, PhaseID: t.PhaseID, Seq: t.Seq, Title: title, Description: t.Description, Acceptance: t.Acceptance,
		Role: t.Role, Status: Todo, Priority: t.Priority, Assignee: t.Assignee, DeferUntil: t.DeferUntil, MaxReviewRounds: t.MaxReviewRounds,
		Scope: slices.Clone(t.Scope), Locks: slices.Clone(t.Locks), Labels: slices.Clone(t.Labels), Skills: slices.Clone(t.Skills), Docs: slices.Clone(t.Docs),
		AcceptanceCheck: t.AcceptanceCheck, Gates: slices.Clone(t.Gates),
		DependsOn: slices.Clone(t.DependsOn), PhaseDeps: slices.Clone(t.PhaseDeps), Follows: t.Follows, FoundIn: t.ID,
	}
}
