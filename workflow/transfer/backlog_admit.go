package transfer

import (
	"cmp"
	"fmt"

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
}

func (a *arrival) isNew() bool { return a.Skip == "" && a.row.ID == 0 }

// present reports whether the item has a task, or is about to.
func (a *arrival) present() bool { return a.Skip == "" || a.row.ID != 0 }

func (a *arrival) status() record.TaskStatus { return cmp.Or(a.row.Status, a.Status) }

// admit decides which items become tasks.
func (im *backlogImport) admit(items []BacklogItem, plan *record.Plan) {
	for _, item := range items {
		a := &arrival{BacklogItem: item}
		im.arrivals = append(im.arrivals, a)
		other := im.byKey[a.Key]
		if other == nil || !a.UpdatedAt.Before(other.UpdatedAt) {
			im.byKey[a.Key] = a
			a = other
		}
		if a != nil {
			a.Skip = cmp.Or(a.Skip, "a newer record has the same id")
		}
	}
	if plan != nil {
		im.recognize(plan.ID)
	}
	for _, a := range im.arrivals {
		if a.isNew() {
			a.Skip = im.objection(a, plan)
		}
	}
}

// recognize finds the tasks of earlier imports.
func (im *backlogImport) recognize(plan record.PlanID) {
	for _, row := range contentsOf(im.View, plan).tasks {
		a := im.byKey[row.Key]
		if row.Key == "" {
			continue
		}
		if a == nil {
			a = &arrival{BacklogItem: BacklogItem{TaskSpec: TaskSpec{Key: row.Key, Title: row.Title}}}
			im.byKey[row.Key] = a
		}
		a.row = row
		a.id = row.ID
		a.Warnings = nil
		switch {
		case a.Skip != "":
		case a.Title != row.Title:
			a.Warn("task %d has this key under another title; "+
				"if this is a different backlog, give it a plan of its own with --slug",
				row.ID)
		case a.Status.Finished() && !row.Status.Finished():
			a.Warn("it is finished in %s, and task %d stays %s", im.source, row.ID, row.Status)
		}
	}
}

// objection says why an item cannot be a task, if it cannot.
func (im *backlogImport) objection(a *arrival, plan *record.Plan) string {
	if id, gone := im.dropped.tasks[a.Key]; gone {
		return fmt.Sprintf("it was imported as task %d, which has since been deleted or moved to another plan", id)
	}
	if a.Status.Finished() && plan != nil && plan.Status != record.PlanDraft {
		return fmt.Sprintf("it is finished, and plan %s is no longer a draft, so only a review finishes a task there",
			plan.Slug)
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
