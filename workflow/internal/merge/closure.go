package merge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// recheckCompletions reopens each plan that one side completed on terms which the other has tightened.
func (m *merger) recheckCompletions() error {
	for _, side := range m.sides() {
		for _, path := range side.paths {
			if record.OwnerAt(path).Plan == 0 {
				continue
			}
			if err := m.recheckCompletion(side, path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *merger) recheckCompletion(closer side, path string) error {
	versions, err := lists.MapErr([]*state.View{m.base, closer.View, m.View}, func(v *state.View) (*record.Plan, error) {
		p, err := state.Load[*record.Plan](v, path)
		return cmp.Or(p, new(record.Plan)), err
	})
	if err != nil {
		return err
	}
	was, seen, p := versions[0], versions[1], versions[2]
	old := was.Outcome == record.Completed && record.SameJSON(was.Closure, p.Closure)
	if old || p.Outcome != record.Completed || seen.Outcome != record.Completed || !record.SameJSON(seen.Closure, p.Closure) {
		return nil
	}
	change, err := m.tightening(closer, seen, p)
	if change == "" || err != nil {
		return err
	}
	return m.reopenPlan(p, change)
}

// tightening describes a requirement that the other side added while closer was
// completing the plan, such as "made it strict". It returns "" if there is none.
func (m *merger) tightening(closer side, seen, p *record.Plan) (change string, _ error) {
	if p.Strict() && !seen.Strict() {
		return "made it strict", nil
	}
	if p.Closure == nil {
		return "", nil
	}
	if id, err := closer.unseenIssue(m.IssueIDs(record.IssueFilter{Open: true, Plan: p.ID})); id != 0 || err != nil {
		return fmt.Sprintf("opened issue %d", id), err
	}
	holders := []record.Owner{{}}
	for row := range m.Phases(p.ID) {
		holders = append(holders, record.Owner{Phase: row.ID})
	}
	for _, holder := range holders {
		known, err := state.Load[record.Record](closer.View, holder.StorePath())
		if err != nil {
			return "", err
		}
		now, err := state.Load[record.Record](m.View, holder.StorePath())
		if err != nil {
			return "", err
		}
		if asksMore(known, now) {
			return "added a gate or a criterion", nil
		}
	}
	return "", nil
}

// asksMore reports whether the project or a phase has a term that an earlier version lacked.
func asksMore(known, now record.Record) bool {
	before, after := orZero[record.Phase](known), orZero[record.Phase](now)
	return hasMore(orZero[record.Project](known).Gates, orZero[record.Project](now).Gates) ||
		hasMore(before.Gates, after.Gates) || hasMore(before.Acceptance, after.Acceptance)
}

func hasMore[T comparable](before, after []T) bool {
	return slices.ContainsFunc(after, func(item T) bool { return !slices.Contains(before, item) })
}

// reopenPlan undoes a completion. If somebody closed the plan by hand, it also records a conflict.
func (m *merger) reopenPlan(p *record.Plan, change string) error {
	if p.Closure != nil {
		m.clash(p.StorePath(), clashf(record.StatusClash,
			"%s closed it while another clone %s, so it must be closed again", p.Closure.By, change))
	}
	return m.MovePlan(p, record.PlanApproved)
}
