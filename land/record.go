package land

import (
	"time"

	"github.com/stint/stint/workflow"
)

// Record links a commit that was made another way, such as a squash merge, after
// making sure that it holds the phase's work.
func (w *Workspace) Record(revision string, order Order, ledger Ledger) (landed *Landed, err error) {
	cargo, err := ledger.Cargo()
	if err != nil {
		return nil, err
	}
	s := w.begin()
	defer s.end(&err)
	head, commit := s.resolve("HEAD"), s.resolve(revision)
	if commit == "" {
		return nil, workflow.Invalid.Errorf("%q names no commit in this clone", revision).WithHint("git fetch")
	}
	if !s.reaches(head, commit) {
		return nil, workflow.Invalid.Errorf("commit %s is not in the history of HEAD", commit).WithHint("merge it first, or run this on the branch that has it")
	}
	landing := workflow.Landing{Phase: order.Phase, Commit: commit, Work: map[workflow.TaskID]*workflow.Work{}}
	made := s.measure(s.treeOf(s.resolve(commit+"^")), commit)
	for _, t := range cargo.Tasks {
		work, err := s.shareOf(commit, made, t, cargo.Plan.Strict(), ledger.Now)
		if err != nil {
			return nil, err
		}
		if work != nil {
			landing.Work[t.ID] = work
		}
	}
	if !order.DryRun && s.err == nil {
		if err := ledger.Record(landing); err != nil {
			return nil, err
		}
		s.drop(landing, ledger)
	}
	return describe(landing, made.paths()), nil
}

// shareOf returns the work of a task that a commit is to be credited with, if any.
func (s *session) shareOf(commit string, made changes, t *workflow.Task, strict bool, now time.Time) (*workflow.Work, error) {
	if err := t.CheckWork(); err != nil {
		return nil, err
	}
	work := t.LastWork()
	switch landings := t.Landings(); {
	case t.Work != nil:
	case t.Unlanded():
		return &workflow.Work{Paths: t.Files(), Changes: made.under(t.LateFiles()), At: now}, nil
	case work == nil || s.reaches(s.resolve("HEAD"), s.resolve(landings[len(landings)-1].Value)):
		return nil, nil
	}
	if !s.holds(commit, t, work, strict) {
		return nil, refuse(changes(work.Changes).paths(), "commit %.12s does not hold the work of task %d", commit, t.ID).
			WithHint("stint task diff %d; if a file was left out on purpose, stint task link remove LINK", t.ID)
	}
	if t.Work == nil {
		return work, nil
	}
	share := *work
	share.Paths = t.Files()
	return &share, nil
}
