package transfer

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/stint/stint/internal/lib/parallel"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// A Restored accounts for every record of an export: each is one of Records or of Skipped.
type Restored struct {
	// Records counts what was added, and Plans and Tasks two kinds of that.
	Records int `json:"records"`
	Plans   int `json:"plans"`
	Tasks   int `json:"tasks"`
	// IDs maps the id that a task has in the file to its id here, if that differs.
	IDs      map[record.TaskID]record.TaskID `json:"ids"`
	Skipped  []Remark                        `json:"skipped"`
	Warnings []Remark                        `json:"warnings"`
}

// Restore adds the records of an export that the store lacks, and changes none
// that it has. A store that is unused and unshared takes them with their ids;
// any other numbers them anew. The commands in them stay untrusted.
func Restore(rules *workflow.Tx, e *Export) (*Restored, error) {
	tx := rules.State(state.Key{})
	lines, err := parallel.Map(e.lines, exportLine.decode)
	if err != nil {
		return nil, err
	}
	r := &restoration{
		Writer: tx,
		export: e,
		lines:  lines,
		result: Restored{IDs: map[record.TaskID]record.TaskID{}},
		plans:  map[record.PlanID]bool{},
	}
	r.unused, err = storeIsUnused(tx)
	if err != nil {
		return nil, err
	}
	number := r.renumber
	if r.unused {
		number = r.keepIDs
	}
	for _, step := range []func() error{r.checkIdentities, r.checkRelations, number, r.store, r.check, r.makeRoom} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	tx.Describe("import %d records", r.result.Records)
	return &r.result, nil
}

type restoration struct {
	*state.Writer
	export *Export
	unused bool
	// lines holds what is still to be added.
	lines  []decodedLine
	result Restored
	// plans holds those that were added.
	plans map[record.PlanID]bool
}

func (r *restoration) skip(skipped record.Record, reason string) {
	r.result.Skipped = append(r.result.Skipped, Remark{record.NameAt(skipped.StorePath()), reason})
}

func (r *restoration) store() error {
	for _, line := range r.lines {
		path := line.record.StorePath()
		if taken, err := r.taken(line.record); err != nil {
			return err
		} else if taken {
			r.skip(line.record, "the store has its own")
			continue
		}
		r.announce(line.record)
		state.Stored(r.View)[path] = line.unknown
		if faults := line.record.Faults(); faults != nil {
			var placed record.Faults
			placed.Under(record.NameAt(path), faults)
			return placed.Err()
		}
		r.PutChecked(line.record)
		r.result.Records++
	}
	return nil
}

// taken reports whether the store has a record of its own in the place of an
// unnumbered one. The project that init made gives way, until it has settings.
func (r *restoration) taken(next record.Record) (bool, error) {
	if record.IdentitiesOf(next) != nil {
		return false, nil
	}
	if next.StorePath() == record.ProjectPath && r.unused {
		p, err := r.Project()
		if err != nil {
			return true, err
		}
		bare := &record.Project{UID: p.UID, Name: p.Name, Description: p.Description, CreatedAt: p.CreatedAt}
		return !record.SameJSON(p, bare), nil
	}
	_, err := state.Snapshot(r.View).Read(next.StorePath())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return true, err
}

// announce logs a record's arrival, and gives a plan a slug that is free.
func (r *restoration) announce(next record.Record) {
	switch next := next.(type) {
	case *record.Project:
		r.Emit(event.New(event.ConfigChanged, record.Owner{}, event.Name("project")))
	case *record.Plan:
		if _, taken := r.LookupSlug(next.Slug); taken {
			slug := r.FreeSlug(next.Slug)
			r.result.Warnings = append(r.result.Warnings, Remark{
				record.NameAt(next.StorePath()), fmt.Sprintf("the slug %s is taken, so it has %s", next.Slug, slug),
			})
			next.Slug = slug
		}
		r.plans[next.ID] = true
		r.result.Plans++
		r.Emit(event.New(event.PlanCreated, record.Owner{Plan: next.ID}, event.Name(next.Slug)))
	case *record.Phase:
		r.Emit(event.New(event.PhaseCreated, record.Owner{Phase: next.ID}, nil))
	case *record.Task:
		r.result.Tasks++
		r.Emit(event.New(event.Created, record.Owner{Task: next.ID}, nil))
	}
}

// makeRoom does for a task that joins a plan of the store what creating it would.
func (r *restoration) makeRoom() error {
	for _, line := range r.lines {
		if t, ok := line.record.(*record.Task); ok && !r.plans[t.PlanID] && !t.Status.Finished() {
			if err := rollup.SettleIn(r.Writer, t); err != nil {
				return err
			}
		}
	}
	return nil
}
