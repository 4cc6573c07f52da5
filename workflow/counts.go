package workflow

import (
	"slices"

	"github.com/stint/stint/internal/lib/index"
)

// Counts is a number of tasks for each status.
type Counts struct {
	Todo       int `json:"todo"`
	InProgress int `json:"in_progress"`
	Review     int `json:"review"`
	Done       int `json:"done"`
	Blocked    int `json:"blocked"`
	Abandoned  int `json:"abandoned"`
}

// fields lists the counts in the order of taskStatuses.
func (c *Counts) fields() [6]*int {
	return [...]*int{&c.Todo, &c.InProgress, &c.Review, &c.Done, &c.Blocked, &c.Abandoned}
}

// Of returns the count of one status.
func (c Counts) Of(status TaskStatus) int {
	if i := slices.Index(taskStatuses, string(status)); i >= 0 {
		return *c.fields()[i]
	}
	return 0
}

// Unfinished counts the tasks that are neither done nor abandoned.
func (c Counts) Unfinished() int { return c.Todo + c.InProgress + c.Review + c.Blocked }

// Total counts all tasks.
func (c Counts) Total() int { return c.Unfinished() + c.Done + c.Abandoned }

func (c *Counts) add(other Counts) {
	for i, n := range other.fields() {
		*c.fields()[i] += *n
	}
}

func (c *Counts) step(status TaskStatus, by int) {
	if i := slices.Index(taskStatuses, string(status)); i >= 0 {
		*c.fields()[i] += by
	}
}

func unpackCounts(value string) (c Counts) {
	if r := index.Reader(value); r != "" {
		for _, n := range c.fields() {
			*n = int(r.Int())
		}
	}
	return c
}

// A taskClass is all that decides where a task is counted.
type taskClass struct {
	plan   PlanID
	phase  PhaseID
	role   Role
	status TaskStatus
}

func (r *TaskRow) class() taskClass { return taskClass{r.PlanID, r.PhaseID, r.Role, r.Status} }

// count adds tasks to the counts of their phase and their plan, or takes them away.
func (c catalog) count(class taskClass, step int) {
	if step == 0 {
		return
	}
	for _, key := range []string{index.Key(phaseCounts, int64(class.phase)), index.Key(planCounts, int64(class.plan)) + string(class.role)} {
		value, _ := c.Get(key)
		counts := unpackCounts(value)
		counts.step(class.status, step)
		if counts.Total() == 0 {
			c.Delete(key)
			continue
		}
		w := make(index.Writer, 0, 16)
		for _, n := range counts.fields() {
			w.Int(int64(*n))
		}
		c.Set(key, string(w))
	}
}

func (c catalog) sum(prefix string) (total Counts) {
	for _, value := range c.Scan(prefix) {
		total.add(unpackCounts(value))
	}
	return total
}

// TaskCounts counts all tasks.
func (v *View) TaskCounts() Counts { return v.catalog.sum(index.Key(planCounts)) }

// PlanCounts counts a plan's tasks of one role, or of all if role is empty.
func (v *View) PlanCounts(id PlanID, role Role) Counts {
	return v.catalog.sum(index.Key(planCounts, int64(id)) + string(role))
}

// PhaseCounts counts a phase's tasks.
func (v *View) PhaseCounts(id PhaseID) Counts {
	value, _ := v.catalog.Get(index.Key(phaseCounts, int64(id)))
	return unpackCounts(value)
}
