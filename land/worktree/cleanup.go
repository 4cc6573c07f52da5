package worktree

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A Sweep asks for worktrees to be cleaned up.
type Sweep struct {
	// Name is the one to clean up. Empty stands for every managed one.
	Name string
	// FilesOnly takes back what setup placed, and leaves the checkout.
	FilesOnly bool
	Consent   Consent
	DryRun    bool
	Now       time.Time
}

// A Cleanup reports what was done to one worktree, or in a dry run what would be.
type Cleanup struct {
	Tree
	// Removed is set if the checkout went.
	Removed      bool `json:"removed"`
	FilesRemoved int  `json:"files_removed"`
	// Diverged lists the placed files that were edited since.
	Diverged []string `json:"diverged"`
	// Reason says why the checkout stays, if that is not plain.
	Reason string `json:"reason,omitempty"`
	// BranchDeleted is set if its task's branch went too, as it does once its work is in a kept commit.
	BranchDeleted bool `json:"branch_deleted,omitempty"`
	// DeleteBranch is the command that deletes a branch that stays.
	DeleteBranch string `json:"delete_branch,omitempty"`

	intact, diverged []placedFile
	leaving          taskBranch
}

// Cleanup removes worktrees, or with FilesOnly just the files that setup placed in them. If any of them lacks
// the consent that it needs, nothing changes.
func (mgr *Manager) Cleanup(s Sweep) ([]*Cleanup, error) {
	unlock, err := mgr.lock(s.DryRun)
	if err != nil {
		return nil, err
	}
	defer unlock()
	trees, err := mgr.choose(s.Name)
	if err != nil {
		return nil, err
	}
	cleanups := make([]*Cleanup, len(trees))
	var refusals []string
	for i, t := range trees {
		if t.Locked && !s.FilesOnly {
			return nil, record.Invalid.Errorf("the worktree %s is locked", t.Name).
				WithHint("%s", shellquote.Join("git", "worktree", "unlock", t.Path))
		}
		cleanups[i] = mgr.planCleanup(t, s)
		if !cleanups[i].Removed && !s.FilesOnly {
			refusals = append(refusals, cleanups[i].Reason)
		}
	}
	if s.DryRun {
		return cleanups, nil
	}
	if refusals != nil {
		return nil, s.refuse(refusals)
	}
	for i, c := range cleanups {
		if err := mgr.applyCleanup(c, s.Now); err != nil {
			return nil, record.Unavailable.Errorf("cannot clean up %s: %w", c.Name, err).WithData(cleanups[:i])
		}
	}
	if s.Name == "" && !s.FilesOnly {
		return cleanups, record.Unavailable.Wrap(mgr.removeLandingTrees())
	}
	return cleanups, nil
}

func (s Sweep) refuse(reasons []string) error {
	again := cleanupCommand(s.Name)
	if s.Name == "" {
		again = cleanupCommand("--all")
	}
	return record.Invalid.Errorf("%s; nothing was removed, and %s gives consent", strings.Join(reasons, "; "), Force).
		WithHint("%s %s", again, Force)
}

func (mgr *Manager) choose(name string) ([]Tree, error) {
	trees, err := mgr.trees()
	if err != nil || name == "" {
		return slices.DeleteFunc(trees, func(t Tree) bool { return t.Name == "" }), err
	}
	t := find(trees, func(t Tree) bool {
		return t.Name != "" && (t.Name == strings.TrimSuffix(name, "/") || t.Path == name)
	})
	if t != nil {
		return []Tree{*t}, nil
	}
	t = find(trees, func(t Tree) bool { return t.Branch == name || t.Path == name || filepath.Base(t.Path) == name })
	if t != nil && t.Name == "" {
		return nil, record.Invalid.Errorf("the worktree at %s is outside the farm %s, so stint leaves it alone",
			t.Path, mgr.Dir)
	}
	return nil, record.NotFound.Errorf("the farm %s has no worktree %q", mgr.Dir, name).
		WithRemedy(remedy.ListWorktrees())
}

func (mgr *Manager) planCleanup(t Tree, s Sweep) *Cleanup {
	c := &Cleanup{Tree: t}
	r := readReceipt(t.GitDir)
	if tree, err := os.OpenRoot(t.Path); err == nil {
		defer tree.Close()
		if r != nil {
			c.intact, c.diverged = r.audit(tree)
		}
	}
	c.FilesRemoved = len(c.intact)
	for _, file := range c.diverged {
		c.Diverged = append(c.Diverged, file.Path)
	}
	if s.FilesOnly {
		if r == nil {
			c.Reason = "it has no readable receipt, so nothing says which files setup placed"
		}
		return c
	}
	if risks := mgr.risks(c); risks != nil {
		reason := fmt.Sprintf("the worktree %s has %s", t.Name, strings.Join(risks, " and "))
		if !s.Consent.gate(Force, reason+"; remove it all the same?").Granted {
			return &Cleanup{Tree: t, Diverged: c.Diverged, Reason: reason}
		}
	}
	c.Removed = true
	c.leaving = mgr.deletableBranch(t)
	c.BranchDeleted = c.leaving.Leaving != ""
	if t.Branch != "" && t.Branch != c.leaving.Name {
		c.DeleteBranch = shellquote.Join("git", "branch", "-d", t.Branch)
	}
	return c
}

// risks lists what removing a checkout could lose.
func (mgr *Manager) risks(c *Cleanup) (risks []string) {
	add := func(applies bool, risk string) {
		if applies {
			risks = append(risks, risk)
		}
	}
	add(readReceipt(c.GitDir) == nil, "no readable receipt")
	unreadable := c.Missing && exists(c.Path)
	if !c.Missing {
		unsaved, err := mgr.unsaved(c.Tree)
		risks = append(risks, unsaved...)
		unreadable = err != nil
	}
	add(unreadable, "files that git cannot account for")
	add(c.Diverged != nil, "edited copies ("+record.List(c.Diverged)+")")
	add(c.Branch == "" && !mgr.reachable(c.Head), "commits on no branch")
	add(mgr.holdsTrees(c.Path), "another worktree inside it")
	add(c.Missing && exists(filepath.Join(c.GitDir, "modules")), "submodule repositories of its own")
	return risks
}

// holdsTrees finds nested worktrees, which git status hides if they are ignored.
func (mgr *Manager) holdsTrees(dir string) bool {
	for path := range linkedTrees(mgr.repo.CommonDir) {
		if _, inside := within(dir, path); inside && path != dir && exists(path) {
			return true
		}
	}
	return false
}

func (mgr *Manager) reachable(commit string) bool {
	ref, _ := mgr.repo.Git().Run("for-each-ref", "--count=1", "--contains", commit)
	return ref != ""
}

func (mgr *Manager) applyCleanup(c *Cleanup, now time.Time) error {
	if !c.Removed {
		return c.removePlacedFiles()
	}
	if c.BranchDeleted {
		return mgr.removeWithBranch(c.Tree, c.leaving, now)
	}
	return mgr.remove(c.Tree)
}

func (mgr *Manager) remove(t Tree) error {
	relink(&t) // or git would refuse
	if _, err := mgr.repo.Git().Run("worktree", "remove", "--force", t.Path); err != nil {
		return err
	}
	// A name may have slashes.
	for dir := filepath.Dir(t.Name); dir != "." && os.Remove(filepath.Join(mgr.Dir, dir)) == nil; {
		dir = filepath.Dir(dir)
	}
	return nil
}

// removePlacedFiles removes the placed files that are intact, and leaves the others in the receipt.
func (c *Cleanup) removePlacedFiles() error {
	if c.intact == nil {
		return nil
	}
	tree, err := os.OpenRoot(c.Path)
	if err != nil {
		return err
	}
	defer tree.Close()
	for _, file := range c.intact {
		if err := removeWithParents(tree, file.Path); err != nil {
			return err
		}
	}
	return (&receipt{Version: receiptVersion, Files: c.diverged}).write(c.GitDir)
}
