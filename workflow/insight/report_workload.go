package insight

import (
	"cmp"
	"maps"
	"slices"

	"github.com/stint/stint/workflow/record"
)

// Workloads tells who has what, the busiest first.
type Workloads struct {
	// Total counts the names, and Query lists their open tasks.
	Total  int        `json:"total"`
	Query  string     `json:"query"`
	ByName []Workload `json:"by_name"`
	// Nobody has the tasks without a holder or an assignee.
	Nobody Workload `json:"nobody"`
}

// A Workload counts the open tasks of a person or an agent, and those that they finished in the period.
type Workload struct {
	Name     string        `json:"name,omitempty"`
	Open     record.Counts `json:"open"`
	Late     int           `json:"late"`
	Finished int           `json:"finished"`
}

func (w *Workload) addOpen(row *record.TaskRow, today record.Date) {
	w.Open.Step(row.Status, 1)
	if row.Overdue(today) {
		w.Late++
	}
}

type workloadsByName map[string]*Workload

func (all workloadsByName) of(name string) *Workload {
	if all[name] == nil {
		all[name] = &Workload{Name: name}
	}
	return all[name]
}

func (b *reporter) workloads(all workloadsByName) Workloads {
	w := Workloads{Query: b.inScope("is:open has:assignee,holder sort:assignee"), ByName: []Workload{}, Nobody: *all.of("")}
	delete(all, "")
	busiest := slices.SortedFunc(maps.Values(all), func(x, y *Workload) int {
		return cmp.Or(y.Open.Total()-x.Open.Total(), y.Finished-x.Finished, cmp.Compare(x.Name, y.Name))
	})
	w.Total = len(busiest)
	for _, load := range busiest[:b.shown(len(busiest))] {
		w.ByName = append(w.ByName, *load)
	}
	return w
}
