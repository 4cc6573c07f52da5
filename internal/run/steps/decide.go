package steps

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// Decide returns the steps to start now, beside those that are under way. Reviews come before new
// work, so that what has begun is finished first.
func Decide(s State, live Live) Decision {
	d := &decider{State: s, Live: live, Decision: Decision{Steps: []Step{}, Needs: []Need{}}}
	d.leads = s.Scope.Task != 0 || !s.Plan.Lead.Excludes(string(live.Team), s.Now)
	switch {
	case s.Plan.GivenUp():
		d.need(d.wholePlan(), remedy.ShowPlan(s.Plan.Slug), "plan %s was %s", s.Plan.Slug, s.Plan.Status)
	case record.AwaitsGate(s.Plan.Status):
		d.planning()
	default:
		d.delivering()
	}
	if !d.Done && d.idle() && len(d.Needs) == 0 {
		d.deadEnd()
	}
	return d.Decision
}

type decider struct {
	State
	Live
	Decision
	// leads is unset while a run in another clone does the planning and the landing.
	leads bool
}

func (d *decider) wholePlan() Subject { return Subject{PlanID: d.Plan.ID} }

// idle reports whether nothing is under way, and nothing will start by itself.
func (d *decider) idle() bool {
	return len(d.Steps)+len(d.Busy) == 0 && d.Waiting == "" && !d.Postponed()
}

// wait notes that another run has some of the work.
func (d *decider) wait(format string, args ...any) {
	d.Waiting = cmp.Or(d.Waiting, fmt.Sprintf(format, args...))
}

func (d *decider) waitForLead() { d.wait("%s leads the plan, in another clone", d.Plan.Lead.By) }

func (d *decider) delivering() {
	for _, p := range d.Phases {
		d.phase(p)
	}
	for _, t := range d.Tasks {
		if t.Status != record.InProgress {
			d.task(t)
		}
	}
	for _, t := range d.Tasks {
		if t.Status == record.InProgress {
			d.task(t)
		}
	}
	d.newWork()
	d.Needs = append(d.Needs, d.Stuck...)
	if d.Counts.Unfinished() == 0 && len(d.Phases) == 0 && len(d.Needs) == 0 && d.idle() {
		d.finish()
	}
}

// finish closes a plan whose work has all landed. The inbox is never closed.
func (d *decider) finish() {
	pr := d.Plan.LastPull("")
	switch {
	case d.Scope.Task != 0 && d.Counts.Done == 0:
		d.need(Subject{TaskID: d.Scope.Task}, remedy.ReopenTask(d.Scope.Task), "task %d was abandoned", d.Scope.Task)
	case d.Counts.Done == 0 && d.Counts.Abandoned > 0:
		d.need(d.wholePlan(), remedy.ShowPlan(d.Plan.Slug), "every task of plan %s was abandoned", d.Plan.Slug)
	case d.Scope.Task != 0 || d.Plan.Closure != nil || d.Plan.Slug == workflow.InboxSlug:
		d.Done = true
	case !d.leads:
		d.waitForLead()
	case d.Proposes:
		d.Done = true
	case pr.Is(record.PullOpen):
		fix := remedy.Advice("merge it; stint run --plan %s --pr pushes what has landed since", d.Plan.Slug)
		d.need(d.wholePlan(), fix, "%s is not merged", pr.URL)
	case pr.Is(record.PullClosed):
		fix := remedy.Advice("reopen it and add --pr, or git merge the branch and %s", remedy.ClosePlan(d.Plan.Slug))
		d.need(d.wholePlan(), fix, "%s was closed without a merge", pr.URL)
	default:
		d.close()
	}
}

func (d *decider) close() {
	step := Step{Do: Close, Subject: d.wholePlan()}
	for _, t := range d.Tasks {
		for _, n := range t.Issues {
			if OfAnyRun(n.Author) {
				step.Issues = append(step.Issues, n.ID)
			} else {
				d.need(Subject{TaskID: t.ID}, remedy.SettleIssue(n.ID), "issue %d is open: %s", n.ID, record.Gist(n.Remark()))
			}
		}
	}
	if len(d.Needs) == 0 {
		d.take(step)
	}
}

// deadEnd explains a state from which no step leads on, and that nothing else has explained.
func (d *decider) deadEnd() {
	for _, p := range d.Phases {
		if p.Awaits != 0 {
			d.need(Subject{PhaseID: p.ID}, remedy.ShowPhase(p.Awaits),
				"phase %d builds on work of phase %d, which cannot land before it", p.ID, p.Awaits)
		}
	}
	if len(d.Needs) == 0 {
		d.need(d.wholePlan(), remedy.ShowStatus(), "no task of plan %s can start", d.Plan.Slug)
	}
}

func (d *decider) need(about Subject, fix remedy.Remedy, format string, args ...any) {
	d.Needs = append(d.Needs, Need{about, fmt.Sprintf(format, args...), fix})
}

// count counts the steps that are under way or about to start, and that match.
func (d *decider) count(match func(Step) bool) (n int) {
	for _, list := range [][]Step{d.Busy, d.Steps} {
		for _, step := range list {
			if match(step) {
				n++
			}
		}
	}
	return n
}

func (d *decider) doing(kinds ...Kind) int {
	return d.count(func(s Step) bool { return slices.Contains(kinds, s.Do) })
}

func (d *decider) busy(on Subject) bool {
	return d.count(func(s Step) bool { return s.Subject == on }) > 0
}

// halted reports whether a step waits, or was refused before. For the latter it lists what it needs.
func (d *decider) halted(step Step) bool {
	at := slices.IndexFunc(d.Halted, func(h Halt) bool { return h.Step.Key() == step.Key() })
	if at >= 0 {
		d.Needs = append(d.Needs, d.Halted[at].Need)
	}
	return at >= 0 || slices.ContainsFunc(d.Waits, func(w Wait) bool { return w.Step.Key() == step.Key() })
}

// take adds a step, unless its subject is busy, it was refused, or it needs an agent and there is no room.
func (d *decider) take(step Step) {
	switch {
	case d.busy(step.Subject) || d.halted(step):
	case step.Role != "" && d.count(func(s Step) bool { return s.Role != "" }) >= d.Jobs:
		d.Withheld = true
	default:
		d.Steps = append(d.Steps, step)
	}
}

// due reports whether the next attempt may start, after some that failed in a row. The first
// retry comes at once, and the next ones after 1, 3 and 7 seconds, up to about a minute.
func (d *decider) due(last *record.Attempt, failures int) bool {
	if failures == 0 {
		return true
	}
	at := last.EndedAt().Add(time.Duration(1<<min(failures-1, 6)-1) * time.Second)
	if failures == 1 || !at.After(d.Now) {
		return true
	}
	if d.Wake.IsZero() || at.Before(d.Wake) {
		d.Wake = at
	}
	return false
}

// consult starts an agent that plans or judges, unless too many in a row have given this run nothing, or
// the last has asked a question that no decision has answered.
func (d *decider) consult(step Step, attempts []record.Attempt, byHand remedy.Remedy) {
	if d.busy(step.Subject) {
		return
	}
	var last *record.Attempt
	failures := 0
	for i, a := range attempts {
		if a.Perspective != step.Perspective || a.Ending.Excused() {
			continue
		}
		last = &attempts[i]
		failures++
		if a.Run != d.Run || a.Actor != step.Actor || a.Result.Concludes() || a.Result == record.Asked {
			failures = 0
		}
	}
	switch {
	case step.TaskID == 0 && last != nil && last.Result == record.Asked && d.DecidedAt.Before(last.StartedAt):
		d.need(step.Subject, remedy.AddDecision(d.Plan.Slug), "the %s of %s asks: %s",
			step.Role, d.NameOf(step.Subject), last.Detail)
	case failures >= d.Attempts:
		d.need(step.Subject, byHand, "the %s of %s has given nothing in %s; the last: %s",
			step.Role, d.NameOf(step.Subject), text.Count(failures, "attempt"), last.Setback())
	case d.due(last, failures):
		d.take(step)
	}
}
