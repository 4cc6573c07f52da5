package state

import (
	"slices"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// IssuesWhere lists those of the open issues, or else of the closed ones, that keep accepts.
func (v *View) IssuesWhere(open bool, keep func(IssueRow) bool) (ids []record.NoteID) {
	for row := range v.IssueRows(open) {
		if keep(row) {
			ids = append(ids, row.ID)
		}
	}
	return ids
}

// IssueIDs lists the issues that match, oldest first.
func (v *View) IssueIDs(f record.IssueFilter) []record.NoteID {
	keep := func(i IssueRow) bool {
		if f.Task != 0 && i.Task != f.Task || f.Severity != "" && i.Severity != f.Severity ||
			f.ResolvedAs != "" && i.ResolvedAs != f.ResolvedAs {
			return false
		}
		if f.Plan == 0 && f.Phase == 0 {
			return true
		}
		row, _ := v.LookupTask(i.Task)
		return (&record.TaskFilter{Plan: f.Plan, Phase: f.Phase}).Matches(&row)
	}
	var ids []record.NoteID
	if f.Open || !f.Closed {
		ids = v.IssuesWhere(true, keep)
	}
	if f.Closed || !f.Open {
		ids = append(ids, v.IssuesWhere(false, keep)...)
	}
	slices.Sort(ids)
	return ids
}

// Issues returns the issues that match, oldest first.
func (v *View) Issues(f record.IssueFilter) ([]*record.Note, error) {
	return lists.MapErr(v.IssueIDs(f), v.Note)
}

// Blockers lists the open issues of severity blocker in a plan, or in one of its phases.
func (v *View) Blockers(plan record.PlanID, phase record.PhaseID) []record.NoteID {
	return v.IssueIDs(record.IssueFilter{Open: true, Plan: plan, Phase: phase, Severity: record.Blocker})
}

// IssueRow is an issue as the catalog has it.
type IssueRow struct {
	ID         record.NoteID
	Task       record.TaskID
	Severity   record.Severity
	ResolvedAs record.Resolution
}

func (i IssueRow) pack() string { return index.Pack(&i, issueColumns) }

func issueColumns(row *index.Row, r *IssueRow) {
	index.Int(row, &r.ID)
	index.Int(row, &r.Task)
	index.Text(row, &r.Severity)
	index.Text(row, &r.ResolvedAs)
}

func unpackIssue(value string) IssueRow { return index.Unpack(value, issueColumns) }
