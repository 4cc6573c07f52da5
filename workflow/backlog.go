package workflow

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// A Backlog is what another tracker holds, in stint's terms.
type Backlog struct {
	// Source names the tracker, and Slug the plan that takes its items.
	Source, Slug string
	Items        []BacklogItem
	// Warnings are about the backlog as a whole.
	Warnings []string
}

// A BacklogItem is one record of a [Backlog]. Its Key is its id there, and
// Deps, Parent and FoundIn hold the keys of others.
type BacklogItem struct {
	TaskSpec
	// Status is todo, blocked, done or abandoned: nobody holds an imported task.
	Status          TaskStatus
	Parent, FoundIn string
	// Group titles the phase of an item that has no parent and no children.
	Group                string
	Links                []Link
	Comments             []Comment
	CreatedAt, UpdatedAt time.Time

	// Skip says why the record is not to be imported.
	Skip     string
	Warnings []string
}

// A Comment becomes a note.
type Comment struct {
	Author, Body string
	At           time.Time
}

// Warn records something that the import of an item loses or guesses.
func (item *BacklogItem) Warn(format string, args ...any) {
	item.Warnings = append(item.Warnings, fmt.Sprintf(format, args...))
}

// A BacklogResult accounts for every item: each is one of Tasks or of Skipped.
type BacklogResult struct {
	Plan *Plan `json:"plan"`
	// Phases, Tasks and Notes count what was added.
	Phases   int      `json:"phases"`
	Tasks    int      `json:"tasks"`
	Notes    int      `json:"notes"`
	Skipped  []Remark `json:"skipped"`
	Warnings []Remark `json:"warnings"`
}

// A Remark says why a record was skipped, or deserves a look.
type Remark struct {
	Key    string `json:"key"`
	Reason string `json:"reason"`
}

// ImportBacklog makes a draft plan of a backlog, or adds to that plan what it
// lacks. It changes no status of a task that is already there.
func (tx *Tx) ImportBacklog(b *Backlog) (*BacklogResult, error) {
	im := &backlogImport{Tx: tx, source: b.Source, byKey: make(map[string]*arrival, len(b.Items))}
	spec := &PlanSpec{Title: "Imported from " + b.Source, Slug: b.Slug, keysOnly: true}
	plan, err := tx.mergeTarget(spec)
	if err != nil {
		return nil, err
	}
	im.admit(b.Items, plan)
	im.findParents()
	im.findEdges()
	spec.Phases = im.phases()
	imported, err := tx.ImportPlan(spec, true)
	if err != nil {
		return nil, err
	}
	im.result = BacklogResult{Plan: imported.Plan, Phases: imported.Phases, Tasks: imported.Tasks}
	if err := im.complete(imported.IDs); err != nil {
		return nil, err
	}
	im.report(b.Warnings)
	tx.describe("import %s into plan %s: %d tasks, %d notes", b.Source, imported.Plan.Slug, im.result.Tasks, im.result.Notes)
	return &im.result, nil
}

type backlogImport struct {
	*Tx
	source string
	result BacklogResult

	// arrivals has the items in their order. byKey also has the plan's other tasks.
	arrivals []*arrival
	byKey    map[string]*arrival
}

// An arrival is an item on its way in.
type arrival struct {
	BacklogItem
	// row is its task, if an earlier import made one.
	row TaskRow
	id  TaskID

	parent   *arrival
	children int
	edges    []backlogEdge
	awaited  map[*arrival]bool // by edges, before any was cut
}

func (a *arrival) isNew() bool { return a.Skip == "" && a.row.ID == 0 }

// present reports whether the item has a task, or is about to.
func (a *arrival) present() bool { return a.Skip == "" || a.row.ID != 0 }

func (a *arrival) status() TaskStatus { return cmp.Or(a.row.Status, a.Status) }

// admit decides which items become tasks.
func (im *backlogImport) admit(items []BacklogItem, plan *Plan) {
	for _, item := range items {
		a := &arrival{BacklogItem: item}
		im.arrivals = append(im.arrivals, a)
		other := im.byKey[a.Key]
		if other == nil || !a.UpdatedAt.Before(other.UpdatedAt) {
			im.byKey[a.Key], a = a, other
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
func (im *backlogImport) recognize(plan PlanID) {
	for _, row := range im.contentsOf(plan).tasks {
		a := im.byKey[row.Key]
		if row.Key == "" {
			continue
		}
		if a == nil {
			a = &arrival{BacklogItem: BacklogItem{TaskSpec: TaskSpec{Key: row.Key, Title: row.Title}}}
			im.byKey[row.Key] = a
		}
		a.row, a.id, a.Warnings = row, row.ID, nil
		switch {
		case a.Skip != "":
		case a.Title != row.Title:
			a.Warn("task %d has this key under another title; if this is a different backlog, give it a plan of its own with --slug", row.ID)
		case a.Status.Finished() && !row.Status.Finished():
			a.Warn("it is finished in %s, and task %d stays %s", im.source, row.ID, row.Status)
		}
	}
}

// objection says why an item cannot be a task, if it cannot.
func (im *backlogImport) objection(a *arrival, plan *Plan) string {
	if a.Status.Finished() && plan != nil && plan.Status != PlanDraft {
		return fmt.Sprintf("it is finished, and plan %s is no longer a draft, so only a review finishes a task there", plan.Slug)
	}
	t, err := im.draftTask(PhaseRow{}, 0, a.edit())
	t.Key, t.Status = a.Key, a.Status
	if err := cmp.Or(err, t.faults().Err()); err != nil {
		return err.Error()
	}
	return ""
}

// complete gives the tasks what a plan file cannot say.
func (im *backlogImport) complete(ids map[string]TaskID) error {
	for key, id := range ids {
		im.byKey[key].id = id
	}
	var phases []PhaseID
	for _, a := range im.arrivals {
		if a.Skip != "" {
			continue
		}
		t, err := im.Task(a.id)
		if err != nil {
			return err
		}
		if a.isNew() {
			phases = append(phases, t.PhaseID)
			err = im.fill(t, a)
		} else {
			err = im.addNewEdges(t, a)
		}
		if err := cmp.Or(err, im.addComments(a)); err != nil {
			return err
		}
	}
	return im.settlePhases(sortedSet(phases))
}

func (im *backlogImport) fill(t *Task, a *arrival) error {
	t.Status, t.CreatedAt = a.Status, cmp.Or(a.CreatedAt, a.UpdatedAt, im.now)
	if t.UpdatedAt = cmp.Or(a.UpdatedAt, t.CreatedAt); t.Status == Done {
		t.ReviewedBy = "import:" + im.source
	}
	if origin := im.byKey[a.FoundIn]; origin != nil && origin != a {
		t.FoundIn = origin.id
	}
	for _, link := range a.Links {
		if _, _, err := im.attach(t, link); CodeOf(err) == Invalid {
			a.Warn("a link was left out: %v", err)
		} else if err != nil {
			return err
		}
	}
	return im.put(t)
}

// addComments adds those that the task does not have yet.
func (im *backlogImport) addComments(a *arrival) error {
	notes, _, err := im.Notes(a.id, 0)
	if err != nil {
		return err
	}
	had := map[string]int{}
	for _, n := range notes {
		had[n.Body]++
	}
	for _, c := range a.Comments {
		if had[c.Body]--; had[c.Body] >= 0 || strings.TrimSpace(c.Body) == "" {
			continue
		}
		n, err := im.addNote(NewNote{Task: a.id, Author: cmp.Or(c.Author, im.source), Body: c.Body})
		if CodeOf(err) == Invalid {
			a.Warn("a comment was left out: %v", err)
			continue
		}
		if err != nil {
			return err
		}
		n.CreatedAt = cmp.Or(c.At, a.UpdatedAt, a.CreatedAt, im.now)
		if im.result.Notes++; !a.isNew() {
			im.emit(storedEvent{Kind: Updated, Task: a.id, Payload: fmt.Sprintf("note:%d", n.ID)})
		}
	}
	return nil
}

// settlePhases gives phases the statuses that their tasks imply.
func (im *backlogImport) settlePhases(ids []PhaseID) error {
	phases, err := loadEach(ids, im.Phase)
	for _, p := range phases {
		counts, to := im.PhaseCounts(p.ID), p.Status
		if counts.Unfinished() == 0 && !p.NeedsReview() {
			to = PhaseDone
		} else if counts.Done > 0 {
			to = PhaseInProgress
		}
		if to != p.Status {
			err = cmp.Or(err, im.movePhase(p, to))
		}
	}
	return err
}

func (im *backlogImport) report(general []string) {
	r := &im.result
	for _, warning := range general {
		r.Warnings = append(r.Warnings, Remark{Reason: warning})
	}
	for _, a := range im.arrivals {
		if a.row.ID != 0 {
			r.Skipped = append(r.Skipped, Remark{a.Key, fmt.Sprintf("already imported, as task %d", a.row.ID)})
		} else if a.Skip != "" {
			r.Skipped = append(r.Skipped, Remark{a.Key, a.Skip})
			continue
		}
		for _, warning := range a.Warnings {
			r.Warnings = append(r.Warnings, Remark{a.Key, warning})
		}
	}
}
