package land

import (
	"crypto/rand"
	"encoding/json"
	"maps"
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
	// The memo of an older stint has neither.
	Resets *int      `json:"resets,omitempty"`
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
	change(&m)
	if m.Token == "" {
		m.Token = strings.ToLower(rand.Text())
	}
	return m, writeJSON(w.dir, memoFile, m)
}

// handOff notes a hand-off. It forgets spent tasks only when the fork moves,
// since one that another agent is handing off just now looks spent too.
func (m *memo) handOff(id workflow.TaskID, work *workflow.Work, branch string, resets int, spent []workflow.TaskID) {
	branches := map[workflow.TaskID]string{id: branch}
	m.Handed = slices.DeleteFunc(m.Handed, func(other workflow.TaskID) bool {
		return other == id || m.Fork != work.Fork && slices.Contains(spent, other)
	})
	for _, other := range m.Handed {
		branches[other] = m.Branches[other]
	}
	if first := m.Branches == nil; first || m.Resets != nil && *m.Resets != resets {
		m.Calm = work.At
	}
	m.Fork, m.Handed, m.Branches, m.Resets = work.Fork, append(m.Handed, id), branches, &resets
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
	tops := git.LinkedTrees(w.repo.CommonDir)
	dirs := append([]string{w.repo.GitDir, w.repo.CommonDir}, slices.Sorted(maps.Keys(tops))...)
	tops[w.repo.CommonDir] = w.repo.CommonDir
	for _, dir := range dirs {
		var m memo
		if found, _ := readJSON(disk.Dir{Path: dir}, memoFile, &m); !found || !match(m) {
			continue
		}
		if dir == w.repo.GitDir {
			return w
		}
		if repo, err := gitstore.RepoAt(tops[dir]); err == nil && repo.GitDir == dir && repo.WorkTree != "" {
			return Open(repo)
		}
	}
	return nil
}
