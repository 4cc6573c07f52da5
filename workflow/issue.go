package workflow

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/index"
)

type issueRow struct {
	id         NoteID
	task       TaskID
	severity   Severity
	resolvedAs Resolution
}

func (i issueRow) pack() string {
	var w index.Writer
	w.Int(int64(i.id))
	w.Int(int64(i.task))
	w.Text(string(i.severity))
	w.Text(string(i.resolvedAs))
	return string(w)
}

func unpackIssue(value string) issueRow {
	r := index.Reader(value)
	return issueRow{NoteID(r.Int()), TaskID(r.Int()), Severity(r.Text()), Resolution(r.Text())}
}

func (v *View) issueIDs(table byte, keep func(issueRow) bool) (ids []NoteID) {
	for row := range values(v.catalog, index.Key(table), unpackIssue) {
		if keep(row) {
			ids = append(ids, row.id)
		}
	}
	return ids
}

// An IssueFilter picks issues. A zero field picks all.
type IssueFilter struct {
	Open, Closed bool
	Plan         PlanID
	Phase        PhaseID
	Task         TaskID
	Severity     Severity
	ResolvedAs   Resolution
}

// IssueIDs lists the issues that match, oldest first.
func (v *View) IssueIDs(f IssueFilter) []NoteID {
	keep := func(i issueRow) bool {
		if f.Task != 0 && i.task != f.Task || f.Severity != "" && i.severity != f.Severity || f.ResolvedAs != "" && i.resolvedAs != f.ResolvedAs {
			return false
		}
		if f.Plan == 0 && f.Phase == 0 {
			return true
		}
		row, _ := v.catalog.task(i.task)
		return (&TaskFilter{Plan: f.Plan, Phase: f.Phase}).matches(&row)
	}
	var ids []NoteID
	if f.Open || !f.Closed {
		ids = v.issueIDs(openIssues, keep)
	}
	if f.Closed || !f.Open {
		ids = append(ids, v.issueIDs(closedIssues, keep)...)
	}
	slices.Sort(ids)
	return ids
}

// Issues returns the issues that match, oldest first.
func (v *View) Issues(f IssueFilter) ([]*Note, error) { return loadEach(v.IssueIDs(f), v.Note) }

// Blockers lists the open issues of severity blocker in a plan, or in one of its phases.
func (v *View) Blockers(plan PlanID, phase PhaseID) []NoteID {
	return v.IssueIDs(IssueFilter{Open: true, Plan: plan, Phase: phase, Severity: Blocker})
}

// IssueKind is the kinds of note that an issue can be.
type IssueKind NoteKind

// Choices lists the values.
func (IssueKind) Choices() []string { return []string{"review", "blocker", "test"} }

// OpenIssue adds a note that must be resolved.
func (tx *Tx) OpenIssue(add NewNote) (*Note, error) {
	var f Faults
	oneOf(&f, "kind", IssueKind(add.Kind))
	oneOf(&f, "severity", add.Severity)
	if _, err := tx.TaskRow(add.Task); err != nil || f != nil {
		return nil, cmp.Or(f.Err(), err)
	}
	return tx.AddNote(add)
}

func (v *View) issue(id NoteID) (*Note, error) {
	n, err := v.Note(id)
	if err == nil && n.Severity == "" {
		return nil, Invalid.Errorf("note %d has no severity, so it is not an issue", id).WithHint("stint issue list --open")
	}
	return n, err
}

// ResolveIssue closes an issue, as fixed unless as says otherwise. Deferring or
// rejecting it needs a reason.
func (tx *Tx) ResolveIssue(id NoteID, as Resolution, body string) (*Note, error) {
	n, err := tx.issue(id)
	if err != nil {
		return nil, err
	}
	if n.ResolvedAt != nil {
		return nil, Invalid.Errorf("issue %d was already resolved by %s", id, n.ResolvedBy).WithHint("stint issue list --open")
	}
	var f Faults
	as = cmp.Or(as, Fixed)
	if oneOf(&f, "as", as); as != Fixed {
		f.required("body", body)
	}
	n.ResolvedAt, n.ResolvedBy, n.ResolvedAs, n.Resolution = new(tx.now), tx.actor, as, body
	if err := cmp.Or(f.Err(), tx.put(n), tx.logNote(n, "resolve issue", "resolve", "")); err != nil {
		return nil, err
	}
	return n, tx.afterIssue(n)
}

// afterIssue runs the rollup that a blocker may have held.
func (tx *Tx) afterIssue(n *Note) error {
	if row, ok := tx.catalog.task(n.TaskID); ok && n.Severity == Blocker {
		return tx.rollUp(row.PhaseID, row.ID)
	}
	return nil
}

// LinkIssue points from another task at an issue.
func (tx *Tx) LinkIssue(id NoteID, to TaskID) (TaskLink, error) {
	n, err := tx.issue(id)
	if err != nil {
		return TaskLink{}, err
	}
	return tx.AddLink(to, Link{Kind: IssueLink, Value: fmt.Sprint(id), Label: fmt.Sprintf("issue on task %d", n.TaskID)})
}

// checkDeletable makes every finding of a strict plan come to an end that is recorded.
func (v *View) checkDeletable(n *Note) error {
	row, onTask := v.catalog.task(n.TaskID)
	if !onTask || n.Severity == "" || n.ResolvedAt != nil {
		return nil
	}
	plan, err := v.Plan(row.PlanID)
	if err == nil && plan.Strict() {
		err = Invalid.Errorf("issue %d is open, and plan %s is strict, so it must be resolved first", n.ID, plan.Slug).
			WithHint("stint issue resolve %d --as rejected --body TEXT", n.ID)
	}
	return err
}

// checkIssuesDeletable is [View.checkDeletable] for the issues that would go with a task or a phase.
func (v *View) checkIssuesDeletable(f IssueFilter) error {
	f.Open = true
	issues, err := v.Issues(f)
	if err != nil || len(issues) == 0 {
		return err
	}
	return v.checkDeletable(issues[0])
}
