package land

import (
	"errors"
	"slices"

	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/land/trunk"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// An Order says how to land a phase.
type Order struct {
	Phase record.PhaseID
	// Task, if set, lands ahead of the rest of the phase.
	Task record.TaskID
	// Branch, if set, gets the commit in place of the caller's. It must be checked out nowhere.
	Branch string
	// Message replaces the subject of the commit.
	Message string
	// Check is a command that must pass on the landing, after the gates.
	Check string
	// DryRun stops before anything runs.
	DryRun bool
	Limits
}

// Landed is the outcome of a landing.
type Landed struct {
	PhaseID record.PhaseID `json:"phase_id"`
	// Commit is empty in a dry run.
	Commit  string `json:"commit,omitempty"`
	Branch  string `json:"branch,omitempty"`
	Message string `json:"message,omitempty"`
	// Files are the paths that the commit changes, and Tasks those whose work it holds.
	Files []string        `json:"files"`
	Tasks []record.TaskID `json:"tasks"`
	// Gates holds the gates that ran, which those that had passed on the same files did not.
	Gates []record.Result `json:"gates,omitempty"`
	Check *record.Run     `json:"check,omitempty"`
	// Reformatted lists the files that a commit hook changed.
	Reformatted []string `json:"reformatted,omitempty"`
	// Unlinked lists the new files that stay out, though they are in the scope of one of the phase's tasks.
	Unlinked []string `json:"unlinked,omitempty"`
	// Resumed is set if an earlier run had made the commit, and this one finished the job.
	Resumed bool `json:"resumed,omitempty"`
}

// A landing holds the state that the steps of [Workspace.Land] share.
type landing struct {
	*Workspace
	s      *checkout.Session
	order  Order
	target target
	work   *judge.PhaseWork
	// changes will land. carried lists those that are on the branch already, in a commit linked by hand.
	changes []history.HandOff
	carried []workflow.Share
	// tree is the target's tip with the changes.
	tree string
	// files is the target's checkout, if it has one, and incoming what must change on its disk.
	files    checkout.Files
	incoming checkout.Changes
	out      Landed
}

// Land commits a phase's approved changes, as one commit. It builds and tests that
// before it writes anything of the user's, so a refusal has nothing to take back.
// If it is killed after moving the branch, the next call finishes the job.
func (w *Workspace) Land(order Order) (_ *Landed, err error) {
	unlock, err := w.lockLanding()
	if err != nil {
		return nil, err
	}
	defer unlock()
	s := w.here.Begin()
	defer s.End(&err)
	resumed, err := w.resume(s, order.DryRun)
	if err != nil {
		return resumed, err
	}
	if resumed != nil && resumed.PhaseID == order.Phase {
		return resumed, nil
	}
	l := &landing{Workspace: w, s: s, order: order}
	steps := []func() error{l.build, l.inspect}
	if !order.DryRun {
		steps = append(steps, w.checkRecordable, l.test, l.commit, l.confirm, l.moveBranch)
	}
	for _, step := range steps {
		if err := step(); err != nil || s.Err() != nil {
			return nil, err
		}
	}
	w.notifyOf(l.out.Unlinked,
		"these new files are in the scope of the phase's tasks, but no task links them, so they are left out")
	w.notifyOf(l.out.Reformatted, "a commit hook changed these files")
	return &l.out, nil
}

// lockLanding keeps two landings, even in different worktrees, from taking the same work.
func (w *Workspace) lockLanding() (unlock func(), err error) {
	lock := w.here.Repo.LocalDir().TryLock
	if w.Side != nil { // nobody is there to run it again
		lock = w.here.Repo.LocalDir().Lock
	}
	unlock, err = lock("land.lock")
	if errors.Is(err, disk.ErrLocked) {
		return nil, record.Conflict.Errorf("another landing is under way in this repository").
			WithHint("wait for it, and run this again")
	}
	return unlock, record.Unavailable.Wrap(err)
}

// landable catches up with other clones, and returns a phase's work if the rules let it land.
func (w *Workspace) landable(order Order) (*judge.PhaseWork, error) {
	w.Records.CatchUp()
	work, err := read(w, func(v *workflow.View) (*judge.PhaseWork, error) {
		if order.Task != 0 {
			return judge.LandableTask(v, order.Task)
		}
		return judge.Landable(v, order.Phase)
	})
	if err != nil {
		return nil, err
	}
	return work, checkWork(slices.Concat(work.Tasks, work.Outside))
}

// build puts the approved changes on the target's tip, in the object store.
func (l *landing) build() (err error) {
	l.work, err = l.landable(l.order)
	if err != nil {
		return err
	}
	l.target, err = l.findTarget(l.s, l.order.Branch)
	if err != nil {
		return err
	}
	h := history.Of(l.s, l.target.branch, l.target.tip)
	l.changes, l.carried = h.Lacks(l.work.Tasks)
	if err := l.checkInherited(h); err != nil {
		return err
	}
	l.tree, err = l.applyChanges(l.s, l.target.tip, l.changes)
	if err != nil {
		return err
	}
	if clashes := l.s.NewClashes(l.target.tip, l.tree); len(clashes) > 0 {
		return refuse(clashes, "these names differ only in case or in Unicode form, so this disk cannot hold them all").
			WithHint("reopen a task that adds one of them, and rename it")
	}
	if err := l.checkRelated(); err != nil {
		return err
	}
	l.out = Landed{
		PhaseID: l.order.Phase,
		Branch:  l.target.name(),
		Files:   l.s.Diff(l.target.tip, l.tree).Paths(),
		Tasks:   tasksOf(l.changes),
	}
	l.out.Message = trunk.LandingMessage(l.work, l.out.Tasks, l.order.Message)
	if len(l.out.Files) == 0 {
		return l.errNothingToLand()
	}
	return nil
}

func tasksOf(changes []history.HandOff) (ids []record.TaskID) {
	for _, h := range changes {
		ids = append(ids, h.Task.ID)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// checkInherited refuses a change that was built on another phase's work, if the target branch does not have
// that work yet.
func (l *landing) checkInherited(h history.Branch) error {
	missing, _ := h.Lacks(l.work.Outside)
	for _, source := range missing {
		at := slices.IndexFunc(l.changes, func(c history.HandOff) bool {
			return slices.Contains(c.Work.Inherits, source.Task.ID)
		})
		if at < 0 || history.Holds(l.s, h.Tip, source) {
			continue
		}
		return record.Invalid.Errorf("task %d builds on the work of task %d, which has not landed on %s",
			l.changes[at].Task.ID, source.Task.ID, l.target.name()).
			WithRemedy(l.target.landStep(source.Task.PhaseID))
	}
	return nil
}

// checkRelated refuses changes that were made in another repository, which under --db may share the store.
func (l *landing) checkRelated() error {
	if l.target.tip == "" || len(l.s.ShallowEdge()) > 0 { // there is no history to tell by
		return nil
	}
	related := map[string]bool{l.target.tip: true, "": true}
	for _, h := range l.changes {
		fork := h.Work.Fork
		if related[fork] || !h.Work.HasFiles() || !l.s.Has(fork) {
			continue
		}
		_, related[fork] = l.s.Ask("merge-base", l.target.tip, fork)
		if !related[fork] {
			place := h.Task.Whereabouts(h.Work.Origin)
			return record.Invalid.Errorf("the change of task %d was made in %s, and shares no history with %s",
				h.Task.ID, place, l.target.name()).
				WithHint("land it in that repository")
		}
	}
	return nil
}

func (l *landing) errNothingToLand() error {
	id := l.order.Phase
	if len(l.changes)+len(l.carried) > 0 {
		return record.Invalid.Errorf("nothing to land: %s has all the changes of phase %d already",
			l.target.name(), id).
			WithHint("if its work was committed another way, %s", remedy.RecordLanding(id))
	}
	for _, t := range l.work.Tasks {
		if landings := t.Landings(); len(landings) > 0 {
			return record.Invalid.Errorf("nothing to land: phase %d has landed, and task %d is in commit %s",
				id, t.ID, landings[len(landings)-1].Value)
		}
	}
	return record.Invalid.Errorf("nothing to land: no task of phase %d has handed off a file", id).
		WithHint("%s, before its hand-off", remedy.LinkChangedToAny())
}

// unprovenGates lists the gates that must pass on the tree that would land, and have not yet. Nobody watches
// a landing on a side branch, so there the tasks' gates are among them.
func (l *landing) unprovenGates() []record.Gate {
	gates, passed := l.work.Gates(), l.work.Phase.Evidence
	if l.Side != nil {
		gates = record.AddCommands(gates, l.work.TaskGates())
		passed = record.Portable(passed)
		for _, t := range l.work.Tasks {
			passed = append(passed, record.Portable(t.Evidence)...)
		}
	}
	return slices.DeleteFunc(gates, func(g record.Gate) bool { return record.PassedOn(passed, l.tree, g) != nil })
}

// test runs the gates and the order's check on the tree that would land.
func (l *landing) test() error {
	gates := l.unprovenGates()
	checks := record.Checks(gates)
	if l.order.Check != "" {
		checks = append(checks, record.AdHoc(l.order.Check, record.FromLand))
	}
	if len(checks) == 0 {
		return nil
	}
	at := location{commit: l.s.Extend(l.target.tip, l.tree, landingDraftMessage)}
	if l.target.checkedOut {
		at = exactLocation(l.s, l.files, l.target.tip, l.tree)
	}
	results, err := l.runAt(l.s, at, l.order.Limits, checks, nil)
	if err != nil {
		return err
	}
	l.out.Gates = results[:len(gates)]
	if l.order.Check != "" {
		l.out.Check = results[len(gates)].Run
	}
	failed := failure(l.out.Gates, "a gate of the landing")
	if failed == nil {
		failed = failure(results[len(gates):], "the check")
	}
	if at.place != nil {
		if edited := editedFiles(l.s, at.files); len(edited) > 0 {
			if failed != nil {
				return failed.WithData(l.out)
			}
			return record.Conflict.Errorf("these files changed while the gates ran, so the runs prove nothing: %s",
				record.List(edited)).
				WithHint("put them back, or hand the change off again").WithData(l.out)
		}
	}
	if err := l.recordPasses(); err != nil {
		return err
	}
	if failed != nil {
		return failed.WithData(l.out)
	}
	return nil
}

// recordPasses keeps the gates that passed as evidence, so that another try does not run them again.
func (l *landing) recordPasses() error {
	passed := slices.DeleteFunc(slices.Clone(l.out.Gates), record.Result.Failed)
	if len(passed) == 0 {
		return nil
	}
	return l.Records.Update(func(tx *workflow.Tx) error {
		_, err := tx.RecordPhaseRuns(l.work, passed)
		return err
	})
}

// confirm looks again at the records and the checkout, since gates and hooks take time.
func (l *landing) confirm() error {
	later, err := l.landable(l.order)
	if err != nil {
		return err
	}
	if err := l.work.CheckSame(later); err != nil {
		return err
	}
	now, err := l.findTarget(l.s, l.order.Branch)
	if err != nil {
		return err
	}
	if now != l.target {
		return record.Conflict.Errorf("%s moved during the landing", l.target.name()).WithHint("run it again")
	}
	return l.inspect()
}
