package transfer

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// A Backlog is what another tracker holds, in stint's terms.
type Backlog struct {
	// Source names the tracker, and Slug the plan that takes its items.
	Source, Slug string
	// SlugChosen is set if a person named the plan, and so vouches that the items belong there.
	SlugChosen bool
	// Address starts the URL of each item, if the source has such URLs.
	Address string
	// Review makes a new plan a draft whose tasks need a review.
	Review bool
	Items  []BacklogItem
	// Lacks names the fields that the file has no column or member for. A task keeps what it has in those.
	Lacks []string
	// Warnings are about the backlog as a whole.
	Warnings []string
}

// A BacklogItem is one record of a [Backlog]. Its Key is its id there, and
// Deps, Parent, Related, DuplicateOf and FoundIn hold the keys of others.
type BacklogItem struct {
	TaskSpec
	Status record.TaskStatus
	// Holder has the work in hand, if that is not the assignee.
	Holder string
	// Standing is set on a record that stays open for good, so that nothing may wait for it.
	Standing bool
	FoundIn  string
	// Group titles the phase of an item that has no parent and no children.
	Group string
	// GroupDescription describes that phase.
	GroupDescription string
	Links            []record.Link
	Comments         []Comment
	Creator          string
	// A time is zero if the source does not have it.
	CreatedAt, UpdatedAt, ClosedAt time.Time

	// Raw is the source's own record, and Rest is that without its texts. An export to
	// the same tracker needs the first if the item is skipped, and else the second.
	Raw, Rest string

	// Skip says why the record is not to be imported.
	Skip     string
	Warnings []string
}

// A Comment becomes a note.
type Comment struct {
	// ID lasts when the comment is edited. It is empty if the source has none.
	ID           string
	Author, Body string
	At           time.Time
}

// Warn records something that the import of an item loses or guesses.
func (item *BacklogItem) Warn(format string, args ...any) {
	item.Warnings = append(item.Warnings, fmt.Sprintf(format, args...))
}

// A BacklogResult accounts for every item: each is one of Tasks, of Updated or of Skipped.
type BacklogResult struct {
	Plan *record.Plan `json:"plan"`
	// Phases, Tasks and Notes count what was added.
	Phases int `json:"phases"`
	Tasks  int `json:"tasks"`
	Notes  int `json:"notes"`
	// Updated names the fields that took the source's changes, and Conflicts those that changed on both sides.
	Updated   []Remark `json:"updated"`
	Conflicts []Remark `json:"conflicts"`
	Skipped   []Remark `json:"skipped"`
	Warnings  []Remark `json:"warnings"`
}

// A Remark says why a record was skipped, or deserves a look.
type Remark struct {
	Key    string `json:"key"`
	Reason string `json:"reason"`
}

// ImportBacklog makes a plan of a backlog. If that plan exists, it takes what is new at the
// source or has changed only there, and nothing that was deleted here comes back.
func ImportBacklog(rules *workflow.Tx, b *Backlog) (*BacklogResult, error) {
	tx := rules.State(state.Key{})
	im := &backlogImport{Writer: tx, source: b.Source, lacking: b.Lacks, byKey: make(map[string]*arrival, len(b.Items))}
	if err := im.openPlan(b); err != nil {
		return nil, err
	}
	if err := im.admit(b); err != nil {
		return nil, err
	}
	im.findParents()
	im.findRelations()
	im.findEdges()
	imported, err := ImportPlan(rules, &PlanSpec{Slug: im.plan.Slug, Phases: im.phases(), keysOnly: true}, true)
	if err != nil {
		return nil, err
	}
	im.result = BacklogResult{Plan: imported.Plan, Phases: imported.Phases, Tasks: imported.Tasks}
	if err := im.complete(imported.IDs); err != nil {
		return nil, err
	}
	if err := im.keepSkipped(); err != nil {
		return nil, err
	}
	im.report(slices.Concat(b.Warnings, im.warnings))
	tx.Describe("import %s into plan %s: %d tasks, %d notes", b.Source, im.plan.Slug, im.result.Tasks, im.result.Notes)
	return &im.result, nil
}

type backlogImport struct {
	*state.Writer
	source  string
	lacking []string
	// warnings are about the file as a whole.
	warnings []string
	plan     *record.Plan
	result   BacklogResult
	dropped  dropped

	// arrivals has the items in their order. byKey also has the plan's other tasks.
	arrivals []*arrival
	byKey    map[string]*arrival
}

// openPlan finds the backlog's plan, or makes it. An existing plan keeps its terms.
func (im *backlogImport) openPlan(b *Backlog) (err error) {
	if strings.TrimSpace(b.Slug) == "" {
		return record.Invalid.Errorf("the slug must not be blank")
	}
	im.plan, err = mergeTarget(im.View, &PlanSpec{Slug: b.Slug})
	switch {
	case err != nil:
		return err
	case im.plan == nil:
		return im.createPlan(b)
	case b.Review && im.plan.Review == record.ReviewNone:
		return record.Invalid.Errorf("plan %s exists, and its tasks need no review", im.plan.Slug).
			WithHint("stint plan update %s --review required", im.plan.Slug)
	case im.plan.IsBacklog():
		return nil
	}
	im.dropped, err = droppedFrom(im.View, im.plan.ID)
	if err != nil {
		return record.Unavailable.Wrap(err)
	}
	im.plan.Source = im.source
	im.plan.Dropped = lists.SortedSet(im.dropped.keys)
	return im.SavePlan(im.plan, event.PlanUpdated, event.Edited("source"))
}

func (im *backlogImport) createPlan(b *Backlog) (err error) {
	edit := record.PlanEdit{Title: new(planTitle(b.Source)), Slug: &b.Slug}
	if !b.Review {
		edit.Review = new(record.ReviewNone)
		edit.Status = new(record.PlanApproved)
	}
	im.plan, err = workflow.Rules(im.Writer).CreatePlan(edit, "")
	if err != nil {
		return err
	}
	im.plan.Source = b.Source
	return im.Put(im.plan)
}

func planTitle(source string) string { return "Imported from " + source }

// reviewing reports whether only a review may finish a task of the plan. A draft
// takes finished work, since whoever approves the plan sees it.
func (im *backlogImport) reviewing() bool {
	return im.plan.Review != record.ReviewNone && im.plan.Status != record.PlanDraft
}

func (im *backlogImport) report(general []string) {
	r := &im.result
	for _, warning := range general {
		r.Warnings = append(r.Warnings, Remark{Reason: warning})
	}
	for _, a := range im.arrivals {
		switch {
		case len(a.updated) > 0:
			r.Updated = append(r.Updated, Remark{a.Key, fmt.Sprintf("task %d: %s", a.id, strings.Join(a.updated, ", "))})
		case a.row.ID != 0:
			r.Skipped = append(r.Skipped, Remark{a.Key, fmt.Sprintf("already imported, as task %d", a.id)})
		case a.Skip != "":
			r.Skipped = append(r.Skipped, Remark{a.Key, a.Skip})
			continue
		}
		for _, conflict := range a.conflicts {
			r.Conflicts = append(r.Conflicts, Remark{a.Key, conflict})
		}
		if a.row.ID == 0 || len(a.updated) > 0 { // or else an earlier import has said so
			for _, warning := range a.Warnings {
				r.Warnings = append(r.Warnings, Remark{a.Key, warning})
			}
		}
		if a.leftAlone != "" {
			r.Warnings = append(r.Warnings, Remark{a.Key, a.leftAlone})
		}
	}
}
