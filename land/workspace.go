// Package land is where tasks meet code. It runs gates, takes a snapshot of each
// hand-off, and lands the snapshots of a phase as one commit.
//
// It reads and writes the user's repository through the git program, and never
// touches the index but to make it follow a commit. It changes no record:
// callers hand what it returns to the rules of package workflow.
package land

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/disk"
	"github.com/stint/stint/internal/git"
	"github.com/stint/stint/internal/jsonx"
	"github.com/stint/stint/workflow"
)

// memoFile is in the git directory of one worktree.
const memoFile = "stint-work.json"

// A Workspace is one worktree of a repository. In a bare repository it can only read snapshots.
type Workspace struct {
	repo *gitstore.Repo
	dir  disk.Dir
	run  git.Runner
}

// Open returns the workspace of a worktree. It starts no process.
func Open(repo *gitstore.Repo) *Workspace {
	w := &Workspace{repo: repo, dir: disk.Dir{Path: repo.GitDir}, run: git.Runner{Dir: repo.WorkTree}}
	if repo.WorkTree == "" {
		w.run = repo.Git()
	} else if _, err := os.Lstat(filepath.Join(repo.WorkTree, ".git")); err != nil {
		w.run = w.run.WithEnv("GIT_DIR="+repo.GitDir, "GIT_WORK_TREE="+repo.WorkTree)
	}
	return w
}

// Root returns the top directory of the worktree.
func (w *Workspace) Root() string { return w.repo.WorkTree }

// FromRoot turns an absolute path inside the worktree into one from its root.
func (w *Workspace) FromRoot(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); filepath.IsAbs(name) && err == nil {
		if rel, err := filepath.Rel(w.Root(), resolved); err == nil && filepath.IsLocal(rel) {
			name = rel
		}
	}
	return filepath.ToSlash(name)
}

func (w *Workspace) linked() bool { return w.repo.GitDir != w.repo.CommonDir }

// An operation is a git command that can stop half way, named by the files that it then leaves in the git directory.
type operation []string

var (
	merging  = operation{"MERGE_HEAD"}
	rebasing = operation{"rebase-merge", "rebase-apply"}
	picking  = operation{"CHERRY_PICK_HEAD", "REVERT_HEAD"}
)

func (w *Workspace) checkNotDuring(operations ...operation) error {
	for _, file := range slices.Concat(operations...) {
		if _, err := os.Lstat(w.dir.Join(file)); err == nil {
			return workflow.Invalid.Errorf("a merge, a rebase or the like is under way in %s: there is %s", w.Root(), file).WithHint("finish or abort it; git status says how")
		}
	}
	return nil
}

// A memo is what a worktree remembers about the work done in it.
type memo struct {
	// Token tells this worktree from every other, even a later one of the same name.
	Token string `json:"token"`
	// Task is set in a tree that was made for one.
	Task workflow.TaskID `json:"task,omitempty"`
	// Start is the last commit known to hold none of the tree's own work. In a
	// task's tree, Base is Start plus the work of the tasks in Inherits.
	Start    string            `json:"start,omitempty"`
	Base     string            `json:"base,omitempty"`
	Inherits []workflow.TaskID `json:"inherits,omitempty"`
	// Trunk is the branch that a task's tree was set up from.
	Trunk string `json:"trunk,omitempty"`
	// Exclude lists what was placed in the tree, and is nobody's work.
	Exclude workflow.Paths `json:"exclude,omitempty"`
	// Handed lists the tasks that were handed off here, and Branches on which
	// branch. Fork is where the tree forked at the last hand-off.
	Fork     string                     `json:"fork,omitempty"`
	Handed   []workflow.TaskID          `json:"handed,omitempty"`
	Branches map[workflow.TaskID]string `json:"branches,omitempty"`
	// Resets is how many the worktree had seen at the last hand-off, and Calm the first hand-off after them.
	Resets int       `json:"resets,omitempty"`
	Calm   time.Time `json:"calm,omitzero"`
}

func (w *Workspace) memo() (m memo, err error) {
	_, err = readJSON(w.dir, memoFile, &m)
	return m, err
}

func (s *session) recall() memo {
	m, err := s.memo()
	s.fail(err)
	return m
}

// remember changes the memo, which several agents in one tree may do at once.
func (w *Workspace) remember(change func(*memo)) (memo, error) {
	unlock, err := w.dir.Lock(memoFile + ".lock")
	if err != nil {
		return memo{}, workflow.Unavailable.Wrap(err)
	}
	defer unlock()
	m, err := w.memo()
	if err != nil {
		return m, err
	}
	if change(&m); m.Token == "" {
		m.Token = strings.ToLower(rand.Text())
	}
	return m, writeJSON(w.dir, memoFile, m)
}

func readJSON(dir disk.Dir, name string, into any) (found bool, err error) {
	data, err := dir.Read(name)
	if data == nil || err != nil {
		return false, workflow.Unavailable.Wrap(err)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return false, workflow.Unavailable.Errorf("%s is damaged: %w", dir.Join(name), err).WithHint("delete that file")
	}
	return true, nil
}

func writeJSON(dir disk.Dir, name string, value any) error {
	data, err := jsonx.Marshal(value)
	if err == nil {
		err = dir.Replace(name, data)
	}
	return workflow.Unavailable.Wrap(err)
}

// Task returns the task that the worktree was made for, or zero. It starts no process.
func (w *Workspace) Task() (workflow.TaskID, error) {
	m, err := w.memo()
	return m.Task, err
}

// Exclude keeps files and directories out of every snapshot, as if git ignored them.
func (w *Workspace) Exclude(paths ...string) error {
	_, err := w.remember(func(m *memo) { m.Exclude = workflow.NewPaths(append(m.Exclude, paths...)...) })
	return err
}

// TreeOf returns the worktree that was made for a task, or nil.
func (w *Workspace) TreeOf(id workflow.TaskID) *Workspace {
	return w.find(func(m memo) bool { return m.Task == id })
}

// originOf returns the worktree that some work was done in, or nil.
func (w *Workspace) originOf(work *workflow.Work) *Workspace {
	return w.find(func(m memo) bool { return work != nil && m.Token == work.Origin })
}

// find returns a worktree of the repository by its memo, and prefers this one.
func (w *Workspace) find(match func(memo) bool) *Workspace {
	dirs := []string{w.repo.GitDir, w.repo.CommonDir}
	entries, _ := os.ReadDir(filepath.Join(w.repo.CommonDir, "worktrees")) // there may be none
	for _, entry := range entries {
		dirs = append(dirs, filepath.Join(w.repo.CommonDir, "worktrees", entry.Name()))
	}
	for _, dir := range dirs {
		var m memo
		if found, _ := readJSON(disk.Dir{Path: dir}, memoFile, &m); !found || !match(m) {
			continue
		}
		if dir == w.repo.GitDir {
			return w
		}
		if repo, err := gitstore.RepoAt(topOf(dir)); err == nil && repo.GitDir == dir && repo.WorkTree != "" {
			return Open(repo)
		}
	}
	return nil
}

// topOf returns where the files of a git directory should be.
func topOf(gitDir string) string {
	data, err := os.ReadFile(filepath.Join(gitDir, "gitdir"))
	if err != nil {
		return gitDir
	}
	dotGit := strings.TrimRight(string(data), "\r\n")
	if !filepath.IsAbs(dotGit) {
		dotGit = filepath.Join(gitDir, dotGit)
	}
	return filepath.Dir(dotGit)
}

// CheckWritable refuses a repository whose store could not take a record, so that
// nobody waits for a result that would be lost.
func CheckWritable(repo *gitstore.Repo) error {
	for _, dir := range []string{repo.LocalDir().Path, filepath.Join(repo.CommonDir, "objects"), filepath.Join(repo.CommonDir, "refs", "stint")} {
		if _, err := os.Stat(dir); err != nil {
			continue // the first write makes it
		}
		probe, err := os.CreateTemp(dir, ".probe")
		if err != nil {
			return workflow.Unavailable.Wrap(fmt.Errorf("nothing was run, because the store cannot be written: %w", err))
		}
		_, _ = probe.Close(), os.Remove(probe.Name())
	}
	return nil
}
