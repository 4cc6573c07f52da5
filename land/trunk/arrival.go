package trunk

import (
	"slices"

	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// Arrival finds what some commits of the trunk that name a task, oldest first, mean for it. It reports false if
// the task knows them all.
func (t Trunk) Arrival(task *record.Task, commits []string) (a workflow.Arrival, news bool) {
	a = workflow.Arrival{Seen: task, Trunk: t.Ref}
	reader := NewReader()
	var own []string // the commits that are work in their own right
	for _, commit := range commits {
		if task.HasSeen(commit) {
			continue
		}
		landings := t.landingsIn(commit, task, a.Landings)
		// A landing only ever stands for changes that were judged, even if this store has yet to hear of them.
		isLanding := slices.Contains(reader.Landed(t.s.ReadCommit(commit).Message), task.ID)
		if len(landings) == 0 && isLanding {
			continue
		}
		a.Commits = append(a.Commits, commit)
		a.Landings = append(a.Landings, landings...)
		if len(landings) == 0 {
			own = append(own, commit)
		}
	}
	if len(a.Commits) == 0 {
		return a, false
	}
	for _, link := range task.Links {
		if link.Kind == record.CommitLink && link.Branch == t.Ref && t.s.Has(link.Value) && !t.Has(link.Value) {
			a.Rewritten = append(a.Rewritten, link.Value)
		}
	}
	if len(own) > 0 {
		a.Own, a.Fault = t.Committed(task, Span{Commits: append(t.earlier(task, own), own...)})
	}
	return a, true
}

// earlier lists the commits of a task's present change that are still on the trunk, and not among some new ones.
func (t Trunk) earlier(task *record.Task, later []string) []string {
	if task.Work == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(task.Work.Commits), func(commit string) bool {
		return slices.Contains(later, commit) || !t.Has(commit)
	})
}

// landingsIn finds the judged changes of a task that a commit brings to the trunk: the one that waits to land, and
// those that landed in a commit of which this is a squash or a rebase. It leaves out those that are found already.
func (t Trunk) landingsIn(commit string, task *record.Task, found []workflow.Landing) (landings []workflow.Landing) {
	h := history.Of(t.s, t.Ref, commit)
	add := func(work *record.Work, token string) {
		if slices.ContainsFunc(found, func(l workflow.Landing) bool { return l.Shares[0].Work == work }) {
			return
		}
		landings = append(landings, workflow.Landing{
			Phase: task.PhaseID, Commit: commit, Branch: t.Ref, Token: token,
			Shares: []workflow.Share{{TaskUID: task.UID, Work: work}},
		})
	}
	for _, link := range task.Landings() {
		if h.Includes(link.Value) || t.reach(t.published(), link.Value) {
			continue
		}
		parent := t.s.Parent(commit)
		hadIt := parent != "" && h.Brings(parent, history.HandOff{Task: task, Work: link.Landed})
		if !hadIt && h.Carries(commit, task, link) {
			add(link.Landed, link.Token)
		}
	}
	if task.Status == record.Done && task.Work != nil && h.Brings(commit, history.HandOff{Task: task, Work: task.Work}) {
		add(task.Work, history.LandingToken(t.s.ReadCommit(commit).Message))
	}
	return landings
}

// AddReversals adds to some arrivals the tasks whose work a new revert takes back. Their links tell, since a commit
// may be a task's without naming it.
func (t Trunk) AddReversals(v *workflow.View, news News, arrivals map[record.TaskID]workflow.Arrival) error {
	if len(news.Reverts) == 0 {
		return nil
	}
	for row := range v.Tasks(record.TaskFilter{}) {
		if row.Status != record.Done && row.Status != record.InReview {
			continue
		}
		task, err := v.Task(row.ID)
		if err != nil {
			return err
		}
		if a, found := t.reversal(task, news); found {
			a.Commits = slices.Concat(arrivals[task.ID].Commits, a.Commits)
			arrivals[task.ID] = a
		}
	}
	return nil
}

// reversal finds a revert among the news that takes back a commit of a task. It reports false if there is none, if
// the task knows it, or if a later commit has done the task again.
func (t Trunk) reversal(task *record.Task, news News) (a workflow.Arrival, found bool) {
	seen := slices.DeleteFunc(task.Linked(record.CommitLink), func(commit string) bool {
		return !task.HasSeen(commit)
	})
	for _, commit := range seen {
		revert := news.Reverts[commit]
		if revert == "" {
			continue
		}
		known := slices.DeleteFunc(slices.Concat(seen, news.Named[task.ID]), func(c string) bool { return !t.s.Has(c) })
		if len(t.s.Unreached([]string{revert}, known...)) > 0 {
			return workflow.Arrival{Seen: task, Trunk: t.Ref, Commits: []string{revert}, Undone: commit}, true
		}
	}
	return a, false
}
