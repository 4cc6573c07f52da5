package insight

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/bound"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// An Omission is something that a reply has left out, and the command that gets it.
type Omission struct {
	bound.Cut
	Command string `json:"command"`
}

// Within returns the context cut to a size in bytes of JSON, which includes the omissions.
// The task's own text is neither counted nor cut.
func (c *Context) Within(bytes int) (*Context, []Omission) {
	around := c.withoutText()
	plain := around.cutLongLists(bytes)
	fits := func() bool { return bound.Size(around)+bound.Size(lists.Map(plain, c.omission)) <= bytes }
	fitted := fits()
	if !fitted && len(around.PhasesInPlan) > keptRows { // far phases matter least, and are the quickest to cut
		plain = append(plain, around.cutPhases())
		fitted = fits()
	}
	if fitted {
		around.Task = c.Task
		return &around, lists.Map(plain, c.omission)
	}
	around.SiblingTasks = UnfinishedFirst(around.SiblingTasks)
	around.DependsOnDetail = UnfinishedFirst(c.DependsOnDetail)
	around.BlocksDetail = UnfinishedFirst(c.BlocksDetail)
	limits := bound.Limits{Bytes: bytes, Earlier: plain, Logs: []string{
		"recent_notes", "deferred_findings", "task.attempts", "task.reviews", "task.evidence",
		"phase.attempts", "phase.reviews", "phase.evidence",
	}}
	for {
		short, cuts := bound.Fit(around, limits)
		omissions := lists.Map(cuts, c.omission)
		if limits.Bytes == 0 || bound.Size(short)+bound.Size(omissions) <= bytes {
			short.Task.Task = withText(short.Task.Task, c.Task.Task)
			return &short, omissions
		}
		limits.Bytes = limits.Bytes * 3 / 4
	}
}

// keptRows is how many tasks or phases stay of a long list.
const keptRows = 30

// cutLongLists shortens the lists that cannot fit by their length alone, which saves encoding thousands of rows.
func (c *Context) cutLongLists(bytes int) (cuts []bound.Cut) {
	const smallestTask, smallestPhase = 100, 60
	if all := len(c.SiblingTasks); all > keptRows && all*smallestTask > bytes {
		c.SiblingTasks = UnfinishedFirst(c.SiblingTasks)[:keptRows]
		cuts = append(cuts, bound.Cut{Field: "sibling_tasks", Items: all - keptRows})
	}
	if all := len(c.PhasesInPlan); all > keptRows && all*smallestPhase > bytes {
		cuts = append(cuts, c.cutPhases())
	}
	return cuts
}

// cutPhases keeps the phases around the task's own.
func (c *Context) cutPhases() bound.Cut {
	all := len(c.PhasesInPlan)
	own := slices.IndexFunc(c.PhasesInPlan, func(p record.PhaseRow) bool { return p.ID == c.Task.PhaseID })
	c.PhasesInPlan = c.PhasesInPlan[max(0, min(own-keptRows/2, all-keptRows)):][:keptRows]
	return bound.Cut{Field: "phases_in_plan", Items: all - keptRows}
}

// TaskBytes is the size of the task's JSON beyond its own text.
func (c *Context) TaskBytes() int { return bound.Size(c.withoutText().Task) }

func (c *Context) withoutText() Context {
	around := *c
	around.Task.Task = withText(c.Task.Task, &record.Task{})
	return around
}

// withText returns a copy of a task that has the text of another.
func withText(t, from *record.Task) *record.Task {
	task := *t
	task.Title = from.Title
	task.Description = from.Description
	task.Acceptance = from.Acceptance
	task.AcceptanceCheck = from.AcceptanceCheck
	return &task
}

// UnfinishedFirst returns tasks in the order in which a list that must be cut keeps them.
func UnfinishedFirst(rows []record.TaskRow) []record.TaskRow {
	sorted := make([]record.TaskRow, 0, len(rows))
	for _, finished := range []bool{false, true} {
		for _, row := range rows {
			if row.Status.Finished() == finished {
				sorted = append(sorted, row)
			}
		}
	}
	return sorted
}

func (c *Context) omission(cut bound.Cut) Omission {
	switch member, _, _ := strings.Cut(cut.Field, "."); member {
	case "task":
		return Omission{cut, fmt.Sprintf("stint task show %d --bare", c.Task.ID)}
	case "sibling_tasks":
		return Omission{cut, fmt.Sprintf("stint task list --phase %d", c.Task.PhaseID)}
	case "recent_notes":
		return Omission{cut, fmt.Sprintf("stint note list --task %d", c.Task.ID)}
	default:
		return Omission{cut, fmt.Sprintf("stint context %d --fields %s", c.Task.ID, member)}
	}
}
