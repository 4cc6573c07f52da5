package workflow

import "slices"

// Staleness is how the code has moved from what a plan was written against.
type Staleness struct {
	Plan  PlanRow `json:"plan"`
	Stamp string  `json:"stamp"`
	Stale bool    `json:"stale"`
	// Paths are the files that the plan relies on and that have changed.
	Paths []string `json:"paths"`
	// Tasks are the unfinished ones that those paths touch.
	Tasks []StaleTask `json:"tasks"`
}

// A StaleTask is a task, and the changed paths that touch it.
type StaleTask struct {
	ID     TaskID     `json:"id"`
	Title  string     `json:"title"`
	Status TaskStatus `json:"status"`
	Paths  []string   `json:"paths"`
}

// Staleness judges a plan by what has changed since its stamp. It relies on its
// reads or, if it names none, on what its unfinished tasks touch.
func (v *View) Staleness(id PlanID, changes []FileChange) (*Staleness, error) {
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
	if paths = sortedSet(paths); len(p.Reads) > 0 {
		paths = within(p.Reads, paths)
		s.Paths = slices.Clone(paths)
	}
	for _, t := range tasks {
		if touching := within(slices.Concat(t.Scope, t.Linked(FileLink)), paths); touching != nil && !t.Status.Finished() {
			s.Tasks, s.Paths = append(s.Tasks, StaleTask{t.ID, t.Title, t.Status, touching}), append(s.Paths, touching...)
		}
	}
	s.Paths = sortedSet(s.Paths)
	s.Stale = len(s.Paths) > 0
	return s, nil
}

func within(scope, files []string) (inside []string) {
	for _, file := range files {
		if InScope(scope, file) {
			inside = append(inside, file)
		}
	}
	return inside
}
