package land

import (
	"cmp"
	"maps"
	"slices"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// In a checkout that tasks share, hand-offs form a chain, as successive commits of
// their files would. So a task's change to a file starts from the file's last
// hand-off, and does not show the earlier tasks' lines as its own.

// earlierHandOffs lists the changes that came from a checkout on its present branch, oldest first.
func (w *Workspace) earlierHandOffs(s *checkout.Session, token, branch string, b base) ([]history.HandOff, error) {
	if token == "" {
		return nil, nil
	}
	tasks, err := read(w, func(v *workflow.View) ([]*record.Task, error) { return v.TasksWithChanges(token) })
	if err != nil {
		return nil, err
	}
	var found []history.HandOff
	for _, t := range tasks {
		for _, work := range t.LeftInCheckout() {
			h := history.HandOff{Task: t, Work: work}
			here := work.Origin == token && cmp.Or(work.Branch, branch) == branch
			// Once the base has moved, it has either the landing or a reason to lack it.
			current := !h.Landed() && t.Status != record.Abandoned || h.Landed() && work.Fork == b.fork
			if here && current && t.CheckWork() == nil && s.Has(work.Commit) {
				found = append(found, h)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b history.HandOff) int { return a.Work.At.Compare(b.Work.At) })
	return found, nil
}

// A chainedFile is a file as the chain has it, and the hand-off that left it so.
type chainedFile struct {
	entry string
	by    history.HandOff
}

// A chain holds the files in which earlier hand-offs differ from a base.
type chain map[string]chainedFile

// changes returns the chain as changes to its base.
func (c chain) changes(s *checkout.Session, b base) (found checkout.Changes) {
	for _, path := range slices.Sorted(maps.Keys(c)) {
		if old := s.Entry(b.commit, path); old != c[path].entry {
			found = append(found, record.FileDelta{Path: path, Old: old, New: c[path].entry})
		}
	}
	return found
}

// chainFor returns what the files were before a task's next change: the earlier
// hand-offs, without the task's own last one, which the next replaces.
func chainFor(s *checkout.Session, t *record.Task, b base, earlier []history.HandOff) chain {
	c, beforeOwn := chain{}, chain{}
	var own checkout.Changes
	for _, h := range earlier {
		for _, change := range h.Work.Changes {
			now, chained := c[change.Path]
			if !chained {
				now.entry = s.Entry(b.commit, change.Path)
			}
			// If the branch has changed the file since, the hand-off was committed, or is out of date.
			hasFork := h.Work.Fork == "" || s.Has(h.Work.Fork)
			sameBase := hasFork && s.Entry(h.Work.Fork, change.Path) == s.Entry(b.fork, change.Path)
			if change.Old != now.entry && !sameBase {
				continue
			}
			if h.Task.UID == t.UID && !h.Landed() {
				own = append(own, change)
				beforeOwn[change.Path] = now
			}
			c[change.Path] = chainedFile{change.New, h}
		}
	}
	c.takeOut(s, t, own, beforeOwn)
	return c
}

// takeOut removes a task's own changes from the chain. If a later hand-off edited the same lines, the two
// cannot be separated. The file then goes back to before both, and the task's next change shows both edits.
func (c chain) takeOut(s *checkout.Session, t *record.Task, own checkout.Changes, beforeOwn chain) {
	builtOn := own.Where(func(change record.FileDelta) bool { return c[change.Path].by.Task.UID != t.UID })
	latest := slices.Clone(builtOn)
	for i := range latest {
		latest[i].New = c[latest[i].Path].entry
	}
	without, collided := s.Merge(s.Overlay("", builtOn), s.Overlay("", latest), s.Overlay("", builtOn.Reversed()))
	separable := builtOn.Outside(record.NewPaths(collided...)).Set()
	for _, change := range own {
		switch path := change.Path; {
		case separable.Cover(path):
			c[path] = chainedFile{s.Entry(without, path), c[path].by}
		case beforeOwn[path].by.Task == nil:
			delete(c, path)
		default:
			c[path] = beforeOwn[path]
		}
	}
}

// dropDiscarded removes from the chain the files that no longer have work which landed from this checkout, as
// after git reset --hard, and returns their paths. Otherwise the next hand-off would look like a revert of
// that work.
func (c chain) dropDiscarded(s *checkout.Session, b base, files string) []string {
	landed := c.changes(s, b).Where(func(change record.FileDelta) bool { return c[change.Path].by.Landed() })
	if len(landed) == 0 {
		return nil
	}
	restored := s.Apply(s.Overlay(files, landed.Reversed()), files, s.Overlay(files, landed))
	discarded := s.Diff(files, restored).Paths()
	for _, path := range discarded {
		delete(c, path)
	}
	return discarded
}
