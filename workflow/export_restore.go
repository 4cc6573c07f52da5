package workflow

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/stint/stint/internal/lib/parallel"
)

// A Restored accounts for every record of an export: each is one of Records or of Skipped.
type Restored struct {
	// Records counts what was added, and Plans and Tasks two kinds of that.
	Records int `json:"records"`
	Plans   int `json:"plans"`
	Tasks   int `json:"tasks"`
	// IDs maps the id that a task has in the file to its id here, if that differs.
	IDs      map[TaskID]TaskID `json:"ids"`
	Skipped  []Remark          `json:"skipped"`
	Warnings []Remark          `json:"warnings"`
}

// Restore adds the records of an export that the store lacks, and changes none
// that it has. A store that is unused and unshared takes them with their ids;
// any other numbers them anew. The commands in them stay untrusted.
func (tx *Tx) Restore(e *Export) (*Restored, error) {
	lines, err := parallel.Map(e.lines, exportLine.decode)
	if err != nil {
		return nil, err
	}
	r := &restoration{Tx: tx, export: e, lines: lines, result: Restored{IDs: map[TaskID]TaskID{}}, plans: map[PlanID]bool{}}
	if r.unused, err = tx.unused(); err != nil {
		return nil, err
	}
	number := r.renumber
	if r.unused {
		number = r.keepIDs
	}
	for _, step := range []func() error{r.checkIdentities, number, r.store, r.check, r.makeRoom} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	tx.describe("import %d records", r.result.Records)
	return &r.result, nil
}

type restoration struct {
	*Tx
	export *Export
	unused bool
	// lines holds what is still to be added.
	lines  []decodedLine
	result Restored
	// plans holds those that were added.
	plans map[PlanID]bool
}

func (r *restoration) skip(skipped record, reason string) {
	r.result.Skipped = append(r.result.Skipped, Remark{nameAt(skipped.path()), reason})
}

func (r *restoration) store() error {
	for _, line := range r.lines {
		path := line.record.path()
		if taken, err := r.taken(line.record); err != nil {
			return err
		} else if taken {
			r.skip(line.record, "the store has its own")
			continue
		}
		r.announce(line.record)
		r.stored[path] = line.unknown
		if faults := line.record.faults(); faults != nil {
			var placed Faults
			placed.under(nameAt(path), faults)
			return placed.Err()
		}
		r.putChecked(line.record)
		r.result.Records++
	}
	return nil
}

// taken reports whether the store has a record of its own in the place of an
// unnumbered one. The project that init made gives way, until it has settings.
func (r *restoration) taken(next record) (bool, error) {
	if identitiesOf(next) != nil {
		return false, nil
	}
	if next.path() == projectPath && r.unused {
		p, err := r.Project()
		return err != nil || !sameJSON(p, &Project{UID: p.UID, Name: p.Name, Description: p.Description, CreatedAt: p.CreatedAt}), err
	}
	_, err := r.snapshot.Read(next.path())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return true, err
}

// announce logs a record's arrival, and gives a plan a slug that is free.
func (r *restoration) announce(next record) {
	switch next := next.(type) {
	case *Project:
		r.emit(storedEvent{Kind: ConfigChanged, Payload: "project"})
	case *Plan:
		if _, taken := r.catalog.planWithSlug(next.Slug); taken {
			slug := r.freeSlug(next.Slug)
			r.result.Warnings = append(r.result.Warnings, Remark{nameAt(next.path()), fmt.Sprintf("the slug %s is taken, so it has %s", next.Slug, slug)})
			next.Slug = slug
		}
		r.plans[next.ID] = true
		r.result.Plans++
		r.emit(storedEvent{Kind: PlanCreated, Plan: next.ID, Payload: next.Slug})
	case *Phase:
		r.emit(storedEvent{Kind: PhaseCreated, Phase: next.ID})
	case *Task:
		r.result.Tasks++
		r.emit(storedEvent{Kind: Created, Task: next.ID})
	}
}

// makeRoom does for a task that joins a plan of the store what creating it would.
func (r *restoration) makeRoom() error {
	for _, line := range r.lines {
		if t, ok := line.record.(*Task); ok && !r.plans[t.PlanID] && !t.Status.Finished() {
			if err := r.settleIn(t); err != nil {
				return err
			}
		}
	}
	return nil
}
