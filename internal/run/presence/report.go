// Package presence lets the other processes of a clone see its runs, and ask them to stop.
//
// It all goes through local files, so it works alike on every system and never signals a process. A run is alive
// while it holds its lock, which the operating system takes from one that is killed.
package presence

import (
	"slices"
	"time"

	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A Report is what a run says of itself, beyond what the store has. Any reader of the dashboard sees it, so it
// holds nothing that is not masked.
type Report struct {
	// Token is the run's, as its attempts have it.
	Token   string        `json:"token"`
	Team    steps.Team    `json:"team"`
	Plan    record.PlanID `json:"plan_id"`
	PlanUID string        `json:"plan_uid"`
	// Task is set if the run does only that one.
	Task      record.TaskID `json:"task_id,omitempty"`
	StartedAt time.Time     `json:"started_at"`
	Tasks     record.Counts `json:"tasks"`
	Spending  Spending      `json:"spending"`

	PausedUntil time.Time `json:"paused_until,omitzero"`
	Stopping    bool      `json:"stopping,omitempty"`
	Steps       []Step    `json:"steps,omitempty"`
	Needs       []Need    `json:"needs,omitempty"`
	// Outcome is empty until the run has ended, and for ever if it was killed.
	Outcome string `json:"outcome,omitempty"`
}

// Spending is what the work has cost in all runs, beside this one's limits. A limit of zero is none.
type Spending struct {
	record.Cost
	Budget    float64 `json:"budget_usd,omitempty"`
	MaxTokens int64   `json:"max_tokens,omitempty"`
}

// A Step is one that is under way.
type Step struct {
	Do steps.Kind `json:"do"`
	steps.Subject
	Title string    `json:"title"`
	Since time.Time `json:"since"`
	// Attempt is the uid of its agent's attempt while one is at work, and Cost what that has used so far.
	Attempt string      `json:"attempt,omitempty"`
	Cost    record.Cost `json:"cost,omitzero"`
}

// CostOf returns what an attempt has used so far, if its agent is at work.
func (r *Report) CostOf(attempt string) (cost record.Cost, found bool) {
	at := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Attempt == attempt })
	if at < 0 {
		return cost, false
	}
	return r.Steps[at].Cost, true
}

// A Need is a [steps.Need] with the call of its remedy, of which JSON would keep only the words.
type Need struct {
	steps.Need
	Call remedy.Call `json:"call,omitzero"`
}

// NeedOf prepares a need for a report.
func NeedOf(need steps.Need) Need {
	call, _ := need.Fix.Call()
	return Need{need, call}
}

// Restored returns the need as the run had it.
func (n Need) Restored() steps.Need {
	if fix, known := remedy.OfCall(n.Call); known {
		n.Fix = fix
	}
	return n.Need
}
