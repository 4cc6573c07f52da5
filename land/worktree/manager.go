// Package worktree manages git worktrees in a directory beside a clone: those of
// tasks, plain named ones, and the landing trees in which stint tests code.
//
// Setting one up checks out a branch, places the local files that git does not
// track, lists them in a receipt in the worktree's git directory, and runs the
// policy's setup command. Cleaning up uses the receipt to tell those files from
// the user's work. Nothing here changes a record or uses the network.
package worktree

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/internal/lib/git"
	"github.com/stint/stint/workflow/record"
)

// A Manager sets up, lists and cleans up one clone's managed worktrees, which are all under Dir.
type Manager struct {
	Dir string

	repo   *gitstore.Repo
	policy Policy
	tasks  Lookup
}

// A Lookup returns the task with a uid, which last had an id, or nil if there is none.
type Lookup func(id record.TaskID, uid string) (*record.Task, error)

// Open returns a clone's manager, whose directory is the same from any of its worktrees. It creates nothing.
func Open(repo *gitstore.Repo, policy Policy, tasks Lookup) (*Manager, error) {
	mgr := &Manager{repo: repo, policy: policy, tasks: tasks}
	clone := cmp.Or(mainTree(repo), repo.CommonDir)
	switch dir := filepath.FromSlash(mgr.policy.Dir); {
	case dir == "":
		mgr.Dir = filepath.Join(filepath.Dir(outermost(clone, repo)), ".stint-worktrees",
			strings.TrimSuffix(filepath.Base(clone), ".git"))
	case filepath.IsAbs(dir):
		mgr.Dir = dir
	default:
		mgr.Dir = filepath.Join(clone, dir)
	}
	mgr.Dir = resolve(mgr.Dir)
	return mgr, mgr.checkDir(clone)
}

// mainTree returns the clone's own work tree, or "" if it is bare.
func mainTree(repo *gitstore.Repo) string {
	dir := repo.CommonDir
	if filepath.Base(dir) == ".git" {
		dir = filepath.Dir(dir)
	}
	main, err := gitstore.RepoAt(dir)
	if err != nil {
		return ""
	}
	return main.WorkTree
}

// outermost returns the top superproject of a submodule, and otherwise the clone. Worktrees go beside that,
// since a directory beside a submodule is still inside a work tree.
func outermost(clone string, repo *gitstore.Repo) string {
	for filepath.Dir(repo.CommonDir) != clone {
		super, _ := git.Runner{Dir: clone}.Run("rev-parse", "--show-superproject-working-tree")
		if super == "" {
			break
		}
		clone = filepath.FromSlash(super)
	}
	return clone
}

func (mgr *Manager) checkDir(clone string) error {
	problem := ""
	if _, holds := within(mgr.Dir, clone); holds {
		problem = "holds the clone itself"
	} else if path, inside := within(clone, mgr.Dir); inside && !ignored(clone, path+"/") {
		problem = "is inside the clone, where git does not ignore it"
	} else {
		return nil
	}
	return record.Invalid.Errorf("the farm %s %s", mgr.Dir, problem).
		WithHint("set farm_dir in %s to a directory of its own", PolicyFile)
}

func ignored(tree, path string) bool {
	_, err := git.Runner{Dir: tree}.Run("check-ignore", "--quiet", "--", path)
	return err == nil
}

// within returns a path as a slash path relative to dir, if it is dir or lies inside.
func within(dir, path string) (string, bool) {
	relative, err := filepath.Rel(dir, path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// resolve follows the symlinks in as much of a path as exists, since git reports real paths.
func resolve(path string) string {
	if resolved, err := disk.RealPath(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// git runs where the caller is, so that HEAD is the caller's.
func (mgr *Manager) git() git.Runner {
	return git.Runner{Dir: cmp.Or(mgr.repo.WorkTree, mgr.repo.CommonDir)}
}

// lock lets one stint process at a time add or remove worktrees: git's worktree commands fail when they meet
// another that is half done.
func (mgr *Manager) lock(dryRun bool) (unlock func(), err error) {
	if dryRun {
		return func() {}, nil
	}
	unlock, err = mgr.repo.LocalDir().Lock("worktrees.lock")
	return unlock, record.Unavailable.Wrap(err)
}

func (mgr *Manager) locked(fn func() error) error { return mgr.lockedUnless(false, fn) }

func (mgr *Manager) lockedUnless(dryRun bool, fn func() error) error {
	unlock, err := mgr.lock(dryRun)
	if err != nil {
		return err
	}
	defer unlock()
	return fn()
}

// Commands lists what a setup would run; see [Policy.Commands].
func (mgr *Manager) Commands() []record.FileCommand { return mgr.policy.Commands() }
