package land

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/text"
	"github.com/stint/stint/workflow"
)

// A HandOff is a snapshot, and what its author should know about it.
type HandOff struct {
	// Work is nil if the task has no files.
	Work *workflow.Work
	// Absent lists the links that name no file, or only ignored ones.
	Absent []string
	// Unlinked lists what a linked worktree has changed, but the snapshot lacks.
	Unlinked []string
	// Dropped lists what the last snapshot changed and this one does not.
	Dropped []string
	// Undone lists the files in which it takes back all of the work that it builds on.
	Undone []string
	// Lacking lists the files that have lost what the task landed. The snapshot does not undo that.
	Lacking []string
}

// Snapshot commits a task's linked files under [WorkRefs]; in the task's own tree
// it takes every changed file. For a task in review it only adds the files that
// were linked since. In the main worktree, a task with no files costs no process.
func (w *Workspace) Snapshot(t *workflow.Task, lookup Lookup, now time.Time) (HandOff, error) {
	home, err := w.homeOf(t)
	if err := cmp.Or(err, t.CheckWork()); err != nil {
		return HandOff{}, err
	}
	if home.Root() == "" || t.Status == workflow.InReview && t.Work != nil && home.originOf(t.Work) != home {
		return HandOff{Work: t.Work}, nil
	}
	h, err := home.snapshot(t, lookup, now)
	if err != nil || h.Work == nil || len(h.Work.Changes) > 0 || t.Work == nil || t.Work.Origin == h.Work.Origin {
		return h, err
	}
	// Nothing was done here, so this is a hand-off on behalf of another tree.
	if origin := w.originOf(t.Work); origin != nil {
		return origin.snapshot(t, lookup, now)
	}
	return HandOff{Work: t.Work}, nil
}

func (w *Workspace) snapshot(t *workflow.Task, lookup Lookup, now time.Time) (h HandOff, err error) {
	bound, err := w.Task()
	files := t.Files()
	if err != nil || len(files) == 0 && bound != t.ID && (bound != 0 || !w.linked()) {
		return h, err
	}
	if err := w.checkSettled(); err != nil && (len(files) > 0 || bound == t.ID) {
		return h, err
	}
	s := w.begin()
	defer s.end(&err)
	d := s.draft(t, lookup)
	changed := s.own(d)
	if bound == t.ID && t.Status != workflow.InReview {
		files = workflow.NewPaths(append(files, changed.outside(files).paths()...)...)
	}
	if s.linked() {
		h.Unlinked = changed.outside(files).paths()
	}
	if len(files) == 0 {
		return h, nil
	}
	h.Work = s.take(t, d, changed.under(files), files)
	h.Work.At = now
	h.Work.Origin, h.Absent, h.Lacking = s.keep(t, h.Work, d.spent).Token, s.absent(h.Work), d.lacking
	if d.fork != "" && h.Work.Base != d.fork && s.linked() {
		h.Undone = changes(h.Work.Changes).outside(s.diff(d.fork, h.Work.Commit).set()).paths()
	}
	if t.Work != nil {
		h.Dropped = changes(t.Work.Changes).outside(changes(h.Work.Changes).set()).paths()
	}
	return h, nil
}

func (s *session) take(t *workflow.Task, d *draft, own changes, files workflow.Paths) *workflow.Work {
	work := &workflow.Work{
		Base: s.extend(d.start, d.base, "The worktree before this task"), Fork: d.fork, Head: d.head, Paths: files, Inherits: slices.Clone(d.inherits),
	}
	if old := t.Work; t.Status == workflow.InReview && old != nil {
		work.Base, work.Fork, work.Head, work.Inherits = old.Base, old.Fork, old.Head, slices.Clone(old.Inherits)
		own = append(own.outside(old.Paths), old.Changes...)
	}
	tree := s.overlay(work.Base, own)
	work.Commit = s.commit(tree, fmt.Sprintf("Task %d: %s", t.ID, text.Cut(text.Line(t.Title), 200)), work.Base)
	work.Changes, work.Tested = s.measure(work.Base, tree), s.identify(tree, files)
	if t.Status != workflow.InReview {
		work.Tree = d.files // a run on the same files proves the snapshot, whatever was linked then
	}
	for _, change := range work.Changes {
		if owner := d.owners[change.Path]; owner != 0 && owner != t.ID && !slices.Contains(work.Inherits, owner) {
			work.Inherits = append(work.Inherits, owner)
		}
	}
	return work
}

// absent lists the paths of some work that name nothing before it or after.
func (s *session) absent(work *workflow.Work) []string {
	names := changes(work.Changes).paths()
	s.walk(work.Commit, func(path, _ string) { names = append(names, path) }, work.Paths...)
	return unmatched(work.Paths, names)
}

// unmatched lists the paths that cover none of the files.
func unmatched(paths workflow.Paths, files []string) []string {
	slices.Sort(files)
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, exact := slices.BinarySearch(files, path)
		below, _ := slices.BinarySearch(files, path+"/")
		return path == "." || exact || below < len(files) && strings.HasPrefix(files[below], path+"/")
	})
}
