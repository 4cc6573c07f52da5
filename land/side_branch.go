package land

import (
	"cmp"
	"os"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// OwnBranches starts the names of the side branches that stint chooses.
const OwnBranches = "stint/"

// A SideBranch takes the place of the caller's checkout. Trees start from it, phases land on it and plans
// close on it, and no checkout of the user's is read, written or tested in.
type SideBranch struct {
	// Ref is the branch's full name. Start is the commit that the first landing makes it from, and From
	// the user's branch that has that commit, if any.
	Ref, Start, From string
}

// OpenSideBranch checks that a branch can take landings. It starts from the user's branch from, or if there is
// none from the caller's. One of [OwnBranches] moves up to there if that has all of it, as after it was merged.
func (w *Workspace) OpenSideBranch(name, from string, dryRun bool) (_ *SideBranch, err error) {
	s := w.here.Begin()
	defer s.End(&err)
	t, err := w.otherBranch(s, name)
	if err != nil {
		return nil, err
	}
	side := &SideBranch{Ref: t.branch, From: from, Start: s.Branch(from)}
	if side.Start == "" {
		trunk := w.trunk(s)
		side.From, side.Start = trunk.Trunk, trunk.Start
	}
	switch {
	case side.Start == "":
		return nil, record.Invalid.Errorf("the repository has no commit for the work to start from").WithHint("git commit")
	case !t.exists:
		return side, checkNameIsFree(s, t)
	case !dryRun && strings.HasPrefix(t.name(), OwnBranches) && t.tip != side.Start && s.Reaches(side.Start, t.tip):
		s.Git("update-ref", "-m", "stint: follow HEAD", t.branch, side.Start, t.tip)
	}
	return side, nil
}

// checkNameIsFree refuses a branch that git cannot make, because another's name is a directory of its own, or the reverse.
func checkNameIsFree(s *checkout.Session, t target) error {
	top, _, _ := strings.Cut(t.name(), "/")
	for other := range strings.FieldsSeq(s.Git("for-each-ref", "--format=%(refname:strip=2)", "refs/heads/"+top)) {
		if strings.HasPrefix(t.name(), other+"/") || strings.HasPrefix(other, t.name()+"/") {
			return record.Invalid.Errorf("git cannot make the branch %s while there is one named %s", t.name(), other).
				WithHint("name another with --branch")
		}
	}
	return nil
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

// lockTip keeps the side branch and the records in step: a landing moves the one before it writes the other.
// Without a side branch it does nothing.
func (w *Workspace) lockTip() (unlock func(), err error) {
	if w.Side == nil {
		return func() {}, nil
	}
	unlock, err = w.here.Repo.LocalDir().Lock("tip.lock")
	return unlock, record.Unavailable.Wrap(err)
}

// readAtHead is [read] together with [Workspace.head], with no landing on the side branch between the two.
func readAtHead[T any](
	w *Workspace, s *checkout.Session, fn func(*workflow.View) (T, error),
) (found T, head checkout.Anchor, err error) {
	unlock, err := w.lockTip()
	if err != nil {
		return found, head, err
	}
	defer unlock()
	found, err = read(w, fn)
	head.Trunk, head.Start = w.head(s)
	return found, head, err
}

// ResumeLanding records a landing that was killed after it had moved its branch, if there is one.
func (w *Workspace) ResumeLanding() (err error) {
	if _, err := os.Stat(w.here.Repo.LocalDir().Join(journalFile)); err != nil {
		return nil //nolint:nilerr // there is none
	}
	unlock, err := w.lockLanding()
	if err != nil {
		return err
	}
	defer unlock()
	s := w.here.Begin()
	defer s.End(&err)
	_, err = w.resume(s, false)
	return err
}

// FollowLandings moves the side branch up to the latest commit that another clone has landed some tasks in,
// and shared. A branch that has commits of its own stays where it is.
func (w *Workspace) FollowLandings(tasks []*record.Task) (err error) {
	if err := checkWork(tasks); err != nil {
		return err
	}
	s := w.here.Begin()
	defer s.End(&err)
	for _, landing := range history.Landings(tasks) {
		if landing.Branch != w.Side.Ref || s.Reaches(w.trunk(s).Start, landing.Value) {
			continue
		}
		if err := w.follow(s, landing.Value); err != nil {
			return err
		}
	}
	return nil
}

func (w *Workspace) follow(s *checkout.Session, commit string) error {
	if !s.Has(commit) {
		if err := w.fetch(commit); err != nil {
			return record.Unavailable.Wrap(err)
		}
	}
	unlock, err := w.lockLanding()
	if err != nil {
		return err
	}
	defer unlock()
	if tip := s.Branch(w.Side.Ref); s.Has(commit) && (tip == "" || s.Reaches(commit, tip)) {
		s.Git("update-ref", "-m", "stint: follow a landing", w.Side.Ref, commit, tip)
	}
	return nil
}

// Whereabouts returns the branch that has the latest landing of some tasks: the one named, or else the
// caller's. It is "" if none has landed, and an error if neither has it.
func (w *Workspace) Whereabouts(tasks []*record.Task, name string) (branch string, err error) {
	landings := history.Landings(tasks)
	if err := checkWork(tasks); err != nil || len(landings) == 0 {
		return "", err
	}
	latest := landings[len(landings)-1]
	s := w.here.Begin()
	defer s.End(&err)
	own, _ := s.Head()
	for _, ref := range []string{"refs/heads/" + name, own} {
		if tip := s.Branch(ref); tip != "" && history.Of(s, ref, tip).MissingLandings([]record.Link{latest}, []string{tip}) == nil {
			return target{branch: ref}.name(), nil
		}
	}
	return "", record.Invalid.Errorf("the work landed on %s as %.12s, and neither %s nor HEAD has it",
		target{branch: latest.Branch}.name(), latest.Value, name).
		WithRemedy(remedy.Advice("git merge %s", latest.Value))
}
