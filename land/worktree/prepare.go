package worktree

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/shell"
	"github.com/stint/stint/workflow/record"
)

// Prepared says what a tree was given beyond its checkout and its placed files.
type Prepared struct {
	// MissingSubmodules lists those that the clone does not have at the commit that the tree needs.
	MissingSubmodules []string `json:"missing_submodules,omitempty"`
	// Run is that of the policy's setup command, if it ran.
	Run *record.Run `json:"setup,omitempty"`
	// Made lists the files that it made and git does not ignore. No change takes them until they are edited.
	Made []string `json:"made,omitempty"`
}

// addTree adds a setup's worktree, with no files. The caller holds the lock.
func (mgr *Manager) addTree(s *Setup) error {
	if s.stale != nil {
		if err := mgr.remove(*s.stale); err != nil {
			return record.Unavailable.Wrap(err)
		}
	}
	args := []string{"worktree", "add", "--quiet", "--no-checkout"}
	switch s.BranchPlan {
	case NewBranch:
		args = append(args, "--no-track", "-b", s.Branch, s.Path, s.Head)
	case TrackedBranch:
		args = append(args, "--track", "-b", s.Branch, s.Path, "refs/remotes/origin/"+s.Branch)
	case ExistingBranch:
		args = append(args, s.Path, s.Branch)
	}
	err := mgr.add(&s.Tree, args...)
	if err == nil {
		return nil
	}
	if s.GitDir != "" {
		mgr.takeDown(s)
	}
	return errNotMade(err)
}

// fill checks out the files of a tree that has none yet.
func (mgr *Manager) fill(t Tree) error {
	_, err := mgr.checkoutOf(t).Runner().Run("reset", "--hard", "--quiet", "--no-recurse-submodules")
	return err
}

// filled reports whether a tree has had its files, which git ends by writing the index.
func filled(t Tree) bool { return exists(filepath.Join(t.GitDir, "index")) }

func errNotMade(cause error) error {
	return record.Unavailable.Errorf("the worktree was not made: %w", cause).
		WithHint("see that git worktree add works in this clone, or set farm_dir in %s to a directory that can be written",
			PolicyFile)
}

// removeNewTree removes a tree if it is new. The caller has an earlier error to report.
func (mgr *Manager) removeNewTree(s *Setup) {
	if !s.Reused {
		_ = mgr.locked(func() error {
			mgr.takeDown(s)
			return nil
		})
	}
}

// takeDown removes a new tree, and its branch if that is new too. The caller holds the lock.
func (mgr *Manager) takeDown(s *Setup) {
	if mgr.remove(s.Tree) == nil && s.BranchPlan != ExistingBranch {
		_, _ = mgr.repo.Git().Run("branch", "--quiet", "-D", "--", s.Branch)
	}
}

// add registers a worktree that has no files yet, and lets its filters find their state.
func (mgr *Manager) add(t *Tree, args ...string) error {
	if _, err := mgr.git().Run(args...); err != nil {
		return err
	}
	t.GitDir = linkedTrees(mgr.repo.CommonDir)[resolve(t.Path)]
	if t.GitDir == "" {
		return fmt.Errorf("git does not know %s", t.Path)
	}
	return mgr.linkFilterState(t.GitDir)
}

// linkFilterState is for filters such as git-crypt, which keep their keys in a
// directory of their own name in the git directory, and look for it in the worktree's.
func (mgr *Manager) linkFilterState(gitDir string) error {
	// It fails if there is none.
	keys, _ := mgr.git().Run("config", "-z", "--name-only", "--get-regexp", `^filter\..*\.smudge$`)
	for _, key := range checkout.Fields(keys) {
		name := strings.TrimSuffix(strings.TrimPrefix(key, "filter."), ".smudge")
		state := filepath.Join(mgr.repo.CommonDir, name)
		link := filepath.Join(gitDir, name)
		// git-lfs finds its own by itself, and git's directories are not a filter's.
		info, err := os.Stat(state)
		if err != nil || !info.IsDir() || name == "lfs" || filepath.Base(name) != name || exists(link) {
			continue
		}
		if err := os.Symlink(filepath.Join("..", "..", name), link); err != nil {
			return err
		}
	}
	return nil
}

// runCheckoutHook does what git worktree add would have, had it checked the files out.
func (mgr *Manager) runCheckoutHook(s *Setup) error {
	hooks, err := mgr.git().Run("rev-parse", "--path-format=absolute", "--git-path", "hooks")
	if err != nil {
		return err
	}
	_, err = mgr.checkoutOf(s.Tree).Runner().Run("-c", "core.hooksPath="+hooks,
		"hook", "run", "--ignore-missing", "post-checkout", "--", strings.Repeat("0", len(s.Head)), s.Head, "1")
	return err
}

// runSetup runs the policy's setup command, unless it has passed in the tree on the same base.
func (mgr *Manager) runSetup(
	ctx context.Context, s *checkout.Session, runner shell.Runner, base string, prepared *Prepared,
) error {
	r := cmp.Or(readReceipt(s.Repo.GitDir), &receipt{Version: receiptVersion})
	check := record.AdHoc(mgr.policy.Setup, record.FromSetup)
	stamp := check.Hash() + " " + s.TreeOf(base)
	if mgr.policy.Setup == "" || r.Prepared == stamp || s.Err() != nil {
		return s.Err()
	}
	everything := func(string) bool { return true }
	before := s.Capture(everything)
	provided := s.Provided()
	placed := s.ReadMemo().Exclude
	untracked := slices.Concat(before.LeftOut, mgr.policy.ignoredSecrets(s))
	others := record.NewPaths(slices.DeleteFunc(untracked, func(file string) bool {
		return provided(file) && !placed.Cover(file)
	})...)
	results, err := runner.Run(ctx, shell.Location{Root: s.Root(), Tree: before.Tree}, []record.Check{check})
	if err != nil {
		return err
	}
	prepared.Run = results[0].Run
	prepared.Made = slices.DeleteFunc(s.Capture(everything).LeftOut, others.Cover)
	madeSecrets := slices.DeleteFunc(mgr.policy.ignoredSecrets(s), others.Cover)
	made := map[string]string{}
	for _, file := range slices.Concat(prepared.Made, madeSecrets) {
		made[file] = s.DigestOf(file)
	}
	if _, err := s.UpdateMemo(func(m *checkout.Memo) { m.Made = made }); err != nil {
		return err
	}
	if !prepared.Run.Passed() {
		return fmt.Errorf("the setup command %q failed (%s): %s",
			prepared.Run.Command, prepared.Run.Outcome(), strings.TrimSpace(prepared.Run.Tail(400).Output))
	}
	r.Prepared = stamp
	return r.write(s.Repo.GitDir)
}
