package workflow

import (
	"slices"
)

// PhaseWork is a phase with the tasks whose work may land.
type PhaseWork struct {
	Phase *Phase
	Plan  *Plan
	// Tasks holds all but the abandoned, each after those that it builds on.
	Tasks []*Task
	// Outside holds the tasks of other phases whose work these build on, in the same order.
	Outside []*Task
	// ProjectGates must pass on whatever lands.
	ProjectGates []Gate
}

// PhaseWork gathers a phase's tasks, finished or not.
func (v *View) PhaseWork(id PhaseID) (*PhaseWork, error) {
	p, err := v.Phase(id)
	if err != nil {
		return nil, err
	}
	plan, err := v.Plan(p.PlanID)
	if err != nil {
		return nil, err
	}
	project, err := v.Project()
	if err != nil {
		return nil, err
	}
	tasks, err := loadEach(collect(v.catalog.taskIDsOf(id)), v.Task)
	if err != nil {
		return nil, err
	}
	tasks = slices.DeleteFunc(inWorkOrder(tasks), func(t *Task) bool { return t.Status == Abandoned })
	var inherited []TaskID
	for _, t := range tasks {
		if t.Work != nil {
			inherited = append(inherited, t.Work.Inherits...)
		}
	}
	rows := slices.DeleteFunc(v.TaskRows(sortedSet(inherited)), func(row TaskRow) bool { return row.PhaseID == id || row.Status == Abandoned })
	outside, err := loadEach(rows, func(row TaskRow) (*Task, error) { return v.Task(row.ID) })
	return &PhaseWork{Phase: p, Plan: plan, Tasks: tasks, Outside: inWorkOrder(outside), ProjectGates: project.Gates}, err
}

// CheckSame refuses a later reading of the phase that has other work or other gates in it.
func (w *PhaseWork) CheckSame(later *PhaseWork) error {
	same := func(a, b *Task) bool { return a.UID == b.UID && a.HandOff == b.HandOff && sameJSON(a.Work, b.Work) }
	if slices.EqualFunc(w.Tasks, later.Tasks, same) && slices.Equal(w.Gates(), later.Gates()) {
		return nil
	}
	return Conflict.Errorf("the tasks or the gates of phase %d changed meanwhile", w.Phase.ID).WithHint("run it again")
}

// Gates lists the commands that must pass on the phase's landing, each once: the project's, then the phase's.
func (w *PhaseWork) Gates() []Gate {
	return addCommands(nil, slices.Concat(w.ProjectGates, w.Phase.Gates))
}

// PassedOn reports whether a gate's command has passed on exactly these files.
func (p *Phase) PassedOn(tree string, g Gate) bool {
	return slices.ContainsFunc(p.Evidence, func(e Evidence) bool { return e.Passed && e.Tree == tree && e.Gate.sameCommand(g) })
}

// A Landing is a commit that holds a phase's work.
type Landing struct {
	Phase  PhaseID `json:"phase"`
	Commit string  `json:"commit"`
	// Branch is the ref that has the commit, or "" if that is not known.
	Branch string `json:"branch"`
	// Token is from the commit's message, where a copy of the commit has it too.
	Token  string  `json:"token,omitempty"`
	Shares []Share `json:"shares"`
}

// A Share is one change of one task, in a landing.
type Share struct {
	// TaskUID names the task, whose id a sync may change before the landing is recorded.
	TaskUID string `json:"task_uid"`
	Work    *Work  `json:"work"`
	// Earlier is a commit before the landing that holds the change already, if there is one.
	Earlier string `json:"earlier,omitempty"`
}

// RecordLanding links the commit on every task of the phase, moves the landed
// work to those links, and finishes the committers' tasks. Recording it again
// changes nothing.
func (tx *Tx) RecordLanding(l Landing) error {
	p, err := tx.Phase(l.Phase)
	if err != nil {
		return err
	}
	tasks, err := loadEach(collect(tx.catalog.taskIDsOf(p.ID)), tx.Task)
	if err != nil {
		return err
	}
	replaced := l.replaces(tasks)
	for _, t := range tasks {
		if err := tx.linkLanding(t, l, replaced); err != nil {
			return err
		}
	}
	for _, t := range tasks {
		if err := tx.finishCommitter(t); err != nil {
			return err
		}
	}
	tx.describe("land phase %d: %s", p.ID, p.Title)
	return nil
}

// finishCommitter leaves a task that cannot finish as it is: the commit exists, and must be recorded.
func (tx *Tx) finishCommitter(t *Task) error {
	if t.Role != Committer || t.Status.Finished() {
		return nil
	}
	if obstacles, err := tx.judge(t); err != nil || len(obstacles) > 0 {
		return err
	}
	return tx.finish(t)
}

// takes reports whether the landing has a change that a link says landed in another commit.
func (l Landing) takes(t *Task, link Link) bool {
	return link.Landed != nil && link.Value != l.Commit &&
		slices.ContainsFunc(l.Shares, func(s Share) bool { return s.TaskUID == t.UID && sameJSON(s.Work, link.Landed) })
}

// replaces lists the earlier landings of the same changes, as before an amend or a reset.
func (l Landing) replaces(tasks []*Task) (commits []string) {
	for _, t := range tasks {
		for _, link := range t.Links {
			if l.takes(t, link) {
				commits = append(commits, link.Value)
			}
		}
	}
	return commits
}

func (tx *Tx) linkLanding(t *Task, l Landing, replaced []string) error {
	before := *t
	t.Links = slices.DeleteFunc(slices.Clone(t.Links), func(link Link) bool {
		return l.takes(t, link) || link.Kind == CommitLink && link.Landed == nil && slices.Contains(replaced, link.Value)
	})
	for _, share := range l.Shares {
		if share.TaskUID != t.UID {
			continue
		}
		if err := tx.linkShare(t, share, l); err != nil {
			return err
		}
	}
	link, _, err := tx.attach(t, Link{Kind: CommitLink, Value: l.Commit})
	if err != nil || sameJSON(&before, t) {
		return err
	}
	return tx.saveTask(t, LinkAdded, link.String())
}

// linkShare gives a change a link of its own, since one commit can hold several of a task's changes.
func (tx *Tx) linkShare(t *Task, share Share, l Landing) error {
	commit, token := l.Commit, l.Token
	if share.Earlier != "" {
		commit, token = share.Earlier, ""
	}
	if t.Work != nil && t.Work.Commit == share.Work.Commit {
		t.Work = nil
	}
	at := slices.IndexFunc(t.Links, func(link Link) bool {
		return link.Kind == CommitLink && link.Value == commit && (link.Landed == nil || sameJSON(link.Landed, share.Work))
	})
	if at < 0 {
		at = len(t.Links)
		if _, err := tx.appendLink(t, Link{Kind: CommitLink, Value: commit}); err != nil {
			return err
		}
	}
	t.Links[at].Landed = share.Work
	t.Links[at].Branch, t.Links[at].Token = l.Branch, token
	return nil
}
