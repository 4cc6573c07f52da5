package worktree

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
)

// A BranchPlan says where a worktree's branch comes from.
type BranchPlan string

// The plans.
const (
	NewBranch      BranchPlan = "create"
	ExistingBranch BranchPlan = "use_existing"
	TrackedBranch  BranchPlan = "track"
)

// A Request asks for a worktree.
type Request struct {
	// Name is both the directory in the farm and the branch. A task needs none.
	Name string
	// Task, if set, is the one to work on, and Upstream those whose unlanded work it builds on.
	Task     *workflow.Task
	Upstream []*workflow.Task
	Consent  Consent
	DryRun   bool
}

// A Setup reports what was done for a [Request], or in a dry run what would be.
type Setup struct {
	Tree
	Farm       string     `json:"farm"`
	BranchPlan BranchPlan `json:"branch_plan"`
	// Reused is set if the task already had the tree.
	Reused bool `json:"reused,omitempty"`
	*land.Started
	Entries []Placement `json:"entries"`
	Gates   []Gate      `json:"gates"`

	// stale is the task's earlier tree, whose directory is gone.
	stale *Tree
}

// Setup makes a worktree. For a task that has one, it brings that up to date.
// An error that leaves the tree half made has the [Setup] as its data.
func (f *Farm) Setup(r Request) (*Setup, error) {
	unlock, err := f.lock(r.DryRun)
	if err != nil {
		return nil, err
	}
	defer unlock()
	name := f.nameFor(r)
	s := &Setup{Tree: Tree{Name: name, Path: filepath.Join(f.Dir, name), Branch: name}, Farm: f.Dir}
	if err := f.planTree(s, r); err != nil {
		return nil, err
	}
	f.planFiles(s, r.Consent)
	if r.DryRun {
		return s, nil
	}
	var failed error
	if !s.Reused {
		if err := f.recordName(r.Task, name); err != nil {
			return nil, err
		}
		failed = f.checkOut(s) // a hook that fails leaves the checkout standing
		if s.GitDir = linkedTrees(f.repo.CommonDir)[s.Path]; s.GitDir == "" {
			return nil, workflow.Unavailable.Errorf("the worktree was not made: %w", failed)
		}
	}
	if err := s.explain(cmp.Or(failed, f.placeAll(s))); err != nil || r.Task == nil {
		return s, err
	}
	return s, f.start(s, r)
}

// planTree decides between the tree that a task has and a new one.
func (f *Farm) planTree(s *Setup, r Request) error {
	trees, err := f.trees()
	if err := cmp.Or(f.checkName(s.Name), err); err != nil {
		return err
	}
	own, err := f.ownTree(trees, s, r)
	switch {
	case err != nil:
		return err
	case own == nil:
	case !own.Missing:
		s.Tree, s.Reused, s.BranchPlan = *own, true, ExistingBranch
		return nil
	case own.Branch != "" && !own.Locked && !exists(own.Path): // its registration holds nothing more
		s.stale = new(*own)
		trees = slices.DeleteFunc(trees, func(t Tree) bool { return t == *s.stale })
	}
	if err := s.checkFree(trees); err != nil {
		return err
	}
	return f.planBranch(s, r)
}

func (f *Farm) checkName(name string) error {
	if filepath.IsLocal(name) && !strings.HasPrefix(name, "-") && name != "HEAD" && name != "@" {
		if _, err := f.git().Run("check-ref-format", "refs/heads/"+name); err == nil {
			return nil
		}
	}
	return workflow.Invalid.Errorf("%.80q cannot name both a branch and a directory", name).WithHint("use letters, digits, '-', '_' and '/'")
}

func (s *Setup) checkFree(trees []Tree) error {
	if find(trees, func(t Tree) bool { return t.Path == s.Path }) != nil {
		return workflow.Conflict.Errorf("the worktree %s already exists, at %s", s.Name, s.Path).WithHint("%s", cleanupCommand(s.Name))
	}
	if t := find(trees, func(t Tree) bool { return t.Branch == s.Branch }); t != nil {
		return workflow.Conflict.Errorf("the branch %s is checked out at %s", s.Branch, t.Path).WithHint("choose another name")
	}
	if files, err := os.ReadDir(s.Path); len(files) > 0 || err != nil && !os.IsNotExist(err) {
		return workflow.Conflict.Errorf("%s is in the way, and is not a worktree of this clone", s.Path).WithHint("move it, or choose another name")
	}
	return nil
}

func (f *Farm) planBranch(s *Setup, r Request) (err error) {
	var gate Gate
	var found string
	caller := land.Open(f.repo)
	if s.Head = caller.CommitNamed("refs/heads/" + s.Branch); s.Head != "" {
		s.BranchPlan, found = ExistingBranch, fmt.Sprintf("the branch %s already exists", s.Branch)
		if r.Task != nil && f.recordedName(r.Task) == s.Name {
			return nil
		}
		gate = r.Consent.gate(UseExisting, found+"; use it?")
	} else if s.Head = caller.CommitNamed("refs/remotes/origin/" + s.Branch); s.Head != "" {
		s.BranchPlan, found = TrackedBranch, fmt.Sprintf("the branch %s exists on origin", s.Branch)
		gate = r.Consent.gate(Track, found+"; track it?")
	} else {
		s.BranchPlan = NewBranch
		s.Head, err = caller.Ground()
		return err
	}
	s.Gates = append(s.Gates, gate)
	if gate.Granted || r.DryRun {
		return nil
	}
	again := shellquote.Join("stint", "worktree", "setup", s.Name, gate.Flag)
	if r.Task != nil {
		again += fmt.Sprint(" --task ", r.Task.ID)
	}
	return workflow.Invalid.Errorf("%s; give %s to check it out, or choose another name", found, gate.Flag).WithHint("%s", again)
}

// planFiles lists the placements, and holds back the secrets unless it has consent.
func (f *Farm) planFiles(s *Setup, consent Consent) {
	s.Entries = f.placements()
	var secrets []*Placement
	var names []string
	for i := range s.Entries {
		switch p := &s.Entries[i]; {
		case p.Outcome != Planned:
		case !slices.ContainsFunc(p.files, func(name string) bool { return !exists(filepath.Join(s.Path, name)) }):
			p.Outcome = Present
		case p.Secret:
			secrets, names = append(secrets, p), append(names, p.Path)
		}
	}
	if secrets == nil {
		return
	}
	gate := consent.gate(CopySecrets, fmt.Sprintf("place the secrets %s in the worktree?", workflow.List(names)))
	s.Gates = append(s.Gates, gate)
	if !gate.Granted {
		for _, p := range secrets {
			p.Outcome, p.Reason = Skipped, "a secret needs "+CopySecrets
		}
	}
}

func (f *Farm) checkOut(s *Setup) error {
	if s.stale != nil {
		if err := f.remove(*s.stale); err != nil {
			return err
		}
	}
	args := []string{"worktree", "add", "--quiet"}
	switch s.BranchPlan {
	case NewBranch:
		args = append(args, "--no-track", "-b", s.Branch, s.Path, s.Head)
	case TrackedBranch:
		args = append(args, "--track", "-b", s.Branch, s.Path, "refs/remotes/origin/"+s.Branch)
	case ExistingBranch:
		args = append(args, s.Path, s.Branch)
	}
	_, err := f.git().Run(args...)
	return err
}

// placeAll tries every placement, and writes the receipt even if some fail.
func (f *Farm) placeAll(s *Setup) error {
	tree, err := os.OpenRoot(s.Path)
	if err != nil {
		return err
	}
	defer tree.Close()
	r := cmp.Or(readReceipt(s.GitDir), &receipt{Version: receiptVersion})
	r.Files = slices.DeleteFunc(r.Files, func(f placedFile) bool { return !exists(filepath.Join(s.Path, f.Path)) })
	for i := range s.Entries {
		p := &s.Entries[i]
		if p.Outcome == Planned {
			f.place(p, tree, r)
		}
		if p.Outcome == Failed && err == nil {
			err = fmt.Errorf("cannot place %s: %s", p.Path, p.Reason)
		}
	}
	if len(r.Files) > 0 { // a hand-off must not take them, even if git does not ignore them
		err = cmp.Or(err, f.workspace(s.Tree).Exclude(slices.Collect(maps.Keys(r.paths()))...))
	}
	return cmp.Or(r.write(s.GitDir), err)
}

// explain turns what stopped a setup half way into an error with the way out.
func (s *Setup) explain(err error) error {
	if err == nil {
		return nil
	}
	hint := cleanupCommand(s.Name)
	if readReceipt(s.GitDir) == nil {
		hint += " " + Force
	}
	return workflow.Invalid.Errorf("the worktree %s is only partly set up: %w", s.Name, err).WithHint("%s", hint).WithData(s)
}

func cleanupCommand(name string) string { return shellquote.Join("stint", "worktree", "cleanup", name) }
