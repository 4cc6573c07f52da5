package cli

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

const (
	// mostOffers is about what a person will look through. Typing more narrows them down.
	mostOffers = 100
	// mostTasksRead keeps the completion of labels and other names quick in a large store.
	mostTasksRead = 20000
)

// An offerSource lists the values in the store that start with what is typed.
type offerSource func(v *workflow.View, active record.PlanID, typed string) []cobra.Completion

// sourceOf returns nil for a parameter that names nothing in the store.
func sourceOf(p command.Param) offerSource {
	switch {
	case p.Names == command.TaskSubject:
		return offerTasks
	case p.Names == command.PhaseSubject:
		return offerPhases
	case p.Name == "plan":
		return offerPlans
	case p.Name == "assignee":
		return offerAssignees
	case p.List && strings.Contains(p.Name, "label"):
		return offerLabels
	}
	return nil
}

func offer(value, title string) cobra.Completion {
	return cobra.CompletionWithDesc(text.Line(value), text.Cut(text.Line(title), 60))
}

// likelyTasks yields the unfinished tasks and then the finished ones, each time the active plan's first.
func likelyTasks(v *workflow.View, active record.PlanID) iter.Seq[record.TaskRow] {
	plans := slices.Collect(v.Plans())
	if at := slices.IndexFunc(plans, func(p record.PlanRow) bool { return p.ID == active }); at > 0 {
		plans = slices.Concat(plans[at:at+1], plans[:at], plans[at+1:])
	}
	unfinished := []record.TaskStatus{record.Todo, record.InProgress, record.InReview, record.Blocked}
	finished := []record.TaskStatus{record.Done, record.Abandoned}
	return func(yield func(record.TaskRow) bool) {
		for _, statuses := range [][]record.TaskStatus{unfinished, finished} {
			for _, plan := range plans {
				for row := range v.Tasks(record.TaskFilter{Plan: plan.ID, Statuses: statuses}) {
					if !yield(row) {
						return
					}
				}
			}
		}
	}
}

// offerTasks offers ids, or keys once something other than a number is typed.
func offerTasks(v *workflow.View, active record.PlanID, typed string) (offers []cobra.Completion) {
	byKey := strings.Trim(typed, "0123456789") != ""
	for row := range likelyTasks(v, active) {
		name := row.Key
		if !byKey {
			name = strconv.FormatInt(int64(row.ID), 10)
		}
		if strings.HasPrefix(name, typed) {
			offers = append(offers, offer(name, row.Title))
		}
		if len(offers) == mostOffers {
			break
		}
	}
	return offers
}

func offerPhases(v *workflow.View, active record.PlanID, typed string) (offers []cobra.Completion) {
	for row := range v.Phases(active) {
		if id := fmt.Sprint(row.ID); strings.HasPrefix(id, typed) && len(offers) < mostOffers {
			offers = append(offers, offer(id, row.Title))
		}
	}
	return offers
}

func offerPlans(v *workflow.View, _ record.PlanID, typed string) (offers []cobra.Completion) {
	for row := range v.Plans() {
		if strings.HasPrefix(row.Slug, typed) && len(offers) < mostOffers {
			offers = append(offers, offer(row.Slug, row.Title))
		}
	}
	return offers
}

func offerLabels(v *workflow.View, active record.PlanID, typed string) []cobra.Completion {
	return offerNames(namesInUse(v, active, func(row record.TaskRow) []string { return row.Labels }), typed)
}

// offerAssignees offers the roster, and whoever else has a task.
func offerAssignees(v *workflow.View, active record.PlanID, typed string) []cobra.Completion {
	names := namesInUse(v, active, func(row record.TaskRow) []string { return []string{row.Assignee} })
	roster, _ := v.Agents("") // without it the tasks' names are still of use
	for _, agent := range roster {
		names = append(names, agent.ID)
	}
	return offerNames(names, typed)
}

func namesInUse(v *workflow.View, active record.PlanID, namesOf func(record.TaskRow) []string) []string {
	seen := map[string]bool{}
	read := 0
	for row := range likelyTasks(v, active) {
		for _, name := range namesOf(row) {
			seen[name] = true
		}
		read++
		if read == mostTasksRead {
			break
		}
	}
	return slices.Collect(maps.Keys(seen))
}

func offerNames(names []string, typed string) (offers []cobra.Completion) {
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if name != "" && strings.HasPrefix(name, typed) && len(offers) < mostOffers {
			offers = append(offers, text.Line(name))
		}
	}
	return offers
}
