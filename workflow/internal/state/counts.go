package state

import (
	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/workflow/record"
)

// count adds tasks to the counts of their phase and their plan, or takes them away.
func (c Catalog) count(class taskClass, step int) {
	if step == 0 {
		return
	}
	for _, key := range []string{
		index.Key(phaseCounts, int64(class.phase)),
		index.Key(planCounts, int64(class.plan)) + string(class.role),
	} {
		value, _ := c.Get(key)
		counts := unpackCounts(value)
		counts.Step(class.status, step)
		if counts.Total() == 0 {
			c.Delete(key)
			continue
		}
		c.Set(key, index.Pack(&counts, countColumns))
	}
}

func (c Catalog) sum(prefix string) (total record.Counts) {
	for _, value := range c.Scan(prefix) {
		total.Add(unpackCounts(value))
	}
	return total
}

// TaskCounts counts all tasks.
func (v *View) TaskCounts() record.Counts { return v.catalog.sum(index.Key(planCounts)) }

// PlanCounts counts a plan's tasks of one role, or of all if role is empty.
func (v *View) PlanCounts(id record.PlanID, role record.Role) record.Counts {
	return v.catalog.sum(index.Key(planCounts, int64(id)) + string(role))
}

// PhaseCounts counts a phase's tasks.
func (v *View) PhaseCounts(id record.PhaseID) record.Counts {
	value, _ := v.catalog.Get(index.Key(phaseCounts, int64(id)))
	return unpackCounts(value)
}

func countColumns(row *index.Row, c *record.Counts) {
	for _, n := range c.Fields() {
		index.Int(row, n)
	}
}

// unpackCounts takes no value as all zero.
func unpackCounts(value string) record.Counts {
	if value == "" {
		return record.Counts{}
	}
	return index.Unpack(value, countColumns)
}

// A taskClass is all that decides where a task is counted.
type taskClass struct {
	plan   record.PlanID
	phase  record.PhaseID
	role   record.Role
	status record.TaskStatus
}

func classOf(r *record.TaskRow) taskClass {
	return taskClass{plan: r.PlanID, phase: r.PhaseID, role: r.Role, status: r.Status}
}
