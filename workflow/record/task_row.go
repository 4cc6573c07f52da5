package record

import (
	"slices"
	"time"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
)

// A TaskLine is what a list shows of a task.
type TaskLine struct {
	ID        TaskID     `json:"id"`
	PlanID    PlanID     `json:"plan_id"`
	PhaseID   PhaseID    `json:"phase_id"`
	Title     string     `json:"title"`
	Status    TaskStatus `json:"status"`
	Role      Role       `json:"role"`
	Priority  Priority   `json:"priority"`
	ClaimedBy string     `json:"claimed_by"`
	Assignee  string     `json:"assignee,omitempty"`
	Labels    []string   `json:"labels,omitempty"`
	Type      string     `json:"type,omitempty"`
	Due       Date       `json:"due,omitempty"`
	Estimate  Estimate   `json:"estimate,omitempty"`
	Capped    bool       `json:"capped,omitempty"`
}

// A TaskRow is a task as the catalog has it: its line, and all that scheduling
// needs. It costs far less than a [Task].
type TaskRow struct {
	TaskLine
	TaskColumns

	// HasCommands is set if the task has gates.
	HasCommands bool `json:"-"`
	// HasChange is set if it has handed off a change that has not landed.
	HasChange      bool     `json:"-"`
	HasAttempts    bool     `json:"-"`
	ClaimedByAgent bool     `json:"-"`
	Links          []LinkID `json:"-"`
	PhaseSeq       int      `json:"-"`
	// In Unix milliseconds, or zero.
	HeartbeatMS, DeferUntilMS      int64 `json:"-"`
	CreatedMS, UpdatedMS, ClosedMS int64 `json:"-"`
}

// LinesOf returns the line of each row.
func LinesOf(rows []TaskRow) []TaskLine {
	return lists.Map(rows, func(row TaskRow) TaskLine { return row.TaskLine })
}

// RowColumns packs or unpacks a task's row.
func RowColumns(row *index.Row, r *TaskRow) {
	r.fieldColumns(row)
	index.Bool(row, &r.HasCommands)
	index.Bool(row, &r.HasChange)
	index.Bool(row, &r.HasAttempts)
	index.Bool(row, &r.ClaimedByAgent)
	index.Ints(row, &r.Links)
	index.Int(row, &r.PhaseSeq)
	index.Int(row, &r.HeartbeatMS)
	index.Int(row, &r.DeferUntilMS)
	index.Int(row, &r.CreatedMS)
	index.Int(row, &r.UpdatedMS)
	index.Int(row, &r.ClosedMS)
}

// Held reports whether an agent holds the task now.
func (r *TaskRow) Held() bool { return r.ClaimedBy != "" && !r.Status.Finished() }

// Overdue reports whether the task is unfinished, and its day has passed.
func (l *TaskLine) Overdue(today Date) bool {
	return l.Due != "" && l.Due < today && !l.Status.Finished()
}

// HeartbeatAt returns the holder's last sign of life.
func (r *TaskRow) HeartbeatAt() time.Time { return time.UnixMilli(r.HeartbeatMS).UTC() }

// Row returns the task as a list shows it.
func (t *Task) Row() TaskRow {
	row := TaskRow{
		HasCommands:    len(t.AllGates()) > 0,
		HasChange:      t.Work != nil,
		HasAttempts:    len(t.Attempts) > 0,
		ClaimedByAgent: t.ClaimedByAgent,
		HeartbeatMS:    Millis(t.HeartbeatAt),
		DeferUntilMS:   Millis(t.DeferUntil),
		CreatedMS:      t.CreatedAt.UnixMilli(),
		UpdatedMS:      t.UpdatedAt.UnixMilli(),
		ClosedMS:       Millis(t.Closed()),
	}
	row.takeFields(t)
	for _, link := range t.Links {
		row.Links = append(row.Links, link.ID)
	}
	return row
}

// Millis returns a time in Unix milliseconds, or zero for nil.
func Millis(t *time.Time) int64 {
	if t == nil {
		return 0
	}
	return t.UnixMilli()
}

// A TaskFilter picks tasks. A zero field picks all; the others must all match.
type TaskFilter struct {
	Plan     PlanID
	Phase    PhaseID
	Statuses []TaskStatus // any of these
	Role     Role
	Labels   []string // all of these
	Holder   string
	FieldFilter
}

// Matches reports whether the filter picks a task.
func (f *TaskFilter) Matches(row *TaskRow) bool {
	return (f.Plan == 0 || row.PlanID == f.Plan) &&
		(f.Phase == 0 || row.PhaseID == f.Phase) &&
		(len(f.Statuses) == 0 || slices.Contains(f.Statuses, row.Status)) &&
		(f.Role == "" || row.Role == f.Role) &&
		hasAll(row.Labels, f.Labels) &&
		(f.Holder == "" || row.Held() && row.ClaimedBy == f.Holder) &&
		f.matches(row)
}
