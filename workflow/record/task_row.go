package record

import (
	"time"
)

// A TaskLine is what a list shows of a task.
type TaskLine struct {
	ID        TaskID     `json:"id"`
	PlanID    PlanID     `json:"plan_id"`
	PhaseID   PhaseID    `json:"phase_id"`
	Title     string     `json:"title"`
	Status    TaskStatus `json:"status"`
	Role      Role       `json:"role"`
	Priority  int        `json:"priority"`
	ClaimedBy string     `json:"claimed_by"`
	Assignee  string     `json:"assignee,omitempty"`
	Labels    []string   `json:"labels,omitempty"`
	Capped    bool       `json:"capped,omitempty"`
}

// A TaskRow is a task as the catalog has it: its line, and all that scheduling
// needs. It costs far less than a [Task].
type TaskRow struct {
	TaskLine
	Seq       int      `json:"-"`
	Key       string   `json:"-"`
	Scope     []string `json:"-"`
	Locks     []string `json:"-"`
	DependsOn []TaskID `json:"-"`
	// HasCommands is set if the task has an acceptance check or gates.
	HasCommands bool `json:"-"`

	PhaseDeps []TaskID `json:"-"`
	Follows   PhaseID  `json:"-"`
	Links     []LinkID `json:"-"`
	PhaseSeq  int      `json:"-"`
	// In Unix milliseconds, or zero.
	HeartbeatMS, DeferUntilMS int64 `json:"-"`
}

// Held reports whether an agent holds the task now.
func (r *TaskRow) Held() bool { return r.ClaimedBy != "" && !r.Status.Finished() }

// HeartbeatAt returns the holder's last sign of life.
func (r *TaskRow) HeartbeatAt() time.Time { return time.UnixMilli(r.HeartbeatMS).UTC() }

// Row returns the task as a list shows it.
func (t *Task) Row() TaskRow {
	row := TaskRow{
		TaskLine: TaskLine{ID: t.ID, PlanID: t.PlanID, PhaseID: t.PhaseID, Title: t.Title, Status: t.Status, Role: t.Role, Priority: t.Priority, ClaimedBy: t.ClaimedBy, Assignee: t.Assignee, Labels: t.Labels, Capped: t.Capped},
		Seq:      t.Seq, Key: t.Key, Scope: t.Scope, Locks: t.Locks, DependsOn: t.DependsOn, HasCommands: len(t.AllGates()) > 0,
		PhaseDeps: t.PhaseDeps, Follows: t.Follows, HeartbeatMS: Millis(t.HeartbeatAt), DeferUntilMS: Millis(t.DeferUntil),
	}
	for _, link := range t.Links {
		row.Links = append(row.Links, link.ID)
	}
	return row
}

func Millis(t *time.Time) int64 {
	if t == nil {
		return 0
	}
	return t.UnixMilli()
}
