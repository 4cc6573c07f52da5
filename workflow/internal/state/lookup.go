package state

import (
	"iter"
	"strings"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/workflow/record"
)

// LookupTask returns a task's row, and whether it exists.
func (v *View) LookupTask(id record.TaskID) (record.TaskRow, bool) { return v.catalog.task(id) }

// LookupPhase returns a phase's row, and whether it exists.
func (v *View) LookupPhase(id record.PhaseID) (record.PhaseRow, bool) { return v.catalog.phase(id) }

// LookupPlan returns a plan's row, and whether it exists.
func (v *View) LookupPlan(id record.PlanID) (record.PlanRow, bool) { return v.catalog.plan(id) }

// LookupSlug returns the plan that has a slug, and whether there is one.
func (v *View) LookupSlug(slug string) (record.PlanID, bool) { return v.catalog.planWithSlug(slug) }

// LookupLink returns the task that has a link, and whether there is one.
func (v *View) LookupLink(id record.LinkID) (record.TaskID, bool) {
	return lookup(v.catalog, index.Key(linkOwners, int64(id)), unpackInt[record.TaskID])
}

// TasksIn yields a phase's tasks, by seq.
func (v *View) TasksIn(id record.PhaseID) iter.Seq[record.TaskRow] { return v.catalog.tasksOf(id) }

// TaskIDsIn is [View.TasksIn] for the ids alone.
func (v *View) TaskIDsIn(id record.PhaseID) iter.Seq[record.TaskID] { return v.catalog.taskIDsOf(id) }

// Queue yields the tasks in todo of some plans, in the order in which work is given out: by priority, then
// by plan, phase and seq. With a role it yields only those for that role.
func (v *View) Queue(plans []record.PlanRow, role record.Role) iter.Seq[record.TaskRow] {
	return func(yield func(record.TaskRow) bool) {
		for rank := range int64(record.Urgent - record.Low + 1) {
			for _, plan := range plans {
				for position, wanted := range v.catalog.Scan(index.Key(queue, rank, int64(plan.ID))) {
					if role != "" && record.Role(wanted) != role {
						continue
					}
					if row, _ := v.catalog.task(record.TaskID(index.Last(position))); !yield(row) {
						return
					}
				}
			}
		}
	}
}

// QueueOf is [View.Queue] for the tasks that are assigned to an agent, in any plan.
func (v *View) QueueOf(agent string) iter.Seq[record.TaskRow] {
	return v.catalog.Tasks(values(v.catalog, assignedPrefix(agent), unpackInt[record.TaskID]))
}

// IssueRows yields the open issues, or else the closed ones, oldest first.
func (v *View) IssueRows(open bool) iter.Seq[IssueRow] {
	if open {
		return values(v.catalog, index.Key(openIssues), unpackIssue)
	}
	return values(v.catalog, index.Key(closedIssues), unpackIssue)
}

// ConflictIDs yields the open issues that merges have left, oldest first.
func (v *View) ConflictIDs() iter.Seq[record.NoteID] {
	return IDs[record.NoteID](v.catalog, index.Key(openConflicts))
}

// RunIDs yields the notes of the runs on a plan's or its phases' work.
func (v *View) RunIDs(plan record.PlanID) iter.Seq[record.NoteID] {
	return IDs[record.NoteID](v.catalog, index.Key(planRuns, int64(plan)))
}

// PathsWithCommands yields the paths of the phases and the tasks that have gates.
func (v *View) PathsWithCommands() iter.Seq[string] {
	return values(v.catalog, index.Key(withCommands), strings.Clone)
}

// Has reports whether a plan, phase or task exists.
func (v *View) Has(o record.Owner) bool { return v.CheckOwner(o) == nil }

// CheckOwner returns an error if the plan, phase or task does not exist.
func (v *View) CheckOwner(owner record.Owner) (err error) {
	switch {
	case owner.Task != 0:
		_, err = v.TaskRow(owner.Task)
	case owner.Phase != 0:
		_, err = v.PhaseRow(owner.Phase)
	case owner.Plan != 0:
		_, err = v.PlanRow(owner.Plan)
	}
	return err
}
