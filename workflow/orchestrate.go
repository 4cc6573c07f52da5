package workflow

import "slices"

// Limits of a wave of parallel work.
const (
	MaxBatch = 200
	MaxWave  = 100
)

// NextBatch picks ready tasks that can all run beside each other and beside the
// held ones, in their turn. It claims nothing. size is clamped to 1..MaxBatch.
func (v *View) NextBatch(f TaskFilter, size int) []TaskRow {
	s := v.scheduler(f)
	batch := []TaskRow{}
	for row := range s.readyIn(isApproved) {
		if slices.ContainsFunc(batch, func(other TaskRow) bool { return collides(&row, &other) }) || !s.clearOfHeld(&row) {
			continue
		}
		if batch = append(batch, row); len(batch) >= min(size, MaxBatch) || len(row.Scope) == 0 {
			break
		}
	}
	return batch
}

// clearOfHeld ignores the footprint of a held task that declares none, or a single one would stop all work.
func (s *scheduler) clearOfHeld(row *TaskRow) bool {
	_, taken := s.rival(row, func(held *TaskRow) bool { return len(held.Scope) > 0 && collides(row, held) })
	return !taken && s.lockFree(row)
}

// NextToDispatch returns the first task of [View.NextBatch], or says why there is none.
func (v *View) NextToDispatch(f TaskFilter) (*Task, error) {
	if batch := v.NextBatch(f, 1); len(batch) > 0 {
		return v.Task(batch[0].ID)
	}
	return nil, v.scheduler(f).whyNone()
}

// An Overlap is two tasks that must not run side by side.
type Overlap struct {
	A      TaskID `json:"a"`
	B      TaskID `json:"b"`
	Reason string `json:"reason"`
}

// Overlaps vets a wave of tasks. It is safe if there are none.
func (v *View) Overlaps(wave []TaskID) ([]Overlap, error) {
	if len(wave) == 0 || len(wave) > MaxWave {
		return nil, Invalid.Errorf("tasks: give between 1 and %d, not %d", MaxWave, len(wave))
	}
	rows, err := loadEach(sortedSet(wave), v.TaskRow)
	pairs := []Overlap{}
	for i := range rows {
		for j := i + 1; j < len(rows); j++ {
			if collides(&rows[i], &rows[j]) {
				pairs = append(pairs, Overlap{rows[i].ID, rows[j].ID, whyCollide(&rows[i], &rows[j])})
			}
		}
	}
	return pairs, err
}
