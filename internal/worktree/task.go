package worktree

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/disk"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
)

// workspace starts no process, and works for a tree whose directory is gone.
func (f *Farm) workspace(t Tree) *land.Workspace {
	return land.Open(&gitstore.Repo{WorkTree: t.Path, GitDir: t.GitDir, CommonDir: f.repo.CommonDir})
}

// nameRecord says where the clone remembers the name of a task's tree. That
// outlives the tree, and tells the task's own branch from another of that name.
func (f *Farm) nameRecord(t *workflow.Task) (dir disk.Dir, file string) {
	return f.repo.LocalDir().Sub("task-trees"), fmt.Sprintf("%x", sha256.Sum224([]byte(t.UID)))
}

func (f *Farm) recordedName(t *workflow.Task) string {
	dir, file := f.nameRecord(t)
	name, _ := dir.Read(file) // without it the branch only needs consent
	return string(name)
}

func (f *Farm) recordName(t *workflow.Task, name string) error {
	if t == nil {
		return nil
	}
	dir, file := f.nameRecord(t)
	return workflow.Unavailable.Wrap(dir.Replace(file, []byte(name)))
}

// nameFor names the tree of a task.
func (f *Farm) nameFor(r Request) string {
	if r.Task == nil {
		return r.Name
	}
	return cmp.Or(r.Name, f.recordedName(r.Task), fmt.Sprint("task-", r.Task.ID))
}

// ownTree returns the tree that a task has, or that a setup which was cut short made for it.
func (f *Farm) ownTree(trees []Tree, s *Setup, r Request) (*Tree, error) {
	if r.Task == nil {
		return nil, nil
	}
	own := find(trees, func(t Tree) bool { return t.Task == r.Task.ID })
	if own != nil && r.Name != "" && own.Name != r.Name {
		return nil, workflow.Conflict.Errorf("task %d already has the worktree %s", r.Task.ID, own.Path).WithHint("stint worktree setup --task %d", r.Task.ID)
	}
	if own == nil && f.recordedName(r.Task) == s.Name {
		own = find(trees, func(t Tree) bool { return t.Path == s.Path && t.Task == 0 && !t.Locked })
	}
	return own, nil
}

// start gives a task's tree the work that it builds on, and its own. A new tree
// that cannot have it is taken down again.
func (f *Farm) start(s *Setup, r Request) error {
	repo, err := gitstore.RepoAt(s.Path)
	if err != nil {
		return workflow.Unavailable.Wrap(err)
	}
	tree := land.Open(repo)
	started, err := tree.Start(land.Open(f.repo), r.Task, r.Upstream)
	if err != nil && !s.Reused {
		_ = f.remove(s.Tree) // the first error is the one to report
	}
	s.Task, s.Started, s.Head = r.Task.ID, &started, tree.CommitNamed("HEAD")
	return err
}

// unsaved reports whether a tree has changes that are in no commit, and in no snapshot of its task.
func (f *Farm) unsaved(row Row, lookup land.Lookup) bool {
	if dirty := row.Modified+row.Untracked > 0; !dirty || row.Task == 0 {
		return dirty
	}
	t, err := lookup(row.Task)
	if t == nil || err != nil {
		return true
	}
	files, err := f.workspace(row.Tree).Unsaved(t)
	return len(files) > 0 || err != nil
}
