package checkout

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/internal/lib/git"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/workflow/record"
)

// memoFile is in the git directory of one worktree.
const memoFile = "stint-work.json"

// A Memo is what a worktree remembers about itself.
type Memo struct {
	// Token tells this checkout from every other, even a later one of the same name.
	// It holds only for the git directory with this Inode, so a copy gets another.
	Token string `json:"token"`
	Inode uint64 `json:"inode,omitempty"`
	// TaskUID is set in a tree that was made for a task, and Task is the id that it had then.
	Task    record.TaskID `json:"task,omitempty"`
	TaskUID string        `json:"task_uid,omitempty"`
	Anchor
	// Exclude lists what was placed in the tree. Made has the digest of each file that its setup
	// command made and git does not ignore.
	Exclude record.Paths      `json:"exclude,omitempty"`
	Made    map[string]string `json:"made,omitempty"`
}

// An Anchor is what a managed worktree was set up on.
type Anchor struct {
	// Trunk is the branch, and Start the commit of it that the tree has.
	Trunk string `json:"trunk,omitempty"`
	Start string `json:"start,omitempty"`
	// Base is Start plus the changes of the tasks in Inherits.
	Base     string          `json:"base,omitempty"`
	Inherits []record.TaskID `json:"inherits,omitempty"`
}

// IsFor reports whether the tree was made for a task.
func (m Memo) IsFor(t *record.Task) bool {
	if m.TaskUID == "" { // a tree of format 1 knows only the id
		return m.Task == t.ID
	}
	return m.TaskUID == t.UID
}

// Memo reads the memo. Its token is empty if the checkout has none yet.
func (c *Checkout) Memo() (Memo, error) { return readMemo(c.dir) }

func readMemo(dir disk.Dir) (m Memo, _ error) {
	if _, err := ReadJSON(dir, memoFile, &m); err != nil {
		return m, err
	}
	if inode, err := disk.Inode(dir.Path); err == nil && m.Inode != 0 && m.Inode != inode {
		m.Token = ""
	}
	return m, nil
}

// ReadMemo is [Checkout.Memo] in a session.
func (s *Session) ReadMemo() Memo {
	m, err := s.Memo()
	s.Fail(err)
	return m
}

// UpdateMemo changes the memo, which several agents in one tree may do at once.
func (c *Checkout) UpdateMemo(change func(*Memo)) (Memo, error) {
	unlock, err := c.dir.Lock(memoFile + ".lock")
	if err != nil {
		return Memo{}, record.Unavailable.Wrap(err)
	}
	defer unlock()
	m, err := c.Memo()
	if err != nil {
		return m, err
	}
	change(&m)
	if m.Token == "" {
		m.Token = strings.ToLower(rand.Text())
	}
	m.Inode, _ = disk.Inode(c.dir.Path) // where there are none, a copy passes for the original
	return m, WriteJSON(c.dir, memoFile, m)
}

// Token returns the checkout's token, and gives it one if need be.
func (s *Session) Token() string {
	m := s.ReadMemo()
	if s.err == nil && (m.Token == "" || m.Inode == 0) {
		var err error
		m, err = s.UpdateMemo(func(*Memo) {})
		s.Fail(err)
	}
	return m.Token
}

// TaskTree returns the worktree of the clone that was made for a task, or nil.
func (c *Checkout) TaskTree(t *record.Task) *Checkout {
	return c.find(func(m Memo) bool { return m.IsFor(t) })
}

// WithToken returns the worktree of the clone that has a token, or nil.
func (c *Checkout) WithToken(token string) *Checkout {
	if token == "" {
		return nil
	}
	return c.find(func(m Memo) bool { return m.Token == token })
}

func (c *Checkout) find(match func(Memo) bool) *Checkout {
	if m, err := c.Memo(); err == nil && match(m) {
		return c
	}
	tops := git.LinkedTrees(c.Repo.CommonDir)
	tops[c.Repo.CommonDir] = c.Repo.CommonDir
	for _, dir := range slices.Sorted(maps.Keys(tops)) {
		if m, err := readMemo(disk.Dir{Path: dir}); err != nil || !match(m) {
			continue
		}
		// The worktrees of a copied clone still lead to the original's.
		if repo, err := gitstore.RepoAt(tops[dir]); err == nil && repo.GitDir == dir && repo.WorkTree != "" {
			return Open(repo)
		}
	}
	return nil
}

// ReadJSON reads a local file, if it exists.
func ReadJSON[T any](dir disk.Dir, name string, into *T) (found bool, err error) {
	data, err := dir.Read(name)
	if data == nil || err != nil {
		return false, record.Unavailable.Wrap(err)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return false, record.Unavailable.Errorf("%s is damaged: %w", dir.Join(name), err).WithHint("delete that file")
	}
	return true, nil
}

// WriteJSON replaces a local file, durably.
func WriteJSON[T any](dir disk.Dir, name string, value T) error {
	data, err := jsonx.Marshal(value)
	if err == nil {
		err = dir.Replace(name, data)
	}
	return record.Unavailable.Wrap(err)
}
