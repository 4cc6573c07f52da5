package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/shell"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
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
	// Name is both the directory under [Manager.Dir] and the branch. A task needs none.
	Name string
	// From is the trunk, and the commit of it that a new branch starts at.
	From checkout.Anchor
	// Task, if set, is the one to work on. Start then gives its tree its base and its
	// work; was is the base of the task's branch, if that is from an earlier tree.
	Task    *record.Task
	Start   func(tree *checkout.Checkout, was checkout.Anchor) (Started, error)
	Runner  shell.Runner
	Consent Consent
	DryRun  bool
}

// Started says what a task's tree was given.
type Started struct {
	// Inherits lists the tasks whose unlanded work the tree has, and Elsewhere
	// those whose work it lacks because that is in another clone, or has landed there.
	Inherits  []record.TaskID `json:"inherits"`
	Elsewhere []record.TaskID `json:"elsewhere,omitempty"`
	// Restored is set if the task's last change was put back.
	Restored bool `json:"restored,omitempty"`
	// Conflicts lists the files in which the task's work met newer work, and that now hold
	// conflict markers or are unmerged.
	Conflicts []string `json:"conflicts,omitempty"`

	// Before and Files are the tree's files as they were and as they are, which say where its submodules belong.
	Before string `json:"-"`
	Files  string `json:"-"`
}

// A Setup reports what was done for a [Request], or in a dry run what would be.
type Setup struct {
	Tree
	Farm       string     `json:"farm"`
	BranchPlan BranchPlan `json:"branch_plan"`
	// Reused is set if the task already had the tree.
	Reused bool `json:"reused,omitempty"`
	*Started
	Entries []Placement `json:"entries"`
	Gates   []Gate      `json:"gates"`
	Prepared

	// stale is the task's earlier tree, whose directory is gone.
	stale *Tree
}

// Setup makes a worktree. For a task that has one, it brings that up to date.
// An error that leaves the tree half made has the [Setup] as its data.
func (mgr *Manager) Setup(ctx context.Context, r Request) (*Setup, error) {
	s, err := mgr.create(r)
	if err != nil || r.DryRun {
		return s, err
	}
	// Other trees need not wait for this part.
	session := mgr.checkoutOf(s.Tree).Begin()
	defer session.End(new(error))
	_, s.Head = session.Head()
	before, files, base := "", s.Head, s.Head
	if s.Started != nil {
		before = s.Before
		files = s.Files
		base = session.ReadMemo().Base
	}
	s.MissingSubmodules = session.UpdateSubmodules(mgr.policy.source, before, files)
	return s, s.explain(mgr.runSetup(ctx, session, r.Runner, base, &s.Prepared))
}

// create adds the worktree, places its files and gives it its task's work.
func (mgr *Manager) create(r Request) (*Setup, error) {
	s, branch, unlock, err := mgr.register(r)
	if err != nil || r.DryRun {
		return s, err
	}
	defer unlock()
	var hookFailure error
	if !s.Reused || s.Task == 0 && !filled(s.Tree) { // an earlier setup may have been killed
		if err := mgr.fill(s.Tree); err != nil {
			mgr.removeNewTree(s)
			return nil, errNotMade(err)
		}
		hookFailure = mgr.runCheckoutHook(s)
	}
	// The files are placed even if the hook failed, so that the tree has a receipt.
	err = mgr.placeAll(s.Tree, s.Entries)
	if hookFailure != nil {
		return s, s.explain(hookFailure)
	}
	if err != nil {
		return s, s.explain(err)
	}
	if r.Task != nil {
		return s, mgr.start(s, r, branch)
	}
	if s.BranchPlan == NewBranch {
		_, err = mgr.checkoutOf(s.Tree).UpdateMemo(func(m *checkout.Memo) { m.Anchor = r.From })
	}
	return s, err
}

// register decides on a tree and makes it known to git, with no files yet. Only this part of a setup keeps
// those of other trees waiting. Unless it is a dry run, it returns with the tree's own lock.
func (mgr *Manager) register(r Request) (s *Setup, branch taskBranch, unlock func(), err error) {
	err = mgr.lockedUnless(r.DryRun, func() error {
		if s, err = mgr.planTree(r); err != nil {
			return err
		}
		mgr.planFiles(s, r.Consent)
		if r.DryRun {
			return nil
		}
		if r.Task != nil {
			branch = mgr.branchOf(r.Task)
			if !s.Reused && (s.BranchPlan == NewBranch || !branch.is(s.Name)) {
				branch = taskBranch{Name: s.Name, Borrowed: s.BranchPlan != NewBranch}
				if err := mgr.recordBranch(r.Task, branch); err != nil {
					return err
				}
			}
		}
		if s.Reused {
			return nil
		}
		return mgr.addTree(s)
	})
	if err != nil {
		return nil, branch, nil, err
	}
	if !r.DryRun {
		unlock, err = disk.Dir{Path: s.GitDir}.Lock(setupLock)
	}
	return s, branch, unlock, record.Unavailable.Wrap(err)
}

// setupLock is in a tree's git directory.
const setupLock = "stint-setup.lock"

// planTree decides between the tree that a task has and a new one.
func (mgr *Manager) planTree(r Request) (*Setup, error) {
	trees, err := mgr.trees()
	if err != nil {
		return nil, err
	}
	name := mgr.nameFor(r, trees)
	if r.Task == nil || name != defaultName(r.Task) {
		if err := mgr.checkName(name); err != nil {
			return nil, err
		}
	}
	s := &Setup{Tree: Tree{Name: name, Path: filepath.Join(mgr.Dir, name), Branch: name}, Farm: mgr.Dir}
	own, err := mgr.ownTree(trees, s, r)
	switch {
	case err != nil:
		return nil, err
	case own == nil:
	case !own.Missing || !r.DryRun && relink(own):
		s.Tree = *own
		s.Reused = true
		s.BranchPlan = ExistingBranch
		return s, nil
	case own.Branch != "" && !own.Locked && !exists(own.Path): // its registration holds nothing more
		s.stale = new(*own)
		trees = slices.DeleteFunc(trees, func(t Tree) bool { return t == *s.stale })
	}
	if err := s.checkFree(trees); err != nil {
		return nil, err
	}
	return s, mgr.planBranch(s, r)
}

func (mgr *Manager) checkName(name string) error {
	if filepath.IsLocal(name) && !strings.HasPrefix(name, "-") && name != "HEAD" && name != "@" {
		if _, err := mgr.git().Run("check-ref-format", "refs/heads/"+name); err == nil {
			return nil
		}
	}
	return record.Invalid.Errorf("%.80q cannot name both a branch and a directory", name).
		WithHint("use letters, digits, '-', '_' and '/'")
}

func (s *Setup) checkFree(trees []Tree) error {
	if find(trees, func(t Tree) bool { return t.Path == s.Path }) != nil {
		return record.Conflict.Errorf("the worktree %s already exists, at %s", s.Name, s.Path).
			WithHint("%s", cleanupCommand(s.Name))
	}
	if t := find(trees, func(t Tree) bool { return t.Branch == s.Branch }); t != nil {
		return record.Conflict.Errorf("the branch %s is checked out at %s", s.Branch, t.Path).
			WithHint("choose another name")
	}
	if files, err := os.ReadDir(s.Path); len(files) > 0 || err != nil && !os.IsNotExist(err) {
		return record.Conflict.Errorf("%s is in the way, and is not a worktree of this clone", s.Path).
			WithHint("move it, or choose another name")
	}
	return nil
}

func (mgr *Manager) planBranch(s *Setup, r Request) (err error) {
	var gate Gate
	var found string
	caller := checkout.Open(mgr.repo).Begin()
	defer caller.End(&err)
	if err := caller.CheckBranchSpelling(s.Branch); err != nil {
		return err
	}
	s.Head = caller.Branch("refs/heads/" + s.Branch)
	if s.Head != "" {
		s.BranchPlan = ExistingBranch
		found = fmt.Sprintf("the branch %s already exists", s.Branch)
		if r.Task != nil && mgr.branchOf(r.Task).is(s.Name) {
			return nil
		}
		gate = r.Consent.gate(UseExisting, found+"; use it?")
	} else if s.Head = caller.Branch("refs/remotes/origin/" + s.Branch); s.Head != "" {
		s.BranchPlan = TrackedBranch
		found = fmt.Sprintf("the branch %s exists on origin", s.Branch)
		gate = r.Consent.gate(Track, found+"; track it?")
	} else {
		s.BranchPlan = NewBranch
		s.Head = r.From.Start
		if s.Head == "" {
			return record.Invalid.Errorf("the repository has no commit for a worktree to start from").
				WithHint("git commit")
		}
		return nil
	}
	s.Gates = append(s.Gates, gate)
	if gate.Granted || r.DryRun {
		return nil
	}
	again := shellquote.Join("stint", "worktree", "setup", s.Name, gate.Flag)
	if r.Task != nil {
		again += fmt.Sprint(" --task ", r.Task.ID)
	}
	return record.Invalid.Errorf("%s; give %s to check it out, or choose another name", found, gate.Flag).
		WithHint("%s", again)
}

// planFiles lists the placements, and holds back the secrets unless it has consent.
func (mgr *Manager) planFiles(s *Setup, consent Consent) {
	s.Entries = mgr.placements()
	var secrets []*Placement
	var names []string
	for i := range s.Entries {
		switch p := &s.Entries[i]; {
		case p.Outcome != Planned:
		case !slices.ContainsFunc(p.files, func(name string) bool { return !exists(filepath.Join(s.Path, name)) }):
			p.Outcome = Present
		case p.Secret:
			secrets = append(secrets, p)
			names = append(names, p.Path)
		}
	}
	if secrets == nil {
		return
	}
	gate := consent.gate(CopySecrets, fmt.Sprintf("place the secrets %s in the worktree?", record.List(names)))
	s.Gates = append(s.Gates, gate)
	if !gate.Granted {
		for _, p := range secrets {
			p.Outcome = Skipped
			p.Reason = "a secret needs " + CopySecrets
		}
	}
}

// explain turns what stopped a setup half way into an error with the way out.
func (s *Setup) explain(err error) error {
	if err == nil {
		return nil
	}
	hint := cleanupCommand(s.Name)
	if s.Task != 0 {
		hint = fmt.Sprintf("mend the cause, and run %s again", remedy.SetUpWorktree(s.Task))
	}
	if readReceipt(s.GitDir) == nil {
		hint += " " + Force
	}
	return record.Invalid.Errorf("the worktree %s is only partly set up: %w", s.Name, err).
		WithHint("%s", hint).WithData(s)
}

func cleanupCommand(name string) string { return shellquote.Join("stint", "worktree", "cleanup", name) }
