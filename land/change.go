package land

import (
	"cmp"
	"slices"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A change is a task's work as this clone has it: two commits.
type change struct{ base, commit string }

// openChange finds a change in this clone. If the clone lacks the commit but has its files, as after fetching
// the author's branch, the commit is rebuilt from the record.
func openChange(s *checkout.Session, t *record.Task, work *record.Work) (c change, found bool) {
	if s.Has(work.Commit) {
		return change{s.Parent(work.Commit), work.Commit}, true
	}
	anchor := cmp.Or(existing(s, work.Base), existing(s, work.Fork))
	changes := checkout.Changes(work.Changes)
	if anchor == "" && work.Fork != "" || !s.HasContents(changes) {
		return c, false
	}
	c.base = s.Extend(anchor, s.Overlay(anchor, changes.Reversed()), "The checkout before this task")
	c.commit = s.Commit(s.Overlay(c.base, changes), changeMessage(t), c.base)
	return c, true
}

// requireChange is openChange, but fetches a change that this clone lacks, and fails if it cannot.
func (w *Workspace) requireChange(s *checkout.Session, t *record.Task, work *record.Work) (change, error) {
	c, found := openChange(s, t, work)
	if found {
		return c, s.Err()
	}
	failure := w.fetch(work.Commit)
	c, found = openChange(s, t, work)
	if !found {
		return c, errElsewhere(t, failure)
	}
	return c, s.Err()
}

func errElsewhere(t *record.Task, fetchFailure error) error {
	place := t.Whereabouts(t.LastWork().Origin)
	if fetchFailure != nil {
		return record.Unavailable.Errorf("the change of task %d is in %s, and could not be fetched: %w",
			t.ID, place, fetchFailure).
			WithHint("try again, or git fetch a branch that has its files")
	}
	return record.Invalid.Errorf("the change of task %d is in %s, and this one does not have it", t.ID, place).
		WithHint("there, run %s and %s; or commit and push its branch there, and git fetch here",
			remedy.SetSetting("share-work", "true"), remedy.Sync()).
		WithData(fileList{checkout.Changes(t.LastWork().Changes).Paths()})
}

// apply merges a change into a tree, and returns the result and the files that conflict.
func apply(s *checkout.Session, tree string, c change, work *record.Work) (merged string, collided []string) {
	var committed checkout.Changes
	for _, file := range work.Changes {
		// The change is an edit of that very version.
		if file.Committed != "" && s.Entry(tree, file.Path) == file.Committed {
			committed = append(committed, record.FileDelta{Path: file.Path, New: file.Committed})
		}
	}
	return s.Merge(s.Overlay(c.base, committed), tree, c.commit)
}

// holds reports whether a commit already contains a change: merging the change would alter nothing, and would
// not conflict.
func holds(s *checkout.Session, commit string, h handOff) bool {
	if hasFiles(s, commit, h.work) {
		return true
	}
	c, found := openChange(s, h.task, h.work)
	if !found {
		return false
	}
	merged, collided := apply(s, commit, c, h.work)
	return len(collided) == 0 && merged == s.TreeOf(commit) && s.Err() == nil
}

// hasFiles reports whether a tree has each file exactly as a change leaves it. It compares hashes from the
// record, so it works even if this clone lacks the change.
func hasFiles(s *checkout.Session, tree string, work *record.Work) bool {
	return !slices.ContainsFunc(work.Changes, func(file record.FileDelta) bool {
		return s.Entry(tree, file.Path) != file.New
	})
}

// A Collision is the data of the error for work that does not merge.
type Collision struct {
	// Tasks ends with the one that could not be applied.
	Tasks []record.TaskID `json:"tasks"`
	Files []string        `json:"files"`
}

// applyChanges merges changes into a tree in order, and fails at the first conflict.
func (w *Workspace) applyChanges(s *checkout.Session, tree string, changes []handOff) (string, error) {
	w.fetchMissing(s, changes)
	for i, h := range changes {
		// A file that the change deletes may be missing because it was renamed, which only a merge can tell.
		deletes := slices.ContainsFunc(h.work.Changes, func(file record.FileDelta) bool { return file.New == "" })
		if hasFiles(s, tree, h.work) && (!deletes || !s.Has(h.work.Commit)) {
			continue
		}
		c, err := w.requireChange(s, h.task, h.work)
		if err != nil {
			return "", err
		}
		var collided []string
		tree, collided = apply(s, tree, c, h.work)
		if len(collided) > 0 {
			return "", errCollision(h, changes[:i], collided)
		}
	}
	return s.TreeOf(tree), s.Err()
}

func errCollision(h handOff, before []handOff, files []string) error {
	t := h.task
	var others []record.TaskID
	for _, other := range before {
		if other.task != t && len(checkout.Changes(other.work.Changes).Under(record.NewPaths(files...))) > 0 {
			others = append(others, other.task.ID)
		}
	}
	data := Collision{append(slices.Clone(others), t.ID), files}
	if len(others) == 0 {
		return record.Invalid.Errorf("the work of task %d collides with what was committed since it started, "+
			"or needs work that is not landing, in %s", t.ID, record.List(files)).
			WithData(data).
			WithHint("git pull, if this branch is behind; else %s, and resolve it in %s; if a commit has it already, %s",
				remedy.ReopenTask(t.ID), remedy.SetUpWorktree(t.ID), remedy.RecordLanding(t.PhaseID))
	}
	return record.Invalid.Errorf("the work of tasks %s collides in %s", record.List(data.Tasks), record.List(files)).
		WithData(data).
		WithHint("%s; %s; and resolve it in %s",
			remedy.ReopenTask(t.ID), remedy.AddDependency(t.ID, others[0]), remedy.SetUpWorktree(t.ID))
}
