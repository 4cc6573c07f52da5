package run

import (
	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// A meter adds up the attempts of a scope, in any run and any clone. It reads only the records that have changed.
type meter struct {
	at gitstore.ID
	// byOwner keeps a deleted record's attempts, since they were paid for.
	byOwner map[record.Owner]record.Totals
}

func (m *meter) update(v *workflow.View, scope steps.Scope) error {
	take := func(on record.Owner, attempts []record.Attempt) error {
		if len(attempts) > 0 {
			m.byOwner[on] = record.TotalsOf(attempts)
		}
		return nil
	}
	changes, err := m.changes(v)
	m.at = v.Commit()
	if err != nil || m.byOwner == nil { // a reset of the history leaves nothing to compare with
		m.byOwner = map[record.Owner]record.Totals{}
		return eachAttemptList(v, scope, take)
	}
	for _, file := range changes {
		on := record.OwnerAt(file.Path)
		if on == (record.Owner{}) || file.New == "" || scope.Task != 0 && on.Task != scope.Task {
			continue
		}
		attempts, plan, err := attemptsOf(v, on)
		if err != nil {
			return err
		}
		if plan == scope.Plan {
			_ = take(on, attempts)
		}
	}
	return nil
}

func (m *meter) changes(v *workflow.View) ([]gitstore.Change, error) {
	if m.at == "" || m.at == v.Commit() {
		return nil, nil
	}
	return v.ChangesSince(m.at)
}

func (m *meter) totals() (sum record.Totals) {
	for _, totals := range m.byOwner {
		sum = sum.Plus(totals)
	}
	return sum
}

// attemptsOf returns the attempts of a plan, a phase or a task, and its plan.
func attemptsOf(v *workflow.View, on record.Owner) ([]record.Attempt, record.PlanID, error) {
	switch {
	case on.Task != 0:
		t, err := v.Task(on.Task)
		if err != nil {
			return nil, 0, err
		}
		return t.Attempts, t.PlanID, nil
	case on.Phase != 0:
		p, err := v.Phase(on.Phase)
		if err != nil {
			return nil, 0, err
		}
		return p.Attempts, p.PlanID, nil
	}
	p, err := v.Plan(on.Plan)
	if err != nil {
		return nil, 0, err
	}
	return p.Attempts, p.ID, nil
}

// eachAttemptList calls fn with the attempts of each record of a scope.
func eachAttemptList(v *workflow.View, scope steps.Scope, fn func(record.Owner, []record.Attempt) error) error {
	owners := []record.Owner{{Task: scope.Task}}
	if scope.Task == 0 {
		owners = []record.Owner{{Plan: scope.Plan}}
		for phase := range v.Phases(scope.Plan) {
			owners = append(owners, record.Owner{Phase: phase.ID})
			for id := range v.TaskIDsIn(phase.ID) {
				owners = append(owners, record.Owner{Task: id})
			}
		}
	}
	for _, on := range owners {
		attempts, _, err := attemptsOf(v, on)
		if err != nil {
			return err
		}
		if err := fn(on, attempts); err != nil {
			return err
		}
	}
	return nil
}

// cost is what the scope has cost, with what the running agents have used since it was last saved.
func (s *supervisor) cost() record.Cost {
	sum := s.meter.totals().Cost
	for _, j := range s.jobs {
		if a := j.agent; a != nil {
			sum = sum.Plus(a.unsaved())
		}
	}
	return sum
}

func (s *supervisor) overBudget() bool {
	limits := s.order.Settings
	if limits.Budget == 0 && limits.MaxTokens == 0 {
		return false
	}
	cost := s.cost()
	return limits.Budget > 0 && cost.USD >= limits.Budget || limits.MaxTokens > 0 && cost.Tokens() >= limits.MaxTokens
}
