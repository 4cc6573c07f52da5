package workflow

import (
	"slices"

	"github.com/stint/stint/internal/lib/index"
)

// A Start records where a checkout stood when a task was first claimed or linked in it.
type Start struct {
	// Checkout is the token of one worktree of one clone.
	Checkout string `json:"checkout"`
	// Repository is the name of that clone's directory, if it is not the one that holds the store.
	Repository string `json:"repository,omitempty"`
	// Branch is empty if HEAD was detached, and Commit before the first commit.
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
}

// StartIn returns the task's start in a checkout, or nil.
func (t *Task) StartIn(checkout string) *Start {
	if at := slices.IndexFunc(t.Starts, func(s Start) bool { return s.Checkout == checkout }); at >= 0 {
		return &t.Starts[at]
	}
	return nil
}

// WorkIn says which checkout the caller is in. A claim or a link of a file then records the task's start there.
func (tx *Tx) WorkIn(start *Start) { tx.start = start }

func (tx *Tx) recordStart(t *Task) {
	if tx.start != nil && t.StartIn(tx.start.Checkout) == nil {
		t.Starts = append(t.Starts, *tx.start)
	}
}

// recordLinking notes the checkout in which files of a task are linked, and reports whether that is news.
func (tx *Tx) recordLinking(t *Task) bool {
	if tx.start == nil || t.Frozen() || t.LinkedIn == tx.start.Checkout {
		return false
	}
	tx.recordStart(t)
	t.LinkedIn = tx.start.Checkout
	return true
}

// LeftInCheckout lists, oldest first, the task's changes that may still be among the
// files of the checkout that they came from, and not in its branch: what has not
// landed, and what landed on another branch.
func (t *Task) LeftInCheckout() (works []*Work) {
	for _, link := range t.Landings() {
		if link.Branch == "" || link.Branch != link.Landed.Branch {
			works = append(works, link.Landed)
		}
	}
	if t.Work != nil {
		works = append(works, t.Work)
	}
	return works
}

// indexCheckout notes where a task last left a change, if anywhere.
func (t *Task) indexCheckout(c catalog) {
	key := index.Key(leftChanges, int64(t.ID))
	if works := t.LeftInCheckout(); len(works) > 0 {
		c.Set(key, works[len(works)-1].Origin)
	} else if _, listed := c.Get(key); listed {
		c.Delete(key)
	}
}

// TasksWithChanges returns the tasks that have [Task.LeftInCheckout] changes in
// one checkout, or in any if that is "".
func (v *View) TasksWithChanges(checkout string) ([]*Task, error) {
	var found []TaskID
	for key, origin := range v.catalog.Scan(index.Key(leftChanges)) {
		if checkout == "" || origin == checkout {
			found = append(found, TaskID(index.Last(key)))
		}
	}
	return loadEach(found, v.Task)
}

// FindTask returns the task with a uid, or nil. id is the one that it last had:
// a sync that renumbers a task leaves another in its place.
func (v *View) FindTask(id TaskID, uid string) (*Task, error) {
	t, err := load[*Task](v, numberedPath(tasksDir, id))
	if err != nil || t == nil || uid == "" || t.UID == uid {
		return t, err
	}
	all, err := loadAll[*Task](v, tasksDir)
	if at := slices.IndexFunc(all, func(t *Task) bool { return t.UID == uid }); at >= 0 {
		return all[at], err
	}
	return nil, err
}

// Whereabouts says for a message where a checkout is that is not this clone's.
func (t *Task) Whereabouts(checkout string) string {
	if start := t.StartIn(checkout); start != nil && start.Repository != "" {
		return "another clone or repository, " + start.Repository
	}
	return "another clone"
}
