package workflow

import (
	"slices"

	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
)

// BeginAttempt records that an agent starts on a plan, a phase or a task. It sets the attempt's start.
func (tx *Tx) BeginAttempt(on record.Owner, a record.Attempt) error {
	a.StartedAt = tx.Now()
	tx.raw.Describe("start %s on %s", a.Actor, on)
	return tx.editAttempts(on, func(attempts []record.Attempt) ([]record.Attempt, error) {
		return append(attempts, a), nil
	})
}

// UpdateAttempt records how an attempt ended, or what came of it.
func (tx *Tx) UpdateAttempt(on record.Owner, uid string, change func(*record.Attempt)) error {
	return tx.editAttempts(on, func(attempts []record.Attempt) ([]record.Attempt, error) {
		at := slices.IndexFunc(attempts, func(a record.Attempt) bool { return a.UID == uid })
		if at < 0 {
			return nil, record.NotFound.Errorf("%s has no attempt %s", on, uid)
		}
		change(&attempts[at])
		tx.raw.Describe("record the attempt of %s on %s", attempts[at].Actor, on)
		return attempts, record.RequireOptionalText("detail", attempts[at].Detail)
	})
}

func (tx *Tx) editAttempts(on record.Owner, edit func([]record.Attempt) ([]record.Attempt, error)) error {
	payload := event.Edited("attempts")
	switch {
	case on.Task != 0:
		t, err := tx.Task(on.Task)
		if err != nil {
			return err
		}
		if t.Attempts, err = edit(t.Attempts); err != nil {
			return err
		}
		return tx.raw.SaveTask(t, event.Updated, payload)
	case on.Phase != 0:
		p, err := tx.Phase(on.Phase)
		if err != nil {
			return err
		}
		if p.Attempts, err = edit(p.Attempts); err != nil {
			return err
		}
		return tx.raw.SavePhase(p, event.PhaseUpdated, payload)
	}
	p, err := tx.Plan(on.Plan)
	if err != nil {
		return err
	}
	if p.Attempts, err = edit(p.Attempts); err != nil {
		return err
	}
	return tx.raw.SavePlan(p, event.PlanUpdated, payload)
}
