package run

import (
	"errors"
	"fmt"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// A waitsFor is the error of a step that cannot be taken until a task has been done again.
type waitsFor record.TaskID

func (w waitsFor) Error() string { return fmt.Sprintf("it waits for task %d", int64(w)) }

// unlessCollision returns an error, unless it is about changes that do not merge. Then one task goes back to
// work, on top of the others, and its agent finds the conflict in its tree. The step waits for that.
func (s *session) unlessCollision(c crew, j *job, err error) error {
	refusal, refused := errors.AsType[*record.Error](err)
	if !refused {
		return err
	}
	collision, collides := refusal.Data.(land.Collision)
	if !collides {
		return err
	}
	id := collision.Tasks[len(collision.Tasks)-1]
	var sent bool
	err = c.Update(func(tx *workflow.Tx) error {
		t, err := tx.Task(id)
		if err != nil {
			return err
		}
		if t.PlanID != s.scope.Plan || s.scope.Task != 0 && id != s.scope.Task || t.Work == nil || id == j.TaskID {
			return refusal // it is not this step's to send back
		}
		if j.Do == steps.Work { // or its scope might keep the other from starting
			if _, err := tx.Release(j.TaskID, j.Actor, false); err != nil {
				return err
			}
		}
		sent = t.Frozen() && !t.Capped
		if !sent {
			return nil
		}
		return sendBack(tx, t, collision)
	})
	if err != nil {
		return err
	}
	if sent {
		s.notice("task %d goes back to an agent: %v", id, refusal)
	}
	return waitsFor(id)
}

func sendBack(tx *workflow.Tx, t *record.Task, collision land.Collision) error {
	for _, other := range lists.Without(collision.Tasks, t.ID) {
		if _, err := tx.AddDep(t.ID, other); err != nil {
			return err
		}
	}
	reason := fmt.Sprintf("The change collides with other work in %s. Bring the two together.", record.List(collision.Files))
	if t.Status == record.InReview {
		return errOf(tx.RejectTask(t.ID, reason))
	}
	return errOf(tx.Reopen(t.ID, reason, record.Major))
}
