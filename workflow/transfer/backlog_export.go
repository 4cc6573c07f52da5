package transfer

import (
	"cmp"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// An Outgoing is what an export to another tracker holds.
type Outgoing struct {
	Tasks []*Departure
	// Skipped has the lines of that tracker's own records which an import made no task of.
	Skipped []string
}

// A Departure is a task on its way to another tracker. If it came from there, it knows what has changed since.
type Departure struct {
	*record.Task
	// Rest is its record in that tracker without the texts, if it has one.
	Rest        string
	Notes       []*record.Note
	Plan, Phase string
	// InSprint is set if the phase has dates, which no import gives it.
	InSprint bool

	view      *workflow.View
	said, now fingerprint
	names     map[record.TaskID]string
}

// ExportBacklog gathers the tasks of a plan, or of every plan if that is zero, for a tracker.
func ExportBacklog(v *workflow.View, plan record.PlanID, tracker string) (*Outgoing, error) {
	out := &Outgoing{}
	names, taken := map[record.TaskID]string{}, map[string]bool{}
	for p := range v.PlansIn(plan) {
		tasks, err := v.PlanTasks(p.ID)
		if err != nil {
			return nil, err
		}
		for _, t := range tasks {
			d, err := depart(v, t, tracker)
			if err != nil {
				return nil, err
			}
			name := t.Key
			theirs := t.Origin.Source == tracker || t.Origin.Source == "" && p.Title == planTitle(tracker)
			if !theirs || name == "" || taken[name] { // another source's keys, such as 3, mean nothing there
				name = madeKey(t)
			}
			taken[name] = true
			names[t.ID] = name
			d.names = names
			d.Plan = p.Slug
			out.Tasks = append(out.Tasks, d)
		}
		skipped, err := skippedIn(v, p.ID, tracker)
		if err != nil {
			return nil, err
		}
		for _, a := range skipped {
			out.Skipped = append(out.Skipped, a.Body)
		}
	}
	return out, nil
}

func depart(v *workflow.View, t *record.Task, tracker string) (*Departure, error) {
	notes, _, err := v.Notes(t.ID, 0)
	phase, _ := v.LookupPhase(t.PhaseID)
	d := &Departure{Task: t, Notes: notes, Phase: phase.Title, InSprint: phase.Start != "" || phase.End != "", view: v}
	if t.Origin.Source == tracker {
		both := *t
		both.Related = slices.Concat(t.Related, v.RelatedFrom(t.ID))
		d.Rest = t.Origin.Rest
		d.said = fingerprintIn(t.Origin)
		d.now = fingerprintOf(factsOf(v, &both))
	}
	return d, err
}

const madeKeyPrefix = "stint-"

// madeKey is the id of a task in a tracker that it did not come from.
func madeKey(t *record.Task) string { return madeKeyPrefix + t.UID[:min(len(t.UID), 10)] }

// Name returns a task's id in the tracker. One that is not exported has its key, if any.
func (d *Departure) Name(id record.TaskID) string {
	row, _ := d.view.LookupTask(id)
	return cmp.Or(d.names[id], row.Key)
}

// Changed reports whether a field differs from what the tracker last said.
func (d *Departure) Changed(field string) bool {
	return d.said == nil || !slices.Equal(d.said.only(field), d.now.only(field))
}

// Said reports whether the tracker gave a field this value, or one of its values.
func (d *Departure) Said(field, value string) bool { return d.said.has(fact{field, value}) }

// Lost reports whether the tracker gave a field a value that it no longer has.
func (d *Departure) Lost(field, value string) bool {
	return d.Said(field, value) && !d.now.has(fact{field, value})
}

// Gained names the tasks that a field has, and the tracker did not give it.
func (d *Departure) Gained(field string, ids ...record.TaskID) []string {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id record.TaskID) bool { return d.Said(field, keyOf(d.view, id)) })
	return lists.Without(lists.Map(ids, d.Name), "")
}

// Awaited lists the tasks that it waits for, except its children, for which a parent waits in any tracker.
func (d *Departure) Awaited() []record.TaskID {
	children := d.view.Children(d.ID)
	isChild := func(id record.TaskID) bool { return slices.Contains(children, id) }
	return slices.DeleteFunc(slices.Clone(d.DependsOn), isChild)
}
