package transfer

import (
	"fmt"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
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
// Deps, Parent, Related, DuplicateOf and FoundIn hold the keys of others.
type BacklogItem struct {
	TaskSpec
	// Status is todo, blocked, done or abandoned: nobody holds an imported task.
	Status  record.TaskStatus
	FoundIn string
	// Group titles the phase of an item that has no parent and no children.
	Group    string
	Links    []record.Link
	Comments []Comment
	Creator  string
	// A time is zero if the source does not have it.
	CreatedAt, UpdatedAt, ClosedAt time.Time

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
	Plan *record.Plan `json:"plan"`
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
// lacks. It changes no status of a task that is already there, and brings back
// nothing that was deleted.
func ImportBacklog(rules *workflow.Tx, b *Backlog) (*BacklogResult, error) {
	tx := rules.State(state.Key{})
	im := &backlogImport{Writer: tx, source: b.Source, byKey: make(map[string]*arrival, len(b.Items))}
	spec := &PlanSpec{Title: "Imported from " + b.Source, Slug: b.Slug, keysOnly: true}
	plan, err := mergeTarget(tx.View, spec)
	if err != nil {
		return nil, err
	}
	if plan != nil {
		im.dropped, err = droppedFrom(tx.View, plan.ID)
		if err != nil {
			return nil, record.Unavailable.Wrap(err)
		}
	}
	im.admit(b.Items, plan)
	im.findParents()
	im.findRelations()
	im.findEdges()
	spec.Phases = im.phases()
	imported, err := ImportPlan(workflow.Rules(tx), spec, true)
	if err != nil {
		return nil, err
	}
	im.result = BacklogResult{Plan: imported.Plan, Phases: imported.Phases, Tasks: imported.Tasks}
	if err := im.complete(imported.IDs); err != nil {
		return nil, err
	}
	im.report(b.Warnings)
	tx.Describe("import %s into plan %s: %d tasks, %d notes", b.Source, imported.Plan.Slug, im.result.Tasks, im.result.Notes)
	return &im.result, nil
}

type backlogImport struct {
	*state.Writer
	source  string
	result  BacklogResult
	dropped dropped

	// arrivals has the items in their order. byKey also has the plan's other tasks.
	arrivals []*arrival
	byKey    map[string]*arrival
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
