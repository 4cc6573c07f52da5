package steps

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stint/stint/workflow/record"
)

const team Team = "run-here"

var now = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// A world is the two arguments of Decide, as a row of the table sets them up.
type world struct {
	State
	Live
}

func newWorld() *world {
	return &world{
		State{Now: now, Scope: Scope{Plan: 1}, Plan: &record.Plan{ID: 1, Slug: "mvp", Status: record.PlanApproved}},
		Live{Team: team, Run: "this", Jobs: 2, Attempts: 3},
	}
}

func (w *world) ready(id record.TaskID, scope ...string) *record.TaskRow {
	w.Counts.Todo++
	w.Ready = append(w.Ready, (&record.Task{ID: id, Status: record.Todo, Role: record.Developer, Scope: scope}).Row())
	return &w.Ready[len(w.Ready)-1]
}

// task adds one that an agent of the team holds, with a scope of its own.
func (w *world) task(id record.TaskID, status record.TaskStatus) *Task {
	w.Counts.Step(status, 1)
	w.Tasks = append(w.Tasks, Task{Task: &record.Task{
		ID: id, PhaseID: 1, Status: status, Role: record.Developer, Scope: []string{fmt.Sprint("f", id)},
		ClaimedBy: team.worker(id, record.Developer), HeartbeatAt: &now,
	}})
	return &w.Tasks[len(w.Tasks)-1]
}

func (t *Task) heldBy(holder string, silent time.Duration) {
	t.ClaimedBy = holder
	t.HeartbeatAt = new(now.Add(-silent))
}

// tried adds attempts of the holder, which ended just now.
func (t *Task) tried(ending record.Ending, results ...record.AttemptResult) *Task {
	for _, result := range results {
		t.Attempts = append(t.Attempts, record.Attempt{
			Run: "this", Actor: t.ClaimedBy, Holder: true, StartedAt: now, Ending: ending, Result: result,
		})
	}
	return t
}

// silentReviews returns attempts that gave no verdict, long ago.
func silentReviews(run, actor string, n int) (attempts []record.Attempt) {
	for range n {
		attempts = append(attempts, record.Attempt{Run: run, Actor: actor, Ending: record.Exited, Result: record.GaveNothing})
	}
	return attempts
}

func (t *Task) has(severity record.Severity, author string) {
	t.Issues = append(t.Issues, &record.Note{ID: 9, TaskID: t.ID, Severity: severity, Author: author})
}

func (t *Task) gate(kind record.GateKind, result record.GateResult) {
	t.Obstacles = append(t.Obstacles, record.Obstacle{Kind: record.WhyGate, Gate: record.Gate{Kind: kind}, Result: result})
}

func (w *world) phase(id record.PhaseID, status record.PhaseStatus) *Phase {
	w.Counts.Done++
	w.Phases = append(w.Phases, Phase{Phase: &record.Phase{ID: id, Status: status, MaxReviewRounds: 3}, Unlanded: true})
	return &w.Phases[len(w.Phases)-1]
}

func (w *world) gatedPhase(status record.PhaseStatus, passed ...bool) *Phase {
	p := w.phase(1, status)
	p.Gates = []record.Gate{{Kind: record.CommandGate, Spec: "make"}}
	for _, passed := range passed {
		p.Evidence = []record.Evidence{{Gate: p.Gates[0], Passed: passed}}
	}
	return p
}

func (w *world) busyWith(kind Kind, on Subject, role record.AgentRole) {
	w.Busy = append(w.Busy, Step{Do: kind, Subject: on, Role: role})
}

func (w *world) plan(status record.PlanStatus, goal string, round int) {
	w.Plan.Status = status
	w.Plan.Goal = goal
	w.Plan.ReviewRound = round
	w.Plan.ReviewPerspectives = []string{"perf", "security"}
	if goal != "" {
		w.Plan.Attempts = slices.Repeat([]record.Attempt{{Ending: record.Exited, Result: record.Planned}}, round)
	}
	if status == record.PlanRejected {
		w.Plan.Reviews = []record.Review{{Round: round, Perspective: "perf", Verdict: record.Rejected}}
	}
}

func (w *world) ledFromElsewhere(silent time.Duration) {
	w.Plan.Lead = &record.Lead{By: "run-there", HeartbeatAt: now.Add(-silent)}
}

// summary words a decision, such as "review task 1; need task 2; withheld".
func summary(d Decision) string {
	var parts []string
	for _, step := range d.Steps {
		parts = append(parts, step.String())
	}
	for _, need := range d.Needs {
		parts = append(parts, "need "+need.Owner().String())
	}
	flag := func(set bool, name string) {
		if set {
			parts = append(parts, name)
		}
	}
	flag(d.Done, "done")
	flag(d.Waiting != "", "waiting")
	flag(d.Withheld, "withheld")
	flag(!d.Wake.IsZero(), fmt.Sprint("wake in ", d.Wake.Sub(now)))
	return strings.Join(parts, "; ")
}

func TestDecide(t *testing.T) {
	const working, exited, failed = record.InProgress, record.Exited, record.FailedGate
	task1 := Subject{TaskID: 1}
	for _, row := range []struct {
		name  string
		setUp func(*world)
		want  string
	}{
		{"a goal is planned", func(w *world) { w.plan(record.PlanDraft, "goal", 0) }, "plan plan 1"},
		{"an empty draft with no goal needs tasks", func(w *world) { w.plan(record.PlanDraft, "", 0) }, "need plan 1"},
		{"a draft is submitted", func(w *world) {
			w.plan(record.PlanDraft, "", 0)
			w.Counts.Todo = 1
		}, "submit_plan plan 1"},
		{"each perspective has a reviewer", func(w *world) { w.plan(record.PlanInReview, "", 1) }, "review_plan plan 1; review_plan plan 1"},
		{"a goal's rejected plan is revised", func(w *world) { w.plan(record.PlanRejected, "goal", 2) }, "plan plan 1"},
		{"but not for ever", func(w *world) { w.plan(record.PlanRejected, "goal", 3) }, "need plan 1"},
		{"a person's rejected plan is theirs", func(w *world) { w.plan(record.PlanRejected, "", 1) }, "need plan 1"},
		{"an abandoned plan has no steps", func(w *world) {
			w.plan(record.PlanAbandoned, "", 1)
			w.ready(1, "a")
		}, "need plan 1"},

		{"ready tasks start, up to the jobs", func(w *world) {
			w.ready(1, "a")
			w.ready(2, "b")
			w.ready(3, "c")
		}, "work task 1; work task 2; withheld"},
		{"a task that collides is passed over", func(w *world) {
			w.ready(1, "a")
			w.ready(2, "a/b")
			w.ready(3, "c")
		}, "work task 1; work task 3"},
		{"no scope collides with all", func(w *world) {
			w.ready(1)
			w.ready(2, "b")
		}, "work task 1"},
		{"a claim that is under way counts", func(w *world) {
			w.ready(1, "a")
			w.ready(2, "a")
			w.Busy = []Step{{Do: Work, Subject: task1, Role: record.DeveloperAgent, Claim: true}}
		}, ""},
		{"a task in review keeps its files", func(w *world) {
			w.task(1, record.InReview)
			w.ready(2, "f1")
		}, "review task 1"},
		{"one that waits for a person does not", func(w *world) {
			w.task(1, record.Blocked).has(record.Blocker, "")
			w.ready(2, "f1")
		}, "work task 2; need task 1"},
		{"a person's work in progress keeps its files", func(w *world) {
			w.task(1, working).heldBy("alice", time.Hour)
			w.ready(2, "f1")
		}, "need task 1"},
		{"reviews come first", func(w *world) {
			w.Jobs = 1
			w.task(1, working)
			w.task(2, record.InReview)
			w.ready(3, "c")
		}, "review task 2; withheld"},
		{"with no room, gates and landings still run", func(w *world) {
			w.Jobs = 0
			w.phase(2, record.PhaseDone)
			w.task(1, working).tried(exited, "")
			w.ready(2, "b")
		}, "land phase 2; hand_off task 1; withheld"},
		{"a refused step is not taken again", func(w *world) {
			w.ready(1, "a")
			w.ready(2, "a")
			w.Halted = []Halt{{Step{Do: Work, Subject: task1}, Need{Subject: task1}}}
		}, "work task 2; need task 1"},
		{"nor one that waits for a collision to be resolved", func(w *world) {
			w.ready(1, "a")
			w.ready(2, "a")
			w.Waits = []Wait{{Step{Do: Work, Subject: task1}, 2}}
		}, "work task 2"},

		{"a busy task is left alone", func(w *world) {
			w.task(1, working).tried("", "")
			w.busyWith(Work, task1, record.DeveloperAgent)
		}, ""},
		{"a crash is checked like any ending", func(w *world) { w.task(1, working).tried(record.Crashed, "") }, "hand_off task 1"},
		{"the first retry comes at once", func(w *world) { w.task(1, working).tried(exited, failed) }, "work task 1"},
		{"the next backs off", func(w *world) { w.task(1, working).tried(exited, failed, failed) }, "wake in 1s"},
		{"at the cap a person is asked", func(w *world) { w.task(1, working).tried(exited, failed, failed, failed) }, "ask task 1"},
		{"a hand-off starts the count again", func(w *world) {
			w.task(1, working).tried(exited, failed, failed, record.HandedOff, failed)
		}, "work task 1"},
		{"so does an answer", func(w *world) {
			w.task(1, working).tried(exited, failed, failed, failed).Attempts[2].Question = 9
		}, "work task 1"},
		{"hand-offs that always come back end too", func(w *world) {
			task := w.task(1, working)
			for range 9 {
				task.tried(exited, record.HandedOff)
			}
		}, "ask task 1"},
		{"a usage limit costs no attempt", func(w *world) {
			w.task(1, working).tried(record.Limited, record.Unjudged, record.Unjudged, record.Unjudged)
		}, "work task 1"},
		{"a task on which no agent starts is not blocked", func(w *world) {
			w.task(1, working).tried(record.Unstarted, record.Unjudged, record.Unjudged, record.Unjudged)
		}, "need task 1"},
		{"a task whose dependency is back at work lets go", func(w *world) { w.task(1, working).Unmet = true }, "release task 1"},

		{"unproven gates run before a review", func(w *world) {
			w.task(1, record.InReview).gate(record.CommandGate, record.GateStale)
		}, "verify task 1"},
		{"a failed gate needs no reviewer", func(w *world) {
			w.task(1, record.InReview).gate(record.CommandGate, record.GateFailed)
		}, "reject task 1"},
		{"a manual gate needs a person", func(w *world) {
			w.task(1, record.InReview).gate(record.ManualGate, record.GateUnproven)
		}, "need task 1"},
		{"reviewers that give no verdict are capped", func(w *world) {
			w.task(1, record.InReview).Attempts = silentReviews("this", "reviewer-1@run-here", 3)
		}, "need task 1"},
		{"in each run by itself", func(w *world) {
			w.task(1, record.InReview).Attempts = silentReviews("earlier", "reviewer-1@run-here", 3)
		}, "review task 1"},
		{"a capped task needs a person", func(w *world) { w.task(1, record.Blocked).Capped = true }, "need task 1"},
		{"a defect after the approval holds the landing", func(w *world) {
			w.task(1, record.Done).has(record.Major, "")
			w.phase(1, record.PhaseDone)
			w.ready(2, "b").DependsOn = []record.TaskID{1}
		}, "reopen task 1"},
		{"a finished task's tree goes", func(w *world) { w.task(1, record.Done).HasTree = true }, "clean_up task 1"},

		{"another clone's task is waited for", func(w *world) {
			w.task(1, record.InReview).heldBy("developer-1@run-there", time.Minute)
		}, "waiting"},
		{"unless it waits for a person there", func(w *world) {
			task := w.task(1, record.InReview)
			task.heldBy("developer-1@run-there", time.Minute)
			task.gate(record.ManualGate, record.GateUnproven)
		}, "need task 1"},
		{"a plan with no task left has not landed", func(w *world) { w.Counts.Abandoned = 2 }, "need plan 1"},
		{"a stale claim of another clone is taken back", func(w *world) { w.task(1, working).heldBy("developer-1@run-there", time.Hour) }, "reclaim task 1"},
		{"only the lead lands", func(w *world) {
			w.ledFromElsewhere(time.Minute)
			w.phase(1, record.PhaseDone)
			w.ready(2, "b")
		}, "work task 2; waiting"},
		{"unless it has gone silent", func(w *world) {
			w.ledFromElsewhere(time.Hour)
			w.phase(1, record.PhaseDone)
		}, "land phase 1"},

		{"a phase's gates run", func(w *world) { w.gatedPhase(record.PhaseInReview) }, "verify_phase phase 1"},
		{"then it is reviewed", func(w *world) { w.gatedPhase(record.PhaseInReview, true) }, "review_phase phase 1"},
		{"or repaired", func(w *world) { w.gatedPhase(record.PhaseInReview, false) }, "repair phase 1"},
		{"a rejected phase is repaired", func(w *world) {
			w.gatedPhase(record.PhaseInProgress).Reviews = []record.Review{{Verdict: record.Rejected}}
		}, "repair phase 1"},
		{"one phase lands at a time", func(w *world) {
			w.phase(1, record.PhaseDone)
			w.phase(2, record.PhaseDone)
		}, "land phase 1"},
		{"after those that it builds on", func(w *world) {
			w.phase(1, record.PhaseDone).Awaits = 2
			w.phase(2, record.PhaseDone)
		}, "land phase 2"},
		{"phases that build on each other need a person", func(w *world) {
			w.phase(1, record.PhaseDone).Awaits = 2
			w.phase(2, record.PhaseDone).Awaits = 1
		}, "need phase 1; need phase 2"},

		{"a plan that has landed is closed", func(w *world) { w.task(1, record.Done).has(record.Minor, "reviewer-1@run-here") }, "close plan 1"},
		{"but not over a person's issue", func(w *world) { w.task(1, record.Done).has(record.Minor, "alice") }, "need task 1"},
		{"a closed plan is done", func(w *world) { w.Plan.Closure = &record.Closure{} }, "done"},
		{"one task is done when it has landed", func(w *world) {
			w.Scope.Task = 1
			w.Counts.Done = 1
		}, "done"},
	} {
		t.Run(row.name, func(t *testing.T) {
			w := newWorld()
			row.setUp(w)
			if got := summary(Decide(w.State, w.Live)); got != row.want {
				t.Errorf("got %q, want %q", got, row.want)
			}
		})
	}
}
