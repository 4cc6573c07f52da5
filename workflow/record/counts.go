package record

import (
	"slices"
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

// Fields lists the counts in the order of taskStatuses.
func (c *Counts) Fields() [6]*int {
	return [...]*int{&c.Todo, &c.InProgress, &c.Review, &c.Done, &c.Blocked, &c.Abandoned}
}

// Of returns the count of one status.
func (c Counts) Of(status TaskStatus) int {
	if i := slices.Index(taskStatuses, string(status)); i >= 0 {
		return *c.Fields()[i]
	}
	return 0
}

// Unfinished counts the tasks that are neither done nor abandoned.
func (c Counts) Unfinished() int { return c.Todo + c.InProgress + c.Review + c.Blocked }

// Total counts all tasks.
func (c Counts) Total() int { return c.Unfinished() + c.Done + c.Abandoned }

// Add adds other to the counts.
func (c *Counts) Add(other Counts) {
	for i, n := range other.Fields() {
		*c.Fields()[i] += *n
	}
}

// Step changes the count of one status.
func (c *Counts) Step(status TaskStatus, by int) {
	if i := slices.Index(taskStatuses, string(status)); i >= 0 {
		*c.Fields()[i] += by
	}
}
