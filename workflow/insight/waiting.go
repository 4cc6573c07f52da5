package insight

import (
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A Waiter is a task or a phase that an abandoned task has left waiting.
type Waiter struct {
	TaskID  record.TaskID  `json:"task_id,omitempty"`
	PhaseID record.PhaseID `json:"phase_id,omitempty"`
	Title   string         `json:"title"`
	// Fix is the step that frees it.
	Fix remedy.Remedy `json:"fix"`
}

// LeftWaiting lists what waits for an abandoned task, which neither satisfies a
// dependency nor triggers a rollup.
func LeftWaiting(v *workflow.View, t *record.Task) ([]Waiter, error) {
	var waiters []Waiter
	abandoned := t.Row()
	for _, row := range v.TaskRows(v.Dependents(t.ID)) {
		if !row.Status.Finished() && !judge.Satisfies(&abandoned, &row) {
			waiters = append(waiters, Waiter{
				TaskID: row.ID, Title: row.Title, Fix: remedy.RemoveDependency(row.ID, t.ID),
			})
		}
	}
	p, err := v.Phase(t.PhaseID)
	if err != nil || p.Status == record.PhaseDone || p.Status == record.PhaseInReview || !rollup.Worked(v, p) {
		return waiters, err
	}
	return append(waiters, Waiter{PhaseID: p.ID, Title: p.Title, Fix: judge.PhaseStep(v, p)}), nil
}
