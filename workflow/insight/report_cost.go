package insight

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/workflow/record"
)

// Spending adds up the attempts that started in a period.
type Spending struct {
	record.Totals
	ByRole []RoleSpending `json:"by_role,omitempty"`
}

// RoleSpending is the part of a [Spending] that went to the agents of one role.
type RoleSpending struct {
	Role record.AgentRole `json:"role"`
	record.Totals
}

func (s *Spending) add(attempts []record.Attempt, since time.Time) {
	for _, a := range attempts {
		if a.StartedAt.Before(since) {
			continue
		}
		at, listed := slices.BinarySearchFunc(s.ByRole, a.Role, func(r RoleSpending, role record.AgentRole) int {
			return cmp.Compare(r.Role, role)
		})
		if !listed {
			s.ByRole = slices.Insert(s.ByRole, at, RoleSpending{Role: a.Role})
		}
		one := record.Totals{Attempts: 1, Cost: a.Cost}
		s.Totals = s.Plus(one)
		s.ByRole[at].Totals = s.ByRole[at].Plus(one)
	}
}

// addPlanningCost adds the attempts on plans and phases, unless a query has picked only some tasks.
func (b *reporter) addPlanningCost(s *Spending) error {
	if strings.TrimSpace(b.Query) != "" {
		return nil
	}
	for row := range b.view.PlansIn(b.Plan) {
		plan, err := b.view.Plan(row.ID)
		if err != nil {
			return err
		}
		s.add(plan.Attempts, b.Since)
	}
	for row := range b.view.Phases(b.Plan) {
		phase, err := b.view.Phase(row.ID)
		if err != nil {
			return err
		}
		s.add(phase.Attempts, b.Since)
	}
	return nil
}
