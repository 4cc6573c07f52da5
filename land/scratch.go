package land

import (
	"github.com/stint/stint/land/worktree"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// Scratch checks out what there is to judge of a record: a task's change, a phase's combined work, or for a
// plan the trunk. Releasing the tree throws it away, with all that was done in it.
func (w *Workspace) Scratch(of record.Owner) (_ *worktree.LandingTree, err error) {
	s := w.here.Begin()
	defer s.End(&err)
	commit := w.trunk(s).Start
	switch {
	case of.Task != 0:
		t, err := w.task(of.Task)
		if err != nil {
			return nil, err
		}
		if t.Work.HasFiles() {
			c, err := w.requireChange(s, t, t.Work)
			if err != nil {
				return nil, err
			}
			commit = c.Commit
		}
	case of.Phase != 0:
		work, err := read(w, func(v *workflow.View) (*judge.PhaseWork, error) { return judge.PhaseWorkOf(v, of.Phase) })
		if err != nil {
			return nil, err
		}
		tip, tree, err := w.combine(s, work)
		if err != nil {
			return nil, err
		}
		commit = s.Extend(tip, tree, landingDraftMessage)
	}
	runner, err := w.runner(Limits{}, nil)
	if err != nil {
		return nil, err
	}
	return w.temporaryTree(s, (*worktree.Manager).ScratchTree, runner, commit)
}
