package transfer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// A taskUpdate merges what the source says now into a task of an earlier import.
type taskUpdate struct {
	*backlogImport
	item         *arrival
	task, theirs *record.Task
	// said is what the source said last time, and says is what to record now.
	said, says fingerprint
}

// update gives a task what has changed only at the source. It returns what the source says, except that a
// field in conflict keeps its old digest, so that it is listed until both sides agree.
func (im *backlogImport) update(t, theirs *record.Task, a *arrival, says fingerprint) (fingerprint, error) {
	u := &taskUpdate{backlogImport: im, item: a, task: t, theirs: theirs, said: fingerprintIn(t.Origin), says: says}
	if t.Origin.Said == "" {
		u.said = u.guessSaid()
		t.Creator = cmp.Or(t.Creator, a.Creator)
		if t.Status == theirs.Status {
			t.ClosedAt = cmp.Or(t.ClosedAt, theirs.ClosedAt)
		}
	}
	if slices.Equal(u.said, says) {
		return says, nil
	}
	before := *t
	u.rememberLacking()
	u.mergeScalars()
	u.mergeLabels()
	if err := u.mergeRelated(); err != nil {
		return nil, err
	}
	u.mergeDeps()
	if err := im.addLinks(t, a, u.said); err != nil {
		return nil, err
	}
	return u.says, u.save(&before)
}

// guessSaid stands in for the origin of a task that has none. If the task has not changed since the plan was
// made, it is what the source said. Otherwise its values stay, and it takes only what it cannot have had.
func (u *taskUpdate) guessSaid() fingerprint {
	ours := fingerprintOf(factsOf(u.View, u.task))
	if !u.task.UpdatedAt.After(u.plan.CreatedAt) {
		return ours
	}
	facts := slices.DeleteFunc(factsOf(u.View, u.theirs), func(f fact) bool {
		other := u.byKey[f.value]
		return (f.field == DepsField || f.field == RelatedField) && other != nil && other.isNew()
	})
	said := fingerprintOf(facts)
	agreed := u.plan.CreatedAt
	if u.task.Key == madeKey(u.task) { // the source has it from an export
		agreed = u.task.UpdatedAt
	}
	sourceChanged := u.item.UpdatedAt.IsZero() || u.item.UpdatedAt.After(agreed)
	theirs := scalarsOf(u.View, u.theirs)
	for i, our := range scalarsOf(u.View, u.task) {
		switch {
		case our.value == "" && slices.Contains([]string{"type", "due", "estimate", "parent"}, our.field):
			said = said.with(our.field, nil) // the first importers did not fill these
		case our.fact != theirs[i].fact && sourceChanged && !u.lacks(our.field):
			u.conflict(our.fact, theirs[i].fact, "nothing tells which side changed it")
		}
	}
	return said
}

func (u *taskUpdate) mergeScalars() {
	theirs := scalarsOf(u.View, u.theirs)
	for i, our := range scalarsOf(u.View, u.task) {
		their := theirs[i].fact
		if u.lacks(our.field) {
			u.says = u.says.with(our.field, u.said)
			continue
		}
		if our.fact == their || u.said.has(their) {
			continue
		}
		if why := u.whyKept(our.fact); why != "" {
			u.conflict(our.fact, their, why)
			u.says = u.says.with(our.field, u.said)
		} else {
			our.take(u.theirs)
		}
	}
}

// whyKept says why a field cannot take the source's new value, or returns "".
func (u *taskUpdate) whyKept(our fact) string {
	t := u.task
	terms := our.field == "description" || our.field == "acceptance"
	finishes := our.field == "status" && u.theirs.Status == record.Done
	switch {
	case !u.said.has(our):
		return "both changed it"
	case our.field == "status" && (t.Work != nil || t.HandOff != "" || t.Capped || t.Question != 0 || len(t.Starts) > 0):
		return "it was worked on here"
	case terms && (t.Work != nil || u.reviewing() && t.ClaimedBy != ""):
		return "it was worked on under these terms"
	case finishes && u.reviewing():
		return "only a review finishes it"
	case finishes && (len(t.AllGates()) > 0 || u.hasBlocker()):
		return "it has a gate or an open blocker"
	case finishes && slices.ContainsFunc(u.TaskRows(t.DependsOn), u.holdsBack):
		return "it waits here for a task that is not done"
	case our.field == "parent" && u.descends(u.theirs.Parent):
		return "it would be its own ancestor"
	}
	return ""
}

// holdsBack reports whether a dependency is unmet, and is one that the source does not know.
func (u *taskUpdate) holdsBack(on record.TaskRow) bool {
	theirs := slices.Contains(u.theirs.DependsOn, on.ID) || u.said.has(fact{DepsField, keyOf(u.View, on.ID)})
	return on.Status != record.Done && !theirs
}

func (u *taskUpdate) hasBlocker() bool {
	return len(u.IssueIDs(record.IssueFilter{Task: u.task.ID, Open: true, Severity: record.Blocker})) > 0
}

// descends reports whether id is the task or one of its descendants.
func (u *taskUpdate) descends(id record.TaskID) bool {
	for seen := map[record.TaskID]bool{}; id != 0 && id != u.task.ID && !seen[id]; {
		seen[id] = true
		row, _ := u.LookupTask(id)
		id = row.Parent
	}
	return id == u.task.ID
}

func (u *taskUpdate) conflict(our, their fact, why string) {
	const shown = 60
	u.item.conflicts = append(u.item.conflicts, fmt.Sprintf("the %s of task %d stays %q, and is %q in %s: %s",
		our.field, u.task.ID, text.Cut(our.value, shown), text.Cut(their.value, shown), u.source, why))
}

// mergeSet drops from ours what the source has dropped, and adds what it has added.
func mergeSet[T comparable](ours, theirs []T, said func(T) bool) []T {
	merged := slices.DeleteFunc(slices.Clone(ours), func(x T) bool { return said(x) && !slices.Contains(theirs, x) })
	for _, x := range theirs {
		if !said(x) && !slices.Contains(merged, x) {
			merged = append(merged, x)
		}
	}
	return merged
}

func (u *taskUpdate) mergeLabels() {
	unmentioned := slices.DeleteFunc(slices.Clone(u.task.Labels), func(label string) bool { return !u.lacksLabel(label) })
	u.task.Labels = mergeSet(u.task.Labels, slices.Concat(u.theirs.Labels, unmentioned), func(label string) bool {
		return u.said.has(fact{LabelsField, label})
	})
}

// mergeTasks is [mergeSet] for tasks. One that the source does not list this time stays.
func (u *taskUpdate) mergeTasks(field string, ours, theirs []record.TaskID) []record.TaskID {
	for _, id := range ours {
		if other := u.byKey[keyOf(u.View, id)]; other == nil || other.Skip != "" || u.lacks(field) {
			theirs = append(slices.Clip(theirs), id)
		}
	}
	merged := mergeSet(ours, theirs, func(id record.TaskID) bool { return u.said.has(fact{field, keyOf(u.View, id)}) })
	slices.Sort(merged)
	return merged
}

// mergeRelated leaves alone a relation that is stored with the other task, unless both have dropped it.
func (u *taskUpdate) mergeRelated() error {
	t := u.task
	incoming := u.RelatedFrom(t.ID)
	merged := u.mergeTasks(RelatedField, slices.Concat(t.Related, incoming), u.theirs.Related)
	isIncoming := func(id record.TaskID) bool { return slices.Contains(incoming, id) }
	t.Related = slices.DeleteFunc(slices.Clone(merged), isIncoming)
	for _, id := range incoming {
		if slices.Contains(merged, id) || slices.Contains(u.byKey[keyOf(u.View, id)].related, u.item) {
			continue
		}
		err := u.EditTask(id, func(other *record.Task) { other.Related = lists.Without(other.Related, t.ID) })
		if err != nil {
			return err
		}
	}
	return nil
}

// mergeDeps leaves out a new dependency that the changes here have made impossible to meet.
func (u *taskUpdate) mergeDeps() {
	t := u.task
	merged := u.mergeTasks(DepsField, t.DependsOn, u.theirs.DependsOn)
	t.DependsOn = slices.DeleteFunc(slices.Clone(t.DependsOn), func(id record.TaskID) bool {
		return !slices.Contains(merged, id) && !slices.Contains(t.PhaseDeps, id)
	})
	for _, on := range u.TaskRows(merged) {
		if slices.Contains(t.DependsOn, on.ID) {
			continue
		}
		without := t.DependsOn
		t.DependsOn = lists.SortedSet(append(slices.Clone(without), on.ID))
		u.PutChecked(t)
		if on.Status != record.Abandoned && u.CheckAcyclic(state.Node{Task: t.ID}) == nil {
			continue
		}
		t.DependsOn = without
		u.PutChecked(t)
		u.says = lists.Without(u.says, fact{DepsField, on.Key}.digest())
		u.item.conflicts = append(u.item.conflicts,
			fmt.Sprintf("task %d does not wait for %s, which here is abandoned or waits for it", t.ID, on.Key))
	}
}

// save stores and logs what has changed since before.
func (u *taskUpdate) save(before *record.Task) error {
	t := u.task
	ours, was := fingerprintOf(factsOf(u.View, t)), fingerprintOf(factsOf(u.View, before))
	var fields []string
	for _, f := range append(factsOf(u.View, t), factsOf(u.View, before)...) {
		if !slices.Contains(fields, f.field) && !slices.Equal(ours.only(f.field), was.only(f.field)) {
			fields = append(fields, f.field)
		}
	}
	if len(fields) == 0 {
		return nil
	}
	u.item.updated = slices.Concat(fields, u.item.updated)
	if before.UpdatedAt.Equal(u.item.UpdatedAt) && t.Status == before.Status {
		return u.Put(t) // neither side has edited it: the record is only read better now
	}
	if err := u.SaveTask(t, event.Updated, event.Edited(fields...)); err != nil || t.Status == before.Status {
		return err
	}
	u.Emit(event.New(event.StatusChanged, record.Owner{Task: t.ID}, event.Moved(before.Status, t.Status)))
	if before.Status.Finished() && !t.Status.Finished() {
		return rollup.Resume(u.Writer, t, false)
	}
	return nil
}
