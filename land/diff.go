package land

import (
	"github.com/stint/stint/workflow"
)

// DiffSource says where a task's difference was found.
type DiffSource string

// The sources of a diff.
const (
	InSnapshot DiffSource = "snapshot"
	InHistory  DiffSource = "landed"
	InWorktree DiffSource = "worktree"
)

// A Diff is one task's own difference.
type Diff struct {
	TaskID workflow.TaskID `json:"task_id"`
	Source DiffSource      `json:"source"`
	// Commit is the snapshot, or the last commit that the task landed in.
	Commit string               `json:"commit,omitempty"`
	Files  []workflow.FileDelta `json:"files"`
	// Patch is a unified diff, in the files' own encoding.
	Patch string `json:"diff"`
}

// Diff returns what a task handed off, or else all that it has landed. It works
// from any worktree. A task with neither is [workflow.NotFound].
func (w *Workspace) Diff(t *workflow.Task) (d Diff, err error) {
	if err := t.CheckWork(); err != nil {
		return d, err
	}
	s := w.begin()
	defer s.end(&err)
	if t.Work != nil {
		if s.resolve(t.Work.Commit) == "" {
			return d, errElsewhere(t).WithHint("run it in the clone where the work was made").WithData(t.Work.Changes)
		}
		return Diff{t.ID, InSnapshot, t.Work.Commit, t.Work.Changes, s.patch(t.Work.Base, t.Work.Commit)}, nil
	}
	d = Diff{TaskID: t.ID, Source: InHistory}
	for _, link := range t.Landings() {
		patch, found := s.landedPatch(link)
		if !found {
			return d, workflow.NotFound.Errorf("task %d landed in commit %s, which this clone does not have", t.ID, link.Value).WithHint("git fetch")
		}
		d.Commit, d.Files, d.Patch = link.Value, append(d.Files, link.Landed.Changes...), d.Patch+patch
	}
	if d.Commit == "" {
		return d, workflow.NotFound.Errorf("task %d has handed off no files", t.ID).WithHint("stint task link add %d --changed", t.ID)
	}
	return d, nil
}

// landedPatch shows a task's own versions of its files while git has them. After
// that it shows what the commit did to those files, which may include other tasks' lines.
func (s *session) landedPatch(link workflow.Link) (patch string, found bool) {
	own := changes(link.Landed.Changes)
	if len(s.whole(own)) < len(own) {
		commit := s.resolve(link.Value)
		if commit == "" {
			return "", false
		}
		own = s.diff(s.treeOf(s.resolve(commit+"^")), commit).under(own.set())
	}
	empty := s.treeOf("")
	return s.patch(s.overlay(empty, own.reversed()), s.overlay(empty, own)), true
}

// Pending returns what a hand-off of a task would hold now, or before any file is
// linked, all that its worktree has changed.
func (w *Workspace) Pending(t *workflow.Task, lookup Lookup) (diff Diff, err error) {
	home, err := w.homeOf(t)
	if err != nil {
		return diff, err
	}
	s := home.begin()
	defer s.end(&err)
	d := s.draft(t, lookup)
	own := s.own(d)
	if bound, _ := home.Task(); bound != t.ID && len(t.Files()) > 0 {
		own = own.under(t.Files())
	}
	tree := s.overlay(d.base, own)
	return Diff{TaskID: t.ID, Source: InWorktree, Files: s.measure(d.base, tree), Patch: s.patch(d.base, tree)}, nil
}

func (s *session) patch(from, to string) string {
	patch := s.git("-c", "core.quotePath=false", "diff-tree", "-r", "--patch", "--find-renames", "--no-color", from, to, "--")
	if patch == "" {
		return ""
	}
	return patch + "\n"
}
