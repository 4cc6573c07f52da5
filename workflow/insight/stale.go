package insight

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// Staleness is how the code has moved from what a plan was written against.
type Staleness struct {
	Plan  record.PlanRow `json:"plan"`
	Stamp string         `json:"stamp"`
	Stale bool           `json:"stale"`
	// Paths are the files that the plan relies on and that have changed.
	Paths []string `json:"paths"`
	// Tasks are the unfinished ones that those paths touch.
	Tasks []StaleTask `json:"tasks"`
}

// A StaleTask is a task, and the changed paths that touch it.
type StaleTask struct {
	ID     record.TaskID     `json:"id"`
	Title  string            `json:"title"`
	Status record.TaskStatus `json:"status"`
	Paths  []string          `json:"paths"`
}

// StalenessOf judges a plan by what has changed since its stamp. It relies on its
// reads or, if it names none, on what its unfinished tasks touch.
func StalenessOf(v *workflow.View, id record.PlanID, changes []record.FileChange) (*Staleness, error) {
	p, err := v.Plan(id)
	if err != nil {
		return nil, err
	}
	tasks, err := v.PlanTasks(id)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.Paths()...)
	}
	s := &Staleness{Plan: p.Row(), Stamp: p.Stamp}
	paths = lists.SortedSet(paths)
	if len(p.Reads) > 0 {
		paths = within(p.Reads, paths)
		s.Paths = slices.Clone(paths)
	}
	for _, t := range tasks {
		if touching := within(slices.Concat(t.Scope, t.Linked(record.FileLink)), paths); touching != nil &&
			!t.Status.Finished() {
			s.Tasks, s.Paths = append(s.Tasks, StaleTask{
				ID: t.ID, Title: t.Title, Status: t.Status, Paths: touching,
			}), append(s.Paths, touching...)
		}
	}
	s.Paths = lists.SortedSet(s.Paths)
	s.Stale = len(s.Paths) > 0
	return s, nil
}

func within(scope, files []string) (inside []string) {
	for _, file := range files {
		if record.InScope(scope, file) {
			inside = append(inside, file)
		}
	}
	return inside
}
