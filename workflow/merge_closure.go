package workflow

import (
	"cmp"
	"fmt"
	"slices"
)

// recheckCompletions reopens each plan that one side completed on terms which the other has tightened.
func (m *merger) recheckCompletions() error {
	for _, side := range m.sides() {
		for _, path := range side.paths {
			if ownerAt(path).Plan == 0 {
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
	versions, err := loadEach([]*View{m.base, closer.View, m.View}, func(v *View) (*Plan, error) {
		p, err := load[*Plan](v, path)
		return cmp.Or(p, new(Plan)), err
	})
	if err != nil {
		return err
	}
	was, seen, p := versions[0], versions[1], versions[2]
	old := was.Outcome == Completed && sameJSON(was.Closure, p.Closure)
	if old || p.Outcome != Completed || seen.Outcome != Completed || !sameJSON(seen.Closure, p.Closure) {
		return nil
	}
	change, err := m.tightening(closer, seen, p)
	if change == "" || err != nil {
		return err
	}
	return m.reopenPlan(p, change)
}

// tightening says what the side that completed a plan would have had to answer for, had it known.
func (m *merger) tightening(closer side, seen, p *Plan) (change string, _ error) {
	if p.Strict() && !seen.Strict() {
		return "made it strict", nil
	}
	if p.Closure == nil {
		return "", nil
	}
	if id, err := closer.unseenIssue(m.IssueIDs(IssueFilter{Open: true, Plan: p.ID})); id != 0 || err != nil {
		return fmt.Sprintf("opened issue %d", id), err
	}
	holders := []Owner{{}}
	for row := range m.Phases(p.ID) {
		holders = append(holders, Owner{Phase: row.ID})
	}
	for _, holder := range holders {
		known, err := load[record](closer.View, holder.path())
		now, nowErr := load[record](m.View, holder.path())
		if err = cmp.Or(err, nowErr); err != nil || asksMore(known, now) {
			return "added a gate or a criterion", err
		}
	}
	return "", nil
}

// asksMore reports whether the project or a phase has a term that an earlier version lacked.
func asksMore(known, now record) bool {
	before, after := orZero[Phase](known), orZero[Phase](now)
	return hasMore(orZero[Project](known).Gates, orZero[Project](now).Gates) || hasMore(before.Gates, after.Gates) || hasMore(before.Acceptance, after.Acceptance)
}

func hasMore[T comparable](before, after []T) bool {
	return slices.ContainsFunc(after, func(item T) bool { return !slices.Contains(before, item) })
}

// reopenPlan undoes a completion. Somebody's close is not undone in silence.
func (m *merger) reopenPlan(p *Plan, change string) error {
	if p.Closure != nil {
		m.clash(p.path(), clashf(StatusClash, "%s closed it while another clone %s, so it must be closed again", p.Closure.By, change))
	}
	return m.movePlan(p, PlanApproved)
}
