package land

import (
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A target is the branch that gets a landing.
type target struct {
	// branch is its full ref, and tip the commit to build on, or "" for a repository's first.
	branch, tip string
	// exists is unset for a branch that the landing makes.
	exists bool
	// checkedOut is set if it is the caller's, whose files follow the landing.
	checkedOut bool
}

func (t target) name() string { return strings.TrimPrefix(t.branch, "refs/heads/") }

// flag returns what a command needs to land on the same branch.
func (t target) flag() string {
	if t.checkedOut {
		return ""
	}
	return " --branch " + shellquote.Join(t.name())
}

// landStep returns the step that lands a phase on the target.
func (t target) landStep(id record.PhaseID) remedy.Remedy {
	if t.checkedOut {
		return remedy.LandPhase(id)
	}
	return remedy.Advice("%s%s", remedy.LandPhase(id), t.flag()) // the branch's name is quoted for a shell
}

// findTarget returns the branch of that name, or without one the caller's.
func (w *Workspace) findTarget(s *checkout.Session, name string) (target, error) {
	if w.Side != nil {
		name = w.Side.Ref
	}
	if name != "" {
		return w.otherBranch(s, name)
	}
	branch, head := s.Head()
	const elsewhere = "run it in the worktree whose branch should get the commit, or add --branch NAME"
	if m := s.ReadMemo(); m.Task != 0 {
		return target{}, record.Invalid.Errorf("this is the worktree of task %d", m.Task).WithHint(elsewhere)
	}
	if err := s.CheckIdle(); err != nil {
		return target{}, err
	}
	switch {
	case s.Root() == "":
		return target{}, record.Invalid.Errorf("%s has no work tree", s.Repo.GitDir).WithHint(elsewhere)
	case branch == "":
		return target{}, record.Invalid.Errorf("HEAD is detached, so no branch would have the commit").
			WithHint("git switch BRANCH, or add --branch NAME")
	}
	return target{branch: branch, tip: head, exists: head != "", checkedOut: true}, s.AwaitIndex()
}

func (w *Workspace) otherBranch(s *checkout.Session, name string) (target, error) {
	t, err := branchNamed(s, name)
	if err != nil {
		return t, err
	}
	worktrees, err := w.Farm()
	if err != nil {
		return t, err
	}
	path, err := worktrees.CheckedOutAt(t.name())
	if path != "" {
		return t, record.Invalid.Errorf("the branch %s is checked out at %s, whose files a landing must not change",
			t.name(), path).
			WithHint("name another branch with --branch, or switch that checkout to another")
	}
	if !t.exists {
		t.tip = w.trunk(s).Start
	}
	return t, err
}

func branchNamed(s *checkout.Session, name string) (target, error) {
	t := target{branch: "refs/heads/" + strings.TrimPrefix(name, "refs/heads/")}
	if _, valid := s.Ask("check-ref-format", t.branch); !valid || t.name() == "HEAD" ||
		strings.HasPrefix(t.name(), "-") {
		return t, record.Invalid.Errorf("%.80q is not a name that git allows for a branch", name)
	}
	t.tip = s.Branch(t.branch)
	t.exists = t.tip != ""
	return t, s.CheckBranchSpelling(t.name())
}
