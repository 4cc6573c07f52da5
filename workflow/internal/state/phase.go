package state

import (
	"iter"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
)

func (c Catalog) indexPhase(p *record.Phase) {
	old, known := c.phase(p.ID)
	c.unindexPhase(p)
	row := p.Row()
	for _, key := range phaseKeys(row) {
		c.Set(key, packPhase(row))
	}
	if len(p.Gates) > 0 {
		c.Set(index.Key(withCommands, 0, int64(p.ID)), p.StorePath())
	}
	if known && old.Seq == p.Seq {
		return
	}
	// The phase's seq is part of its tasks' position.
	for _, task := range lists.Collect(c.tasksOf(p.ID)) {
		if task.PhaseSeq != p.Seq {
			c.putRow(&task)
		}
	}
}

func (c Catalog) unindexPhase(p *record.Phase) {
	c.Delete(index.Key(withCommands, 0, int64(p.ID)))
	if old, ok := c.phase(p.ID); ok {
		for _, key := range phaseKeys(old) {
			c.Delete(key)
		}
	}
}

func (c Catalog) phase(id record.PhaseID) (record.PhaseRow, bool) {
	return lookup(c, index.Key(phaseRows, int64(id)), unpackPhase)
}

// Phase returns one phase.
func (v *View) Phase(id record.PhaseID) (*record.Phase, error) {
	return loadNumbered[*record.Phase](v, "phase", record.PhasesDir, id)
}

// PhaseRow returns one phase as a list shows it. It is much cheaper than [View.Phase].
func (v *View) PhaseRow(id record.PhaseID) (record.PhaseRow, error) {
	row, ok := v.LookupPhase(id)
	if !ok {
		return row, missing("phase", id)
	}
	return row, nil
}

// Phases yields a plan's phases in order, or those of every plan if id is zero.
func (v *View) Phases(id record.PlanID) iter.Seq[record.PhaseRow] {
	if id == 0 {
		return values(v.catalog, index.Key(planPhases), unpackPhase)
	}
	return values(v.catalog, index.Key(planPhases, int64(id)), unpackPhase)
}

// PhasesOf lists a plan's phases in order. It reads them once, where collecting [View.Phases] would do so twice.
func (v *View) PhasesOf(id record.PlanID) []record.PhaseRow {
	var packed []string
	for _, value := range v.catalog.Scan(index.Key(planPhases, int64(id))) {
		packed = append(packed, value)
	}
	return lists.Map(packed, unpackPhase)
}

// SavePhase stores a change to a phase and logs it.
func (tx *Writer) SavePhase(p *record.Phase, kind event.Kind, payload event.Payload) error {
	p.UpdatedAt = tx.now
	tx.Emit(event.New(kind, record.Owner{Phase: p.ID}, payload))
	return tx.Put(p)
}

// MovePhase changes a phase's status, if its lifecycle allows that, and saves it.
func (tx *Writer) MovePhase(p *record.Phase, to record.PhaseStatus) error {
	from := p.Status
	if err := p.MoveTo(to); err != nil {
		return err
	}
	return tx.SavePhase(p, event.PhaseStatusChanged, event.Moved(from, to))
}

// phaseKeys lists where the catalog holds the row.
func phaseKeys(r record.PhaseRow) []string {
	keys := []string{index.Key(phaseRows, int64(r.ID)), index.Key(planPhases, int64(r.PlanID), int64(r.Seq), int64(r.ID))}
	for _, dep := range r.DependsOn {
		keys = append(keys, index.Key(phaseWaiters, int64(dep), int64(r.ID)))
	}
	return keys
}

func packPhase(r record.PhaseRow) string { return index.Pack(&r, phaseColumns) }

func phaseColumns(row *index.Row, r *record.PhaseRow) {
	index.Int(row, &r.ID)
	index.Int(row, &r.PlanID)
	index.Int(row, &r.Seq)
	index.Text(row, &r.Title)
	index.Text(row, &r.Status)
	index.Text(row, &r.Start)
	index.Text(row, &r.End)
	index.Bool(row, &r.Capped)
	index.Ints(row, &r.DependsOn)
}

func unpackPhase(value string) record.PhaseRow { return index.Unpack(value, phaseColumns) }

// Lagging lists the tasks that hold back a phase's review or its landing. Those
// of role commit do not, since landing is their work.
func (v *View) Lagging(id record.PhaseID) []record.TaskID {
	var lagging []record.TaskID
	for row := range v.TasksIn(id) {
		if !row.Status.Finished() && row.Role != record.Committer {
			lagging = append(lagging, row.ID)
		}
	}
	return lagging
}
