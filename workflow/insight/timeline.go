package insight

import (
	"cmp"
	"slices"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// A Hold is a stretch of time in which one agent held a task in one status.
type Hold struct {
	TaskID record.TaskID     `json:"task_id"`
	Title  string            `json:"title"`
	Agent  string            `json:"agent"`
	Status record.TaskStatus `json:"status"`
	From   time.Time         `json:"from"`
	// To is zero while it lasts.
	To time.Time `json:"to,omitzero"`
	// Outcome is the next status, or released or reclaimed.
	Outcome string `json:"outcome,omitempty"`
}

// endedAt never ends a hold before its start, whatever the clocks of two clones say.
func (h Hold) endedAt(at time.Time, outcome string) Hold {
	h.To = at
	h.Outcome = outcome
	if at.Before(h.From) {
		h.To = h.From
	}
	return h
}

// Holds lists who held the tasks of a plan, or of every plan if it is zero, at
// any time from since on. Those that last come first, then the latest to end.
func (c *Chronicle) Holds(v *workflow.View, plan record.PlanID, since time.Time) (holds []Hold, err error) {
	err = c.withSummary(v, func(a *logSummary) (err error) {
		holds, err = a.current(v)
		ended := slices.DeleteFunc(slices.Concat(a.ended, a.unclosed(v)), func(h Hold) bool {
			return h.To.Before(since)
		})
		slices.SortFunc(ended, func(a, b Hold) int {
			return cmp.Or(b.To.Compare(a.To), b.From.Compare(a.From), cmp.Compare(a.TaskID, b.TaskID))
		})
		holds = append(holds, ended...)
		return err
	})
	kept := holds[:0]
	for _, hold := range holds {
		if row, exists := v.LookupTask(hold.TaskID); exists && (plan == 0 || row.PlanID == plan) {
			hold.Title = row.Title
			kept = append(kept, hold)
		}
	}
	return kept, err
}

func (h *Hold) describes(row record.TaskRow) bool {
	return h != nil && h.Agent == row.ClaimedBy && h.Status == row.Status
}

// current lists the holds that have not ended. If the log lacks the start of one, the task's record gives it.
func (a *logSummary) current(v *workflow.View) (holds []Hold, _ error) {
	for row := range v.ActiveTasks() {
		if open := a.of(row.ID).open; open.describes(row) {
			holds = append(holds, *open)
		} else if row.Held() {
			t, err := v.Task(row.ID)
			if err != nil {
				return nil, err
			}
			holds = append(holds, Hold{
				TaskID: t.ID, Agent: t.ClaimedBy, Status: t.Status, From: *cmp.Or(t.ClaimedAt, &t.UpdatedAt),
			})
		}
	}
	return holds, nil
}

// unclosed lists the holds that are over, though the log has no end for them.
// Each ends at its task's last event.
func (a *logSummary) unclosed(v *workflow.View) (holds []Hold) {
	for id, task := range a.tasks {
		if task.open == nil {
			continue
		}
		if row, _ := v.LookupTask(id); !task.open.describes(row) {
			holds = append(holds, task.open.endedAt(task.touched, string(row.Status)))
		}
	}
	return holds
}
