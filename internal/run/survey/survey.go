// Package survey lists the runs that a clone can know of: its own from their reports, and those of other clones
// from the store. It changes nothing.
package survey

import (
	"cmp"
	"slices"
	"time"

	"github.com/stint/stint/internal/run/presence"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A State says how a run stands. That of a run which has ended is its outcome.
type State string

// The states that are no outcome.
const (
	Running   State = "running"
	Waiting   State = "waiting" // nothing is under way
	Paused    State = "paused"  // for a usage limit
	Stopping  State = "stopping"
	Killed    State = "killed"
	Elsewhere State = "elsewhere" // in another clone, which has not been silent for long
)

// mostEnded bounds the runs that are listed although they are over.
const mostEnded = 5

// A Run is what is known of one.
type Run struct {
	Team  steps.Team     `json:"team"`
	Plan  record.PlanRow `json:"plan"`
	Task  record.TaskID  `json:"task_id,omitempty"`
	State State          `json:"state"`
	// Alive is set only for a run of this clone. Of another, HeardAt is the last heartbeat.
	Alive       bool               `json:"alive"`
	HeardAt     time.Time          `json:"heard_at,omitzero"`
	StartedAt   time.Time          `json:"started_at,omitzero"`
	PausedUntil time.Time          `json:"paused_until,omitzero"`
	Tasks       record.Counts      `json:"tasks"`
	Spending    *presence.Spending `json:"spending,omitempty"`

	// Questions are the plan's, and are listed with only the first of its runs. Needs has all else that a
	// live run waits for.
	Questions []Question   `json:"questions"`
	Needs     []steps.Need `json:"needs"`
	// Steps are under way, and have no agent at work.
	Steps  []presence.Step `json:"steps"`
	Agents []Attempt       `json:"agents"`
	// Finished has the latest attempts, and More is set if there are earlier ones.
	Finished []Attempt `json:"finished"`
	More     bool      `json:"more"`

	// report is empty for a run of another clone.
	report presence.Report
}

// A Question is an open blocker.
type Question struct {
	*record.Note
	Title string        `json:"title"`
	Fix   remedy.Remedy `json:"fix"`
}

// Options say which finished attempts to list.
type Options struct {
	// Limit is how many of each run's, or zero for all.
	Limit int
	// Attempt, of Task, is listed beyond the limit.
	Attempt string
	Task    record.TaskID
}

// Runs lists the live runs of this clone, then those of others, and then the latest that have ended here.
func Runs(v *workflow.View, clone presence.Clone, options Options) ([]Run, error) {
	var alive, ended []Run
	for _, own := range clone.Runs() {
		plan, err := v.Plan(own.Plan)
		switch {
		case record.CodeOf(err) == record.NotFound || err == nil && plan.UID != own.PlanUID: // the plan was deleted
		case err != nil:
			return nil, err
		case own.Alive:
			alive = append(alive, ofThisClone(v, plan, own))
		default:
			ended = append(ended, ofThisClone(v, plan, own))
		}
	}
	others, err := ofOtherClones(v, slices.Concat(alive, ended))
	if err != nil {
		return nil, err
	}
	runs := slices.Concat(alive, others, ended[:min(len(ended), mostEnded)])
	for i := range runs {
		run := &runs[i]
		if !slices.ContainsFunc(runs[:i], func(r Run) bool { return r.Plan.ID == run.Plan.ID }) {
			if err := run.addQuestions(v); err != nil {
				return nil, err
			}
		}
		if err := run.addAttempts(v, clone, options); err != nil {
			return nil, err
		}
	}
	return append([]Run{}, runs...), nil
}

func ofThisClone(v *workflow.View, plan *record.Plan, own presence.Run) Run {
	run := Run{
		Team: own.Team, Plan: plan.Row(), Task: own.Task, State: stateOf(own, v.Now()), Alive: own.Alive,
		StartedAt: own.StartedAt, Tasks: own.Tasks, Spending: &own.Spending, report: own.Report,
	}
	if !own.Alive {
		return run
	}
	run.PausedUntil = own.PausedUntil
	for _, need := range own.Needs {
		run.Needs = append(run.Needs, need.Restored())
	}
	for _, step := range own.Steps {
		if step.Attempt == "" {
			run.Steps = append(run.Steps, step)
		}
	}
	return run
}

func stateOf(own presence.Run, now time.Time) State {
	switch {
	case !own.Alive:
		return cmp.Or(State(own.Outcome), Killed)
	case own.Stopping:
		return Stopping
	case own.PausedUntil.After(now):
		return Paused
	case len(own.Steps) == 0:
		return Waiting
	}
	return Running
}

// ofOtherClones finds runs by the heartbeats of their leads and their claims.
func ofOtherClones(v *workflow.View, own []Run) (runs []Run, _ error) {
	hear := func(actor string, id record.PlanID, at time.Time) {
		team := steps.TeamOf(actor)
		isOwn := slices.ContainsFunc(own, func(r Run) bool { return r.Team == team })
		if team == steps.ByHand || isOwn || record.Lapsed(&at, v.Now()) {
			return
		}
		i := slices.IndexFunc(runs, func(r Run) bool { return r.Team == team && r.Plan.ID == id })
		if i < 0 {
			plan, _ := v.LookupPlan(id)
			runs = append(runs, Run{Team: team, Plan: plan, State: Elsewhere, HeardAt: at, Tasks: v.PlanCounts(id, "")})
		} else if at.After(runs[i].HeardAt) {
			runs[i].HeardAt = at
		}
	}
	for row := range v.Plans() {
		if row.Outcome != "" {
			continue
		}
		plan, err := v.Plan(row.ID)
		if err != nil {
			return nil, err
		}
		if plan.Lead != nil {
			hear(plan.Lead.By, plan.ID, plan.Lead.HeartbeatAt)
		}
	}
	for row := range v.ActiveTasks() {
		hear(row.ClaimedBy, row.PlanID, row.HeartbeatAt())
	}
	return runs, nil
}

// addQuestions lists the plan's open blockers, in place of the needs that only quote their start.
func (r *Run) addQuestions(v *workflow.View) error {
	for _, id := range v.Blockers(r.Plan.ID, 0) {
		note, err := v.Note(id)
		if err != nil {
			return err
		}
		if task, found := v.LookupTask(note.TaskID); found && (r.Task == 0 || r.Task == task.ID) {
			r.Questions = append(r.Questions, Question{Note: note, Title: task.Title, Fix: remedy.AnswerIssue(id)})
		}
	}
	r.Needs = slices.DeleteFunc(r.Needs, func(n steps.Need) bool { return n.Fix.Action() == remedy.ActionAnswerIssue })
	return nil
}
