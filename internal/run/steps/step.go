// Package steps decides what to do next for a plan. [Read] takes the facts from the store, and [Decide] is a
// pure function from those and the live attempts to the next steps. The supervisor carries the steps out,
// and stint orchestrate prints them for a manager that works by hand.
package steps

import (
	"fmt"
	"time"

	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A Kind says what a [Step] does.
type Kind string

// The steps that start an agent.
const (
	Draft       Kind = "plan"
	ReviewPlan  Kind = "review_plan"
	Work        Kind = "work"
	Review      Kind = "review"
	ReviewPhase Kind = "review_phase"
)

// The steps that need no agent.
const (
	SubmitPlan Kind = "submit_plan"

	HandOff Kind = "hand_off"
	Verify  Kind = "verify"
	Reject  Kind = "reject"  // for what no reviewer could approve
	Reopen  Kind = "reopen"  // for a defect that was found after the approval
	Release Kind = "release" // a task whose dependency has gone back to work
	Reclaim Kind = "reclaim"
	Ask     Kind = "ask" // a person, since the attempts are used up
	CleanUp Kind = "clean_up"

	SubmitPhase Kind = "submit_phase"
	FinishPhase Kind = "finish_phase"
	VerifyPhase Kind = "verify_phase"
	Repair      Kind = "repair" // adds a task that mends the phase
	Land        Kind = "land"
	Close       Kind = "close"
)

// A Subject is what a step or a need is about: the most specific of a task, a phase and a plan.
type Subject struct {
	PlanID  record.PlanID  `json:"plan_id,omitempty"`
	PhaseID record.PhaseID `json:"phase_id,omitempty"`
	TaskID  record.TaskID  `json:"task_id,omitempty"`
	// Perspective is a plan reviewer's.
	Perspective string `json:"perspective,omitempty"`
}

// Owner returns the subject's record.
func (s Subject) Owner() record.Owner {
	switch {
	case s.TaskID != 0:
		return record.Owner{Task: s.TaskID}
	case s.PhaseID != 0:
		return record.Owner{Phase: s.PhaseID}
	}
	return record.Owner{Plan: s.PlanID}
}

// A Step is one thing to do. Only one is under way for a subject at a time.
type Step struct {
	Do Kind `json:"do"`
	Subject
	// Role is set if the step starts an agent. Actor is that agent, or the holder for whom the step is taken.
	Role  record.AgentRole `json:"role,omitempty"`
	Actor string           `json:"actor,omitempty"`
	// Claim is set if the task must be claimed first, and Finish if it needs no reviewer.
	Claim  bool `json:"-"`
	Finish bool `json:"-"`
	// Reason says why, where the kind does not.
	Reason string `json:"reason,omitempty"`
	// Issues lists the minor findings of a run's agents, which a close defers.
	Issues []record.NoteID `json:"-"`
	// Run has the commands that take the step by hand; see [Step.Commands].
	Run []string `json:"run,omitempty"`
}

func (s Step) String() string { return fmt.Sprintf("%s %s", s.Do, s.Owner()) }

// A Key tells a step from all others.
type Key struct {
	Do Kind
	Subject
}

// Key returns the step's key.
func (s Step) Key() Key { return Key{s.Do, s.Subject} }

// A Need is something that only a person can settle.
type Need struct {
	Subject
	Reason string        `json:"reason"`
	Fix    remedy.Remedy `json:"fix,omitzero"`
}

// A Halt is a step that was refused, and is not taken again until a person has acted.
type Halt struct {
	Step Step
	Need Need
}

// A Wait is a step that is not taken again until a task has been finished.
type Wait struct {
	Step Step
	For  record.TaskID
}

// A Decision is what to do now.
type Decision struct {
	Steps []Step `json:"steps"`
	Needs []Need `json:"needs"`
	// Done is set once all the work has landed, and nothing is left to do.
	Done bool `json:"done"`
	// Waiting says what another run has of the work, if anything.
	Waiting string `json:"waiting,omitempty"`
	// Withheld is set if an agent would start, were there room for it.
	Withheld bool `json:"-"`
	// Wake is when the first attempt that backs off is due, or zero.
	Wake time.Time `json:"-"`
}

// Postponed reports whether an agent will start once there is room, or its time has come.
func (d Decision) Postponed() bool { return d.Withheld || !d.Wake.IsZero() }
