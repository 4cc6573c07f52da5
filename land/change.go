package land

import (
	"fmt"
	"slices"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// requireChange is [history.Open], but fetches a change that this clone lacks, and fails if it cannot.
func (w *Workspace) requireChange(s *checkout.Session, t *record.Task, work *record.Work) (history.Change, error) {
	c, found := history.Open(s, t, work)
	if found {
		return c, s.Err()
	}
	failure := w.fetch(work.Commit)
	if err := w.fetchBranchOf(s, history.HandOff{Task: t, Work: work}); failure == nil {
		failure = err
	}
	c, found = history.Open(s, t, work)
	if !found {
		return c, w.errElsewhere(t, failure)
	}
	return c, s.Err()
}

func (w *Workspace) errElsewhere(t *record.Task, fetchFailure error) error {
	place := t.Whereabouts(t.LastWork().Origin)
	if fetchFailure != nil {
		return record.Unavailable.Errorf("the change of task %d is in %s, and could not be fetched: %w",
			t.ID, place, fetchFailure).
			WithHint("try again, or git fetch a branch that has its files")
	}
	hint := "there, commit the work and push its branch to a remote that this clone has; git remote add, for a fork"
	if !w.sharing() { // or else the author's clone most likely shares too, and the host has refused
		hint += fmt.Sprintf("; or, if the host takes unsigned commits, run %s and %s there",
			remedy.SetSetting("share-work", "true"), remedy.Sync())
	}
	return record.Invalid.Errorf("the change of task %d is in %s, and this one does not have it", t.ID, place).
		WithHint("%s", hint).
		WithData(fileList{checkout.Changes(t.LastWork().Changes).Paths()})
}

// A Collision is the data of the error for work that does not merge.
type Collision struct {
	// Tasks ends with the one that could not be applied.
	Tasks []record.TaskID `json:"tasks"`
	Files []string        `json:"files"`
}

// applyChanges merges changes into a tree in order, and fails at the first conflict.
func (w *Workspace) applyChanges(s *checkout.Session, tree string, changes []history.HandOff) (string, error) {
	w.fetchMissing(s, changes)
	for i, h := range changes {
		// A file that the change deletes may be missing because it was renamed, which only a merge can tell.
		deletes := slices.ContainsFunc(h.Work.Changes, func(file record.FileDelta) bool { return file.New == "" })
		if history.HasFiles(s, tree, h.Work) && (!deletes || !s.Has(h.Work.Commit)) {
			continue
		}
		c, err := w.requireChange(s, h.Task, h.Work)
		if err != nil {
			return "", err
		}
		var collided []string
		tree, collided = history.Apply(s, tree, c, h.Work)
		if len(collided) > 0 {
			return "", errCollision(h, changes[:i], collided)
		}
	}
	return s.TreeOf(tree), s.Err()
}

func errCollision(h history.HandOff, before []history.HandOff, files []string) error {
	t := h.Task
	var others []record.TaskID
	for _, other := range before {
		if other.Task != t && len(checkout.Changes(other.Work.Changes).Under(record.NewPaths(files...))) > 0 {
			others = append(others, other.Task.ID)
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
