package insight

import (
	"slices"

	"github.com/stint/stint/workflow/record"
)

// A Spread sums up how long some tasks took.
type Spread struct {
	Tasks    int   `json:"tasks"`
	MedianMS int64 `json:"median_ms"`
	// P90MS is the least time within which nine in ten were done.
	P90MS int64 `json:"p90_ms"`
}

func spreadOf(millis []int64) Spread {
	n := len(millis)
	if n == 0 {
		return Spread{}
	}
	slices.Sort(millis)
	return Spread{Tasks: n, MedianMS: (millis[(n-1)/2] + millis[n/2]) / 2, P90MS: millis[(9*n+9)/10-1]}
}

// measureTimes takes a negative time as none, since the clocks of clones differ.
func (b *reporter) measureTimes(r *Report, finished []record.TaskRow) error {
	var cycles, leads []int64
	for _, row := range finished {
		leads = append(leads, max(row.ClosedMS-row.CreatedMS, 0))
		t, err := b.view.Task(row.ID)
		if err != nil {
			return err
		}
		if t.ClaimedAt == nil {
			continue
		}
		started := t.ClaimedAt.UnixMilli()
		if len(t.Attempts) > 0 { // a run may have claimed it more than once
			started = min(started, t.Attempts[0].StartedAt.UnixMilli())
		}
		if started != row.ClosedMS { // or else closing it made the claim, and nobody had started it
			cycles = append(cycles, max(row.ClosedMS-started, 0))
		}
	}
	r.CycleTime = spreadOf(cycles)
	r.LeadTime = spreadOf(leads)
	return nil
}
