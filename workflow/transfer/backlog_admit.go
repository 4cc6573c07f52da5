package transfer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/workflow/record"
)

// An arrival is an item on its way in.
type arrival struct {
	BacklogItem
	// row is its task, if an earlier import made one.
	row record.TaskRow
	id  record.TaskID

	parent   *arrival
	children int
	related  []*arrival
	original *arrival
	edges    []backlogEdge
	awaited  map[*arrival]bool // by edges, before any was cut

	// What became of a task of an earlier import: the fields that were updated, those that
	// changed on both sides, and why none was, if there is a reason to tell.
	updated, conflicts []string
	leftAlone          string
}

func (a *arrival) isNew() bool { return a.Skip == "" && a.row.ID == 0 }

func (a *arrival) holder() string { return strings.TrimSpace(cmp.Or(a.Holder, a.Assignee)) }

// present reports whether the item has a task, or is about to.
func (a *arrival) present() bool { return a.Skip == "" || a.row.ID != 0 }

// admit decides which items become tasks.
func (im *backlogImport) admit(b *Backlog) error {
	tasks, err := im.PlanTasks(im.plan.ID)
	if err != nil {
		return err
	}
	known := make(map[string]*record.Task, len(tasks))
	for _, t := range tasks {
		known[t.Key] = t
	}
	for _, item := range b.Items {
		a := &arrival{BacklogItem: item}
		if t := known[a.Key]; t != nil {
			im.recall(a, t)
		}
		im.settleClaim(a)
		im.arrivals = append(im.arrivals, a)
	}
	im.rekeyNamesakes(tasks)
	for _, a := range im.arrivals {
		other := im.byKey[a.Key]
		if other == nil || !a.UpdatedAt.Before(other.UpdatedAt) {
			im.byKey[a.Key] = a
			a = other
		}
		if a != nil {
			a.Skip = cmp.Or(a.Skip, "a newer record has the same id")
		}
	}
	if !b.SlugChosen {
		if err := im.checkSameBacklog(tasks, b.Address); err != nil {
			return err
		}
	}
	im.recognize(tasks)
	if err := im.skipOwnTasks(); err != nil {
		return err
	}
	for _, a := range im.arrivals {
		if a.Skip != "" {
			continue
		}
		a.Skip = im.objection(a)
		if a.Skip != "" && a.row.ID != 0 {
			a.leftAlone = fmt.Sprintf("task %d stays as it is: %s", a.id, a.Skip)
		}
	}
	return nil
}

// settleClaim leaves work that has begun with its assignee. If nobody can hold it, it is todo with a label.
// Nothing arrives in review, since there is no change to look at.
func (im *backlogImport) settleClaim(a *arrival) {
	was := a.Status
	if was != record.InProgress && was != record.InReview {
		return
	}
	label := "was:" + string(was)
	switch {
	case im.plan.ApprovedAt == nil:
		a.Status = record.Todo
		a.Warn("it was %s; nobody can hold it in a draft, so it is todo with the label %s", was, label)
	case a.holder() == "":
		a.Status = record.Todo
		a.Warn("it was %s with no assignee to hold it, so it is todo with the label %s", was, label)
	default:
		a.Status = record.InProgress
	}
	if a.Status != was {
		a.Labels = append(slices.Clip(a.Labels), label)
	}
}

// recognize finds the tasks of earlier imports, and those that an export has taken to the source.
func (im *backlogImport) recognize(tasks []*record.Task) {
	for _, t := range tasks {
		if t.Key == "" && im.byKey[madeKey(t)] != nil {
			t.Key = madeKey(t)
			im.PutChecked(t)
		}
		if t.Key == "" {
			continue
		}
		a := im.byKey[t.Key]
		switch {
		case a == nil:
			a = &arrival{BacklogItem: BacklogItem{
				TaskSpec: TaskSpec{Key: t.Key, Title: t.Title}, Status: t.Status, Skip: "it is not in the source",
			}}
			im.byKey[t.Key] = a
		case a.Skip != "" && !t.Status.Finished():
			a.leftAlone = fmt.Sprintf("in %s %s, and task %d stays %s", im.source, a.Skip, t.ID, t.Status)
		case a.Skip == "" && a.isOtherThan(t):
			a.Skip = "it is another record"
			a.leftAlone = fmt.Sprintf("task %d has this key, and seems to be another record; "+
				"if this is a different backlog, give it a plan of its own with --slug", t.ID)
		}
		a.row = t.Row()
		a.id = t.ID
	}
}

// skipOwnTasks skips the items that an export made of this project's other tasks, in whichever plan.
func (im *backlogImport) skipOwnTasks() error {
	mayBeOwn := func(a *arrival) bool { return a.isNew() && strings.HasPrefix(a.Key, madeKeyPrefix) }
	if !slices.ContainsFunc(im.arrivals, mayBeOwn) {
		return nil
	}
	for plan := range im.Plans() {
		tasks, err := im.PlanTasks(plan.ID)
		if err != nil {
			return err
		}
		for _, t := range tasks {
			if a := im.byKey[madeKey(t)]; a != nil && a.isNew() {
				a.Skip = fmt.Sprintf("it was exported from here, and is task %d in plan %s", t.ID, plan.Slug)
				a.Raw = "" // the next export has the task itself
			}
		}
	}
	return nil
}

// isOtherThan reports whether an item only shares a task's key, as the issues of two repositories do.
func (a *arrival) isOtherThan(t *record.Task) bool {
	said := fingerprintIn(t.Origin)
	if a.Title == t.Title || said.has(fact{"title", a.Title}) {
		return false
	}
	if t.Origin.Said == "" {
		return !a.CreatedAt.IsZero() && !a.CreatedAt.Equal(t.CreatedAt)
	}
	return !said.has(a.identity())
}

// identity is what tells two records with one key apart: when it was made, or else its address.
func (a *arrival) identity() fact {
	if a.CreatedAt.IsZero() && len(a.Links) > 0 {
		return fact{identityField, a.Links[0].Value}
	}
	return fact{identityField, instant(&a.CreatedAt)}
}

// objection says why an item cannot be a task, if it cannot.
func (im *backlogImport) objection(a *arrival) string {
	if a.isNew() && slices.Contains(im.plan.Dropped, a.Key) {
		return "it was imported before, and has since been deleted or moved to another plan"
	}
	if a.isNew() && a.Status.Finished() && im.reviewing() {
		return fmt.Sprintf("it is finished, and plan %s is no longer a draft, so only a review finishes a task there",
			im.plan.Slug)
	}
	t, err := im.DraftTask(record.PhaseRow{}, 0, a.Edit())
	if err != nil {
		return err.Error()
	}
	t.Key = a.Key
	t.Status = a.Status
	if err := t.Faults().Err(); err != nil {
		return err.Error()
	}
	return ""
}
