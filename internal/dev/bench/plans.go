package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// A shape describes a made-up plan.
type shape struct {
	tasks, perPhase int
	// chain makes each task depend on the one before. Otherwise two in three
	// depend on some of their recent predecessors.
	chain bool
}

// usualPlan returns the file of a plan with 20 tasks a phase.
func (b *bench) usualPlan(tasks int) string { return b.planFile(shape{tasks: tasks, perPhase: 20}) }

func (b *bench) planFile(s shape) string {
	f := must(os.CreateTemp(b.scratch, "plan*.json"))
	check(json.NewEncoder(f).Encode(s.plan()))
	check(f.Close())
	return f.Name()
}

func (s shape) plan() *transfer.PlanSpec {
	random := rand.New(rand.NewPCG(1, uint64(s.tasks)))
	vocabulary := strings.Fields("account backup bucket channel column deadline filter gateway header importer journal key latency " +
		"mailbox notice option payload query receipt sandbox template thread upstream vault widget window zone")
	words := func(n int) string {
		picked := make([]string, n)
		for i := range picked {
			picked[i] = vocabulary[random.IntN(len(vocabulary))]
		}
		return strings.Join(picked, " ")
	}
	plan := &transfer.PlanSpec{Title: fmt.Sprintf("Plan of %d", s.tasks)}
	for n := range s.tasks {
		if n%s.perPhase == 0 {
			plan.Phases = append(plan.Phases, transfer.PhaseSpec{Title: fmt.Sprintf("Stage %d", len(plan.Phases)+1)})
		}
		task := transfer.TaskSpec{
			Key: fmt.Sprint("k", n), Title: words(5), Description: words(20 + random.IntN(60)), Acceptance: words(12),
			Role: record.Developer, Scope: []string{"src/" + words(1) + "/" + words(1)},
		}
		if s.chain && n > 0 {
			task.Deps = []string{fmt.Sprint("k", n-1)}
		} else if !s.chain {
			task.Priority = []record.Priority{-1, 0, 0, 0, 0, 0, 0, 1, 1, 2}[random.IntN(10)]
			for i := range min(n/20, []int{0, 0, 1, 1, 2, 3}[random.IntN(6)]) {
				task.Deps = append(task.Deps, fmt.Sprint("k", n-1-20*i-random.IntN(20)))
			}
		}
		phase := &plan.Phases[len(plan.Phases)-1]
		phase.Tasks = append(phase.Tasks, task)
	}
	return plan
}
