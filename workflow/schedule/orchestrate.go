package schedule

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// Limits of a wave of parallel work.
const (
	MaxBatch = 200
	MaxWave  = 100
)

// NextBatch picks ready tasks that can all run beside each other and beside the
// held ones, in their turn. It claims nothing. size is clamped to 1..MaxBatch.
func NextBatch(v *state.View, f record.TaskFilter, size int) []record.TaskRow {
	s := newScheduler(v, f)
	batch := []record.TaskRow{}
	for row := range s.readyInTurn() {
		if slices.ContainsFunc(batch, func(other record.TaskRow) bool {
			return Collides(&row, &other)
		}) || !s.clearOfHeld(&row) || v.IsPerson(row.Assignee) {
			continue
		}
		batch = append(batch, row)
		if len(batch) >= min(size, MaxBatch) || len(row.Scope) == 0 {
			break
		}
	}
	return batch
}

// clearOfHeld ignores the footprint of a held task that declares none, or a single one would stop all work.
func (s *scheduler) clearOfHeld(row *record.TaskRow) bool {
	_, taken := s.readiness.Rival(row, func(held *record.TaskRow) bool {
		return len(held.Scope) > 0 && Collides(row, held)
	})
	return !taken
}

// NextToDispatch returns the first task of [NextBatch], or says why there is none.
func NextToDispatch(v *state.View, f record.TaskFilter) (*record.Task, error) {
	if batch := NextBatch(v, f, 1); len(batch) > 0 {
		return v.Task(batch[0].ID)
	}
	return nil, newScheduler(v, f).whyNone()
}

// An Overlap is two tasks that must not run side by side.
type Overlap struct {
	A      record.TaskID `json:"a"`
	B      record.TaskID `json:"b"`
	Reason string        `json:"reason"`
}

// Overlaps vets a wave of tasks. It is safe if there are none.
func Overlaps(v *state.View, wave []record.TaskID) ([]Overlap, error) {
	if len(wave) == 0 || len(wave) > MaxWave {
		return nil, record.Invalid.Errorf("tasks: give between 1 and %d, not %d", MaxWave, len(wave))
	}
	rows, err := lists.MapErr(lists.SortedSet(wave), v.TaskRow)
	pairs := []Overlap{}
	for i := range rows {
		for j := i + 1; j < len(rows); j++ {
			if Collides(&rows[i], &rows[j]) {
				pairs = append(pairs, Overlap{rows[i].ID, rows[j].ID, whyCollide(&rows[i], &rows[j])})
			}
		}
	}
	return pairs, err
}
