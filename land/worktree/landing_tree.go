package worktree

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/shell"
	"github.com/stint/stint/workflow/record"
)

// These start the names of stint's own trees. No branch, and so no other tree, can start with a dot.
const (
	landingPrefix = ".landing-"
	scratchPrefix = ".scratch-"
)

// A LandingTree is a worktree of stint's own, in which code that no checkout has is tested and its
// hooks are run. It is kept between uses, and with it whatever git ignores, such as installed packages.
type LandingTree struct {
	*checkout.Checkout
	Prepared
	// Release lets the next caller have it.
	Release func()
	Commit  string
}

func (mgr *Manager) isLandingTree(path string) bool {
	name := filepath.Base(path)
	return filepath.Dir(path) == mgr.Dir && (strings.HasPrefix(name, landingPrefix) || strings.HasPrefix(name, scratchPrefix))
}

// LandingTree returns a tree that nobody else is using, with exactly the files of a commit,
// prepared like a task's but for the secrets.
func (mgr *Manager) LandingTree(ctx context.Context, runner shell.Runner, commit string) (*LandingTree, error) {
	return mgr.ownTreeAt(ctx, runner, landingPrefix, commit)
}

func (mgr *Manager) ownTreeAt(ctx context.Context, runner shell.Runner, prefix, commit string) (*LandingTree, error) {
	for number := 1; ; number++ {
		name := fmt.Sprint(prefix, number)
		unlock, err := mgr.tryLandingTree(name)
		if errors.Is(err, disk.ErrLocked) {
			continue
		}
		if err != nil {
			return nil, record.Unavailable.Wrap(err)
		}
		l := &LandingTree{Release: unlock, Commit: commit}
		if err := mgr.prepareLandingTree(ctx, runner, l, Tree{Name: name, Path: filepath.Join(mgr.Dir, name)}); err != nil {
			unlock()
			return nil, err
		}
		return l, nil
	}
}

func (mgr *Manager) tryLandingTree(name string) (unlock func(), err error) {
	return mgr.repo.LocalDir().TryLock(strings.TrimPrefix(name, ".") + ".lock")
}

func (mgr *Manager) prepareLandingTree(ctx context.Context, runner shell.Runner, l *LandingTree, t Tree) (err error) {
	t.GitDir = linkedTrees(mgr.repo.CommonDir)[t.Path]
	reused := t.GitDir != "" && exists(filepath.Join(t.Path, ".git"))
	if reused {
		_ = os.Remove(filepath.Join(t.GitDir, "index.lock")) // the tree is ours alone, so a kill left that
	} else if err := mgr.addLandingTree(&t, l.Commit); err != nil {
		return errNotMade(err)
	}
	l.Checkout = mgr.checkoutOf(t)
	s := l.Begin()
	defer s.End(&err)
	_, before := s.Head()
	if reused {
		err = mgr.emptyLandingTree(s, l)
	} else {
		err = l.Reset()
	}
	if err != nil {
		return err
	}
	l.MissingSubmodules = s.UpdateSubmodules(mgr.policy.source, before, l.Commit)
	placements := slices.DeleteFunc(mgr.placements(), func(p Placement) bool { return p.Secret })
	if err := mgr.placeAll(t, placements); err != nil {
		return record.Invalid.Wrap(err)
	}
	if err := mgr.runSetup(ctx, s, runner, l.Commit, &l.Prepared); err != nil {
		return record.Invalid.Errorf("the landing tree %s is not set up: %w", t.Path, err).
			WithHint("mend the code, or setup in %s", PolicyFile).WithData(l.Prepared)
	}
	if l.Run != nil { // which may have changed a tracked file, such as a lock file
		return l.Reset()
	}
	return nil
}

// addLandingTree makes the tree, with no files, in place of whatever is left of an earlier one.
func (mgr *Manager) addLandingTree(t *Tree, commit string) error {
	return mgr.locked(func() error {
		if err := os.RemoveAll(t.Path); err != nil {
			return err
		}
		return mgr.add(t, "-c", "core.sparseCheckout=false", "worktree", "add", "--quiet", "--force",
			"--force", "--no-checkout", "--detach", t.Path, commit)
	})
}

// emptyLandingTree takes out what the last use left, but for what git ignores, and checks the commit out.
func (mgr *Manager) emptyLandingTree(s *checkout.Session, l *LandingTree) error {
	if r := readReceipt(s.Repo.GitDir); r != nil {
		for _, placed := range r.Files { // the clone's may have changed since
			_ = os.Remove(s.PathOf(placed.Path))
		}
		if len(s.ReadMemo().Made) > 0 {
			r.Prepared = "" // what the setup command made is about to go
			s.Fail(r.write(s.Repo.GitDir))
		}
	}
	_, err := s.UpdateMemo(func(m *checkout.Memo) {
		m.Exclude = nil
		m.Made = nil
	})
	if err != nil {
		return err
	}
	if err := l.Reset(); err != nil {
		return err
	}
	s.Git("clean", "-ffdq")
	return s.Err()
}

// Reset detaches HEAD at the tree's commit, and puts the tracked files back as that has them.
func (l *LandingTree) Reset() (err error) {
	s := l.Begin()
	defer s.End(&err)
	if branch, head := s.Head(); branch != "" || head != l.Commit {
		s.Git("update-ref", "--no-deref", "HEAD", l.Commit)
	}
	s.Git("-c", "core.sparseCheckout=false", "reset", "--hard", "--quiet", "--no-recurse-submodules")
	return nil
}

// removeLandingTrees removes those that are not in use.
func (mgr *Manager) removeLandingTrees() error {
	for path, gitDir := range linkedTrees(mgr.repo.CommonDir) {
		if !mgr.isLandingTree(path) {
			continue
		}
		unlock, err := mgr.tryLandingTree(filepath.Base(path))
		if err != nil {
			continue
		}
		err = discard(path, gitDir)
		unlock()
		if err != nil {
			return err
		}
	}
	return nil
}

// CheckedOutAt returns the path of a worktree that has a branch checked out, or "".
func (mgr *Manager) CheckedOutAt(branch string) (path string, err error) {
	err = mgr.locked(func() error {
		trees, err := mgr.trees()
		if t := find(trees, func(t Tree) bool { return t.Branch == branch }); t != nil {
			path = t.Path
		}
		return err
	})
	return path, err
}
