package workflow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// An Arrival is the commits that name one task, and have newly reached the trunk.
type Arrival struct {
	// Seen is the task as it was when they were read.
	Seen    *record.Task
	Trunk   string
	Commits []string
	// Landings are those that hold a change which the task has had judged, each with that one share.
	Landings []Landing
	// Own is the change that the others make. It has no work if there are none, or if Fault says why.
	Own   Committed
	Fault error
	// Rewritten lists the task's commits that were on the trunk and no longer are, as after an amend.
	Rewritten []string
	// Undone is a commit of the task that the last of Commits reverts, if it does.
	Undone string
}

// An Outcome is what an [Arrival] did to its task.
type Outcome string

// The outcomes.
const (
	Linked    Outcome = "linked"
	Landed    Outcome = "landed"
	HandedOff Outcome = "handed_off"
	Finished  Outcome = "finished"
	Reverted  Outcome = "reverted"
)

// Arrived reports on an [Arrival].
type Arrived struct {
	TaskID  record.TaskID     `json:"task_id"`
	Title   string            `json:"title"`
	Commits []string          `json:"commits"`
	Outcome Outcome           `json:"outcome"`
	Status  record.TaskStatus `json:"status"`
	// Obstacles are what keeps the task open, or keeps the commits from standing for its work.
	Obstacles []record.Obstacle `json:"obstacles,omitempty"`
}

// of completes a report with its task, as the arrival has left it.
func (a Arrived) of(t *record.Task) Arrived {
	return Arrived{
		TaskID: t.ID, Title: t.Title, Status: t.Status, Commits: a.Commits, Outcome: a.Outcome, Obstacles: a.Obstacles,
	}
}

// Arrive links the commits that have reached the trunk, and takes each task as far as the judge allows. The
// actor only brings the news, and becomes no author by it.
func (tx *Tx) Arrive(arrivals map[record.TaskID]Arrival) (reports []Arrived, _ error) {
	ids := DependenciesFirst(tx.View, slices.Sorted(maps.Keys(arrivals)))
	for _, id := range ids {
		report, err := tx.arrive(arrivals[id])
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	tx.raw.Describe("link commits of the trunk to tasks %s", record.List(ids))
	return reports, nil
}

func (tx *Tx) arrive(a Arrival) (report Arrived, _ error) {
	if err := CheckUnmoved(tx.View, a.Seen); err != nil {
		return report, err
	}
	t, err := tx.Task(a.Seen.ID)
	if err != nil {
		return report, err
	}
	report = Arrived{Commits: a.Commits, Outcome: Linked}
	t.Links = slices.DeleteFunc(slices.Clone(t.Links), func(link record.Link) bool {
		return link.Landed == nil && slices.Contains(a.Rewritten, link.Value)
	})
	for _, commit := range a.Commits {
		if _, err := tx.linkCommit(t, commit, a.Trunk); err != nil {
			return report, err
		}
	}
	for _, landing := range a.Landings {
		if err := tx.moveLanding(t, landing); err != nil {
			return report, err
		}
		report.Outcome = Landed
	}
	if err := tx.raw.SaveTask(t, event.Updated, event.Edited("links")); err != nil {
		return report, err
	}
	switch {
	case a.Undone != "":
		err = tx.arriveAsRevert(t, a, &report)
	case a.Fault != nil:
		report.Obstacles = obstacleOf(a.Fault)
	case a.Own.Work == nil || t.Status == record.Abandoned:
	case t.Status == record.Done:
		err = tx.arriveLate(t, a, &report)
	default:
		err = tx.arriveAsWork(t, a.Own, &report)
	}
	return report.of(t), err
}

// moveLanding records a task's share of a landing. If that replaces an earlier commit, the tasks of the phase that
// only link that one follow.
func (tx *Tx) moveLanding(t *record.Task, l Landing) error {
	replaced := l.replaces([]*record.Task{t})
	if err := tx.linkLanding(t, l, replaced); err != nil || len(replaced) == 0 {
		return err
	}
	tasks, err := lists.MapErr(lists.Collect(tx.TaskIDsIn(t.PhaseID)), tx.Task)
	if err != nil {
		return err
	}
	for _, other := range tasks {
		if !slices.ContainsFunc(other.Links, func(link record.Link) bool {
			return link.Landed == nil && slices.Contains(replaced, link.Value)
		}) {
			continue
		}
		if _, err := tx.linkOnce(other, record.CommitLink, l.Commit); err != nil {
			return err
		}
		if err := tx.linkLanding(other, l, replaced); err != nil {
			return err
		}
	}
	return nil
}

// arriveAsWork hands some commits off as an open task's change, and finishes it if nothing is in the way.
func (tx *Tx) arriveAsWork(t *record.Task, c Committed, report *Arrived) error {
	if err := checkTakesCommits(tx.View, t); err != nil {
		report.Obstacles = obstacleOf(err)
		return nil
	}
	author := cmp.Or(append(tx.namesOf(c.Authors), "unknown")...)
	if t.Status == record.Todo {
		if err := tx.giveTo(author, t, judge.ClaimToken(t, derivedToken(c.Work.Commit))); err != nil {
			return err
		}
	}
	if err := tx.takeCommitted(t, c, author); err != nil {
		return err
	}
	obstacles, err := judge.Task(tx.View, t)
	if err != nil {
		return err
	}
	if len(obstacles) == 0 {
		report.Outcome = Finished
		return tx.finish(t)
	}
	report.Outcome = HandedOff
	report.Obstacles = obstacles
	return tx.putInReview(t)
}

// arriveAsRevert reopens a task whose work has left the trunk. One that is in review, or cannot be reopened, gets
// an issue.
func (tx *Tx) arriveAsRevert(t *record.Task, a Arrival, report *Arrived) error {
	report.Outcome = Reverted
	why := fmt.Sprintf("Commit %.12s reverts its commit %.12s.", a.Commits[len(a.Commits)-1], a.Undone)
	plan, err := tx.Plan(t.PlanID)
	if err != nil {
		return err
	}
	if t.Status == record.Done && plan.CheckTakesWork() == nil && checkCapLifted(tx.View, t) == nil {
		_, err = tx.Reopen(t.ID, why, "")
		return err
	}
	_, err = tx.OpenIssue(record.NewNote{Task: t.ID, Kind: record.ReviewNote, Severity: record.Major, Body: why})
	return err
}

func checkTakesCommits(v *View, t *record.Task) error {
	switch t.Status {
	case record.Blocked:
		return record.Invalid.Errorf("task %d is blocked", t.ID).WithRemedy(t.NextStep())
	case record.Todo:
		return judge.CheckStartable(v, t)
	}
	return judge.CheckNoAgentAtWork(v, t)
}

// arriveLate deals with commits for a done task that do not hold its change. If they replace the ones that it landed
// in, as after an amend, they become its change, provided that nothing was judged on the old one.
func (tx *Tx) arriveLate(t *record.Task, a Arrival, report *Arrived) error {
	isRewritten := func(link record.Link) bool { return slices.Contains(a.Rewritten, link.Value) }
	if t.Work == nil && !slices.ContainsFunc(t.Landings(), isRewritten) {
		return nil
	}
	replaceable, err := WorkReplaceable(tx.View, t)
	if err != nil {
		return err
	}
	if !replaceable || t.Work != nil || len(t.AllGates()) > 0 {
		report.Obstacles = []record.Obstacle{{
			Kind: record.WhyChange, Reason: "the commit does not hold the change with which the task was finished",
			Fix: remedy.ReopenTask(t.ID),
		}}
		return nil
	}
	t.Links = slices.DeleteFunc(t.Links, isRewritten)
	if err := tx.takeCommitted(t, a.Own, t.HandedOffBy); err != nil {
		return err
	}
	if err := tx.landHeld(t); err != nil {
		return err
	}
	report.Outcome = Landed
	return tx.raw.SaveTask(t, event.Updated, event.Edited("work"))
}

func obstacleOf(refusal error) []record.Obstacle {
	return []record.Obstacle{{Kind: record.WhyChange, Reason: refusal.Error(), Fix: record.RemedyOf(refusal)}}
}
