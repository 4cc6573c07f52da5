package schedule

import (
	"slices"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// StaleClaims lists the tasks in progress whose holder has been silent for longer than ttl.
func StaleClaims(v *state.View, ttl time.Duration) []record.TaskRow {
	return slices.DeleteFunc(lists.Collect(v.ActiveTasks()), func(row record.TaskRow) bool {
		return !IsStale(v, &row, ttl)
	})
}

// IsSilent reports whether a task is in progress and its holder has been silent for longer than ttl.
func IsSilent(v *state.View, row *record.TaskRow, ttl time.Duration) bool {
	return row.Status == record.InProgress && v.Now().Sub(row.HeartbeatAt()) > ttl
}

// IsStale reports whether a task's holder is a silent agent. A person sends no heartbeats.
func IsStale(v *state.View, row *record.TaskRow, ttl time.Duration) bool {
	return IsSilent(v, row, ttl) && (row.ClaimedByAgent || !v.IsPerson(row.ClaimedBy))
}
