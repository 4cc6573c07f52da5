package land

import (
	"cmp"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// A SideBranch takes the place of the caller's checkout. Trees start from it, phases land on it and plans
// close on it, and no checkout of the user's is read, written or tested in.
type SideBranch struct {
	// Ref is the branch's full name, and Start the commit that it is made from by the first landing.
	Ref, Start string
}

// OpenSideBranch checks that a branch can take landings. If all of it is in the history of HEAD, as after it was
// merged, it moves up to HEAD.
func (w *Workspace) OpenSideBranch(name string, dryRun bool) (_ *SideBranch, err error) {
	s := w.here.Begin()
	defer s.End(&err)
	t, err := w.otherBranch(s, name)
	if err != nil {
		return nil, err
	}
	side := &SideBranch{Ref: t.branch, Start: w.trunk(s).Start}
	if side.Start == "" {
		return nil, record.Invalid.Errorf("the repository has no commit for the work to start from").WithHint("git commit")
	}
	if t.exists && !dryRun && t.tip != side.Start && s.Reaches(side.Start, t.tip) {
		s.Git("update-ref", "-m", "stint: follow HEAD", t.branch, side.Start, t.tip)
	}
	return side, nil
}

// trunk returns what new trees start from: the side branch, else HEAD, or in a task's tree the branch that
// it was set up from.
func (w *Workspace) trunk(s *checkout.Session) (from checkout.Anchor) {
	if w.Side != nil {
		return checkout.Anchor{Trunk: w.Side.Ref, Start: cmp.Or(s.Branch(w.Side.Ref), w.Side.Start)}
	}
	if m := s.ReadMemo(); m.Task != 0 {
		return checkout.Anchor{Trunk: m.Trunk, Start: cmp.Or(s.Branch(m.Trunk), m.Start)}
	}
	from.Trunk, from.Start = s.Head()
	return from
}

// head returns the side branch with its tip, or else the caller's.
func (w *Workspace) head(s *checkout.Session) (branch, commit string) {
	if w.Side == nil {
		return s.Head()
	}
	trunk := w.trunk(s)
	return trunk.Trunk, trunk.Start
}

// FollowLandings moves the side branch up to the latest commit that another clone has landed some tasks in,
// and shared. A branch that has commits of its own stays where it is.
func (w *Workspace) FollowLandings(tasks []*record.Task) (err error) {
	if err := checkWork(tasks); err != nil {
		return err
	}
	unlock, err := w.lockLanding()
	if err != nil {
		return err
	}
	defer unlock()
	s := w.here.Begin()
	defer s.End(&err)
	for _, landing := range landingsOf(tasks) {
		if landing.Branch != w.Side.Ref || s.Reaches(w.trunk(s).Start, landing.Value) {
			continue
		}
		if !s.Has(landing.Value) {
			if err := w.fetch(landing.Value); err != nil {
				return record.Unavailable.Wrap(err)
			}
		}
		if tip := s.Branch(w.Side.Ref); s.Has(landing.Value) && (tip == "" || s.Reaches(landing.Value, tip)) {
			s.Git("update-ref", "-m", "stint: follow a landing", w.Side.Ref, landing.Value, tip)
		}
	}
	return nil
}
