package steps

import (
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/schedule"
)

// allRounds times the cap on attempts bounds all the attempts on a task, however often it was handed off between.
const allRounds = 3

// task decides for a task that has begun, or that has an issue or a tree.
func (d *decider) task(t Task) {
	about := Subject{TaskID: t.ID}
	question, defect := t.issue(record.Blocker), t.issue(record.Major)
	switch {
	case d.busy(about):
	case question != nil:
		d.need(about, remedy.AnswerIssue(question.ID), "task %d waits for an answer: %s", t.ID, record.Gist(question.Body))
	case t.Status == record.Done && defect != nil && defect.Conflict == nil:
		d.asLead(Step{Do: Reopen, Subject: about, Reason: fmt.Sprintf("Issue %d was opened after the approval.", defect.ID)})
	case t.Status == record.Done && defect != nil:
		d.need(about, remedy.SettleIssue(defect.ID), "two clones disagree on task %d: %s", t.ID, record.Gist(defect.Body))
	case t.HasTree:
		d.take(Step{Do: CleanUp, Subject: about})
	case t.Status.Finished() || t.Status == record.Todo:
	case t.Capped:
		d.need(about, remedy.Advice("%s, or %s", record.RaiseCap(t.Task), t.ApproveCommand()),
			"task %d was rejected %d times", t.ID, t.ReviewRound)
	case t.Status == record.Blocked:
		d.need(about, record.VerbFor(t.Task, record.InProgress), "task %d is blocked", t.ID)
	case OfAnyRun(t.ClaimedBy) && !d.Team.Holds(t.Task) && !record.Lapsed(t.HeartbeatAt, d.Now):
		d.elsewhere(t)
	case t.Status == record.InReview:
		d.review(t)
	case d.Team.Holds(t.Task):
		d.goOn(t)
	case OfAnyRun(t.ClaimedBy):
		d.asLead(Step{Do: Reclaim, Subject: about, Reason: t.ClaimedBy + " has gone silent"})
	case t.Role != record.Committer:
		d.need(about, remedy.ForceRelease(t.ID), "task %d is held by %s", t.ID, t.ClaimedBy)
	}
}

// elsewhere waits for a task that a run in another clone holds, unless that run can only wait for a person too.
func (d *decider) elsewhere(t Task) {
	obstacles := judge.ApartFrom(t.Obstacles, record.WhyReview)
	if len(obstacles) > 0 && !slices.ContainsFunc(obstacles, isFault) && !slices.ContainsFunc(obstacles, isCommand) {
		d.needAttestation(Subject{TaskID: t.ID}, obstacles[0])
		return
	}
	d.wait("%s holds task %d, in another clone", t.ClaimedBy, t.ID)
}

func isFault(o record.Obstacle) bool { return o.Result == "" || o.Result == record.GateFailed }

func (d *decider) needAttestation(about Subject, gate record.Obstacle) {
	d.need(about, gate.Fix, "%s, and a person must check it", gate.Reason)
}

// asLead takes a step that is no one team's, and that only one run must take.
func (d *decider) asLead(step Step) {
	if d.leads {
		d.take(step)
	} else {
		d.waitForLead()
	}
}

// review settles first all that would stop an approval, so that no reviewer is started in vain.
func (d *decider) review(t Task) {
	about := Subject{TaskID: t.ID}
	obstacles := judge.ApartFrom(t.Obstacles, record.WhyReview)
	fault := slices.IndexFunc(obstacles, isFault)
	switch {
	case !d.leads && !d.Team.Holds(t.Task):
		d.waitForLead()
	case fault >= 0:
		d.take(Step{Do: Reject, Subject: about, Reason: "It cannot be approved: " + obstacles[fault].Reason})
	case slices.ContainsFunc(obstacles, isCommand):
		if d.doing(HandOff, Verify) < max(d.Jobs, 1) {
			d.take(Step{Do: Verify, Subject: about})
		}
	case len(obstacles) > 0:
		d.needAttestation(about, obstacles[0])
	default:
		step := Step{Do: Review, Subject: about, Role: record.ReviewerAgent, Actor: d.Team.name("reviewer-%d", t.ID)}
		d.consult(step, t.Attempts, t.ApproveCommand())
	}
}

// goOn decides for a task that one of the team's agents holds.
func (d *decider) goOn(t Task) {
	about := Subject{TaskID: t.ID}
	last := t.LastWorkAttempt()
	tally := tallyOf(t.Task, d.Run)
	row := t.Row()
	switch {
	case t.Unmet:
		d.take(Step{Do: Release, Subject: about, Actor: t.ClaimedBy})
	case last != nil && !last.Running() && last.Result == "":
		alone := d.Plan.Review == record.ReviewNone && d.Plan.Slug != workflow.InboxSlug
		d.take(Step{Do: HandOff, Subject: about, Actor: t.ClaimedBy, Finish: alone})
	case last != nil && (tally.failed >= d.Attempts || tally.judged >= allRounds*d.Attempts):
		reason := fmt.Sprintf("The task is not finished after %s. The last: %s", text.Count(tally.judged, "attempt"), last.Setback())
		d.take(Step{Do: Ask, Subject: about, Actor: t.ClaimedBy, Reason: reason})
	case last != nil && tally.unstarted >= d.Attempts:
		d.need(about, remedy.ShowTranscript(t.ID), "no agent can start on task %d: %s", t.ID, last.Setback())
	case t.FlawedOutside != 0:
		d.need(about, remedy.Advice("stint run --task %d", t.FlawedOutside),
			"task %d waits for task %d, which has a major issue and is not part of this run", t.ID, t.FlawedOutside)
	case d.waitsForDefect(&row) || d.collides(&row, d.underWay):
	case d.due(last, tally.failed+tally.unstarted):
		d.take(Step{Do: Work, Subject: about, Role: record.AgentRole(t.Role), Actor: t.ClaimedBy})
	}
}

// A tally counts the attempts on a task since it last stopped for a person.
type tally struct {
	// judged counts all that had their chance, and failed those of them since the last hand-off.
	judged, failed int
	// unstarted counts the latest ones, of this run, that failed at their start.
	unstarted int
}

func tallyOf(t *record.Task, run string) (n tally) {
	for _, a := range t.Attempts {
		switch {
		case !a.Holder:
		case a.Question != 0:
			n = tally{}
		case a.Ending == record.Unstarted && a.Run == run:
			n.unstarted++
		case a.Result.Failed():
			n = tally{judged: n.judged + 1, failed: n.failed + 1}
		case a.Ending.HadChance():
			n = tally{judged: n.judged + 1}
		}
	}
	return n
}

// newWork claims the ready tasks that collide with no other. It takes none while the gates lag behind.
func (d *decider) newWork() {
	for i := range d.Ready {
		row := &d.Ready[i]
		step := Step{
			Do: Work, Subject: Subject{TaskID: row.ID}, Claim: true,
			Role: record.AgentRole(row.Role), Actor: d.Team.worker(row.ID, row.Role),
		}
		if d.Withheld || d.doing(HandOff, Verify) > max(d.Jobs, 1) {
			return
		}
		if !d.hasIssue(row.ID, record.Blocker) && !d.waitsForDefect(row) && !d.collides(row, d.keepsItsFiles) {
			d.take(step)
		}
	}
}

func (d *decider) hasIssue(id record.TaskID, severity record.Severity) bool {
	return slices.ContainsFunc(d.Tasks, func(t Task) bool { return t.ID == id && t.issue(severity) != nil })
}

// waitsForDefect reports whether a dependency is about to go back to work.
func (d *decider) waitsForDefect(row *record.TaskRow) bool {
	return slices.ContainsFunc(d.Tasks, func(t Task) bool {
		return t.Status != record.Abandoned && slices.Contains(row.DependsOn, t.ID) && t.issue(record.Major) != nil
	})
}

// underWay reports whether work on a task has been started, and has not yet been handed off.
func (d *decider) underWay(t Task) bool {
	return d.count(func(s Step) bool { return s.TaskID == t.ID && (s.Do == Work || s.Do == HandOff) }) > 0
}

// keepsItsFiles reports whether a task keeps others off its scope. One that waits for a person does not,
// unless that person is at work on it.
func (d *decider) keepsItsFiles(t Task) bool {
	waits := slices.ContainsFunc(d.Needs, func(n Need) bool { return n.TaskID == t.ID })
	atWork := t.Status == record.InProgress && !d.Team.Holds(t.Task)
	return t.Held() && (!waits || atWork) || d.underWay(t)
}

// collides reports whether a task collides with one outside the scope, or with one inside that counts.
// Its own dependencies never do.
func (d *decider) collides(row *record.TaskRow, counts func(Task) bool) bool {
	meets := func(other *record.TaskRow) bool {
		return other.ID != row.ID && !slices.Contains(row.DependsOn, other.ID) && schedule.Collides(row, other)
	}
	for _, t := range d.Tasks {
		if counts(t) && meets(new(t.Row())) {
			return true
		}
	}
	for _, step := range slices.Concat(d.Busy, d.Steps) { // a claim may not be in the store yet
		at := slices.IndexFunc(d.Ready, func(r record.TaskRow) bool { return step.Claim && r.ID == step.TaskID })
		if at >= 0 && meets(&d.Ready[at]) {
			return true
		}
	}
	return len(row.Scope) > 0 && row.Status == record.Todo && d.meetsRival(row, meets)
}

// meetsRival reports whether a task must wait for one that is held outside the scope.
func (d *decider) meetsRival(row *record.TaskRow, meets func(*record.TaskRow) bool) bool {
	for i := range d.Rivals {
		rival := &d.Rivals[i]
		switch {
		case !meets(rival):
			continue
		case OfAnyRun(rival.ClaimedBy) && rival.Status != record.Blocked && !record.Lapsed(new(rival.HeartbeatAt()), d.Now):
			d.wait("task %d touches the files of task %d, which %s holds until it is done or has been silent for ten minutes",
				row.ID, rival.ID, rival.ClaimedBy)
		default:
			d.need(Subject{TaskID: row.ID}, remedy.ShowTask(rival.ID),
				"task %d touches the files of task %d, which %s holds", row.ID, rival.ID, rival.ClaimedBy)
		}
		return true
	}
	return false
}
