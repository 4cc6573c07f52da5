package survey

import (
	"cmp"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/run/presence"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// An Attempt is one with what it is about.
type Attempt struct {
	record.Attempt
	On    steps.Subject `json:"on"`
	Title string        `json:"title"`
	// Stopping is set if a person has asked its agent to end.
	Stopping bool `json:"stopping,omitempty"`
}

// addAttempts lists the agents at work, oldest first, and the team's finished attempts, newest first.
func (r *Run) addAttempts(v *workflow.View, clone presence.Clone, options Options) error {
	tasks, more := r.latestTasks(v, options)
	attempts, err := r.attemptsAround(v, tasks)
	if err != nil {
		return err
	}
	r.More = more
	for _, a := range attempts {
		switch {
		case r.atWork(a.Attempt):
			if cost, found := r.report.CostOf(a.UID); found {
				a.Cost = cost
			}
			a.Stopping = r.Alive && clone.WhoStops(a.UID) != ""
			r.Agents = append(r.Agents, a)
		case options.Limit == 0 || len(r.Finished) < options.Limit || a.UID == options.Attempt:
			a.Ending = cmp.Or(a.Ending, record.Interrupted) // as the next run will record for one that a kill left open
			r.Finished = append(r.Finished, a)
		default:
			r.More = true
		}
	}
	slices.Reverse(r.Agents)
	// A report may be a moment behind the store.
	r.Steps = slices.DeleteFunc(r.Steps, func(s presence.Step) bool {
		return slices.ContainsFunc(r.Agents, func(a Attempt) bool { return a.On == s.Subject })
	})
	return nil
}

func (r *Run) atWork(a record.Attempt) bool {
	return a.Running() && (r.State == Elsewhere || r.Alive && a.Run == r.report.Token)
}

// latestTasks picks from the index the tasks whose records are worth reading: those under way, and the last
// that have changed.
func (r *Run) latestTasks(v *workflow.View, options Options) (tasks []record.TaskRow, more bool) {
	var rest []record.TaskRow
	for row := range v.Tasks(record.TaskFilter{Plan: r.Plan.ID}) {
		switch {
		case !row.HasAttempts || r.Task != 0 && row.ID != r.Task:
		case row.Status == record.InProgress || row.Status == record.InReview || row.ID == options.Task:
			tasks = append(tasks, row)
		default:
			rest = append(rest, row)
		}
	}
	slices.SortFunc(rest, func(a, b record.TaskRow) int { return cmp.Compare(b.UpdatedMS, a.UpdatedMS) })
	shown := min(len(rest), cmp.Or(options.Limit, len(rest)))
	return append(tasks, rest[:shown]...), shown < len(rest)
}

// attemptsAround returns the team's attempts on some tasks, their phases, the phases in review and the plan,
// newest first.
func (r *Run) attemptsAround(v *workflow.View, tasks []record.TaskRow) (found []Attempt, _ error) {
	add := func(on steps.Subject, title string, attempts []record.Attempt) {
		for _, a := range attempts {
			if r.Team.Has(a.Actor) {
				on.Perspective = a.Perspective
				found = append(found, Attempt{Attempt: a, On: on, Title: title})
			}
		}
	}
	for _, row := range tasks {
		t, err := v.Task(row.ID)
		if err != nil {
			return nil, err
		}
		add(steps.Subject{TaskID: t.ID}, t.Title, t.Attempts)
	}
	phases := lists.Map(tasks, func(t record.TaskRow) record.PhaseID { return t.PhaseID })
	for row := range v.Phases(r.Plan.ID) {
		if row.Status != record.PhaseInReview && !slices.Contains(phases, row.ID) {
			continue
		}
		p, err := v.Phase(row.ID)
		if err != nil {
			return nil, err
		}
		add(steps.Subject{PhaseID: p.ID}, p.Title, p.Attempts)
	}
	plan, err := v.Plan(r.Plan.ID)
	if err != nil {
		return nil, err
	}
	add(steps.Subject{PlanID: plan.ID}, plan.Title, plan.Attempts)
	slices.SortStableFunc(found, func(a, b Attempt) int { return b.StartedAt.Compare(a.StartedAt) })
	return found, nil
}
