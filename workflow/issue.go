package workflow

import (
	"cmp"
	"fmt"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// OpenIssue adds a note that must be resolved.
func (tx *Tx) OpenIssue(add record.NewNote) (*record.Note, error) {
	var f record.Faults
	record.OneOf(&f, "kind", record.IssueKind(add.Kind))
	record.OneOf(&f, "severity", add.Severity)
	if err := f.Err(); err != nil {
		return nil, err
	}
	if _, err := tx.TaskRow(add.Task); err != nil {
		return nil, err
	}
	return tx.AddNote(add)
}

// ResolveIssue closes an issue, as fixed unless as says otherwise. Deferring or
// rejecting it needs a reason.
func (tx *Tx) ResolveIssue(id record.NoteID, as record.Resolution, body string) (*record.Note, error) {
	n, err := issue(tx.View, id)
	if err != nil {
		return nil, err
	}
	if n.ResolvedAt != nil {
		return nil, record.Invalid.Errorf("issue %d was already resolved by %s", id, n.ResolvedBy).
			WithRemedy(remedy.ListOpenIssues())
	}
	var f record.Faults
	as = cmp.Or(as, record.Fixed)
	record.OneOf(&f, "as", as)
	if as != record.Fixed {
		f.Required("body", body)
	}
	n.ResolvedAt = new(tx.Now())
	n.ResolvedBy = tx.Actor()
	n.ResolvedAs = as
	n.Resolution = body
	if err := f.Err(); err != nil {
		return nil, err
	}
	if err := tx.raw.Put(n); err != nil {
		return nil, err
	}
	if err := tx.logNote(n, "resolve issue", event.IssueResolved, ""); err != nil {
		return nil, err
	}
	if err := tx.unblockAnswered(n); err != nil {
		return nil, err
	}
	return n, rollup.AfterIssue(tx.raw, n)
}

// ResolveFixed closes some of a task's own issues as fixed.
func (tx *Tx) ResolveFixed(task record.TaskID, issues []record.NoteID, body string) error {
	for _, id := range lists.SortedSet(issues) {
		n, err := tx.ResolveIssue(id, record.Fixed, body)
		if err != nil {
			return err
		}
		if n.TaskID != task {
			return record.Invalid.Errorf("issue %d is not one of task %d", id, task).WithRemedy(remedy.ListTaskIssues(task))
		}
	}
	return nil
}

// LinkIssue points from another task at an issue.
func (tx *Tx) LinkIssue(id record.NoteID, to record.TaskID) (record.TaskLink, error) {
	n, err := issue(tx.View, id)
	if err != nil {
		return record.TaskLink{}, err
	}
	return tx.AddLink(to, record.Link{
		Kind:  record.IssueLink,
		Value: fmt.Sprint(id),
		Label: fmt.Sprintf("issue on task %d", n.TaskID),
	})
}

func issue(v *View, id record.NoteID) (*record.Note, error) {
	n, err := v.Note(id)
	if err == nil && n.Severity == "" {
		return nil, record.Invalid.Errorf("note %d has no severity, so it is not an issue", id).
			WithRemedy(remedy.ListOpenIssues())
	}
	return n, err
}

// checkDeletable refuses to delete an open issue of a strict plan, which must record how each one
// ended.
func checkDeletable(v *View, n *record.Note) error {
	row, onTask := v.LookupTask(n.TaskID)
	if !onTask || n.Severity == "" || n.ResolvedAt != nil {
		return nil
	}
	plan, err := v.Plan(row.PlanID)
	if err == nil && plan.Strict() {
		err = record.Invalid.Errorf("issue %d is open, and plan %s is strict, so it must be resolved first", n.ID,
			plan.Slug).
			WithRemedy(remedy.RejectIssue(n.ID))
	}
	return err
}

// checkIssuesDeletable is [checkDeletable] for the issues that would go with a task or a phase.
func checkIssuesDeletable(v *View, f record.IssueFilter) error {
	f.Open = true
	issues, err := v.Issues(f)
	if err != nil || len(issues) == 0 {
		return err
	}
	return checkDeletable(v, issues[0])
}
