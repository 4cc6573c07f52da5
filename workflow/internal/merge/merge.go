package merge

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A merger replays this clone's unpublished changes, ours, on the published
// state, theirs. It never stops at a conflict: it keeps one version, and opens
// an issue that holds the other.
type merger struct {
	// The Writer starts as theirs and ends as the result.
	*state.Writer
	files *gitstore.Tx
	// The three sides have no catalog. They only load records.
	base, ours, theirs *state.View
	// ourPaths and theirPaths list the records that each side has changed.
	ourPaths, theirPaths []string
	// adopting is set when theirs is a new epoch. The reset may have removed a
	// secret, so a conflict's issue must not quote our version of a text.
	adopting bool

	clashes    []record.Clash
	renumbered []record.Renumbering
}

func newMerger(tx *state.Writer, files *gitstore.Tx, sides *gitstore.Merge) *merger {
	side := func(snapshot *gitstore.Snapshot) *state.View { return state.NewView(state.StoreOf(tx.View), snapshot) }
	return &merger{Writer: tx, files: files, base: side(sides.Base), ours: side(sides.Ours), theirs: side(sides.Theirs)}
}

func (m *merger) run(sides *gitstore.Merge) error {
	files, err := sides.Files()
	if err != nil || len(files) == 0 {
		return err
	}
	arrived, err := sides.Theirs.Since(sides.Base)
	if err != nil {
		return err
	}
	for _, change := range arrived {
		if record.New(change.Path) != nil {
			m.theirPaths = append(m.theirPaths, change.Path)
		}
	}
	for _, file := range files {
		if err := m.sort(file); err != nil {
			return err
		}
	}
	for _, step := range []func() error{
		m.settleBlocks, m.renumber, m.mergeRecords, m.restoreParents, m.repairEdges, m.followPhases, m.breakCycles,
		m.repairRelations, m.separateSlugs, m.redoRollups,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	if faults := m.CheckChanges(); faults != nil {
		return record.Invalid.Errorf("the merged state would be faulty: %w", faults.Err()).
			WithRemedy(remedy.CheckStore())
	}
	return nil
}

// sort merges a file at once if the rest does not depend on ids, and otherwise keeps it for later.
func (m *merger) sort(file gitstore.Versions) error {
	switch record.New(file.Path).(type) {
	case nil:
		return m.mergeUnknownFile(file)
	case *record.Clone:
		return m.mergeRecord(file.Path)
	}
	m.ourPaths = append(m.ourPaths, file.Path)
	return nil
}

// mergeUnknownFile keeps a file that a later version wrote.
func (m *merger) mergeUnknownFile(file gitstore.Versions) error {
	if file.Ours == "" {
		if file.Theirs == file.Base {
			m.files.Delete(file.Path)
		}
		return nil
	}
	data, err := state.StoreOf(m.View).Files().Blob(file.Ours)
	if file.Theirs == file.Base || file.Theirs == "" && !m.adopting {
		m.files.Write(file.Path, data)
	} else {
		m.clash(file.Path, record.Clash{
			Kind:    record.FieldClash,
			Message: "both changed the file, and the published version stays",
			Lost:    string(data),
		})
	}
	return err
}

func (m *merger) mergeRecords() error {
	for _, path := range m.ourPaths {
		if err := m.mergeRecord(path); err != nil {
			return err
		}
	}
	return nil
}

// versions loads a record from each side. An absent one is nil.
func (m *merger) versions(path string) (base, ours, theirs record.Record, err error) {
	all, err := lists.MapErr([]*state.View{m.base, m.ours, m.theirs}, func(side *state.View) (record.Record, error) {
		return state.Load[record.Record](side, path)
	})
	if err != nil {
		return nil, nil, nil, err
	}
	return all[0], all[1], all[2], nil
}

func (m *merger) mergeRecord(path string) error {
	base, ours, theirs, err := m.versions(path)
	switch {
	case err != nil || ours == nil && theirs == nil:
		return err
	case ours != nil && theirs != nil:
		return m.mergeVersions(path, base, ours, theirs)
	case ours == nil && base == nil, theirs == nil && base != nil && onlyLostEdges(base, ours):
	case base == nil:
		m.copyFrom(m.ours, ours)
	case ours == nil && onlyLostEdges(base, theirs):
		m.Remove(theirs)
	case theirs == nil && m.adopting:
		m.clash(path, record.Clash{
			Kind:    record.DeletedClash,
			Message: "it was deleted before the history was reset, so its change here is dropped",
			Lost:    string(Object(m.ours, ours).Raw()),
		})
	default:
		m.clash(path, clashf(record.DeletedClash, "one clone deleted it and another changed it, so it stays"))
		if ours != nil {
			m.copyFrom(m.ours, ours)
		}
	}
	return nil
}

// onlyLostEdges reports that a record is as it was, but for edges that it has lost.
// Deleting its neighbour does that much, which is no reason to keep it.
func onlyLostEdges(base, now record.Record) bool {
	before, after := jsonx.ObjectOf(base), jsonx.ObjectOf(now)
	return !slices.ContainsFunc(jsonx.Changed(before, after), func(name string) bool {
		switch name {
		case "updated_at", "closed_at", "phase_deps", "follows_phase":
			return false
		case "parent", "duplicate_of":
			return after.Get(name) != nil
		case "depends_on", "related":
			var was, is []int64
			// An absent field leaves its list empty.
			_ = json.Unmarshal(before.Get(name), &was)
			_ = json.Unmarshal(after.Get(name), &is)
			return hasMore(was, is)
		}
		return true
	})
}

// copyFrom puts one side's record in the result, with the fields that this version does not know.
func (m *merger) copyFrom(side *state.View, r record.Record) {
	duplicate := reflect.New(reflect.TypeOf(r).Elem())
	duplicate.Elem().Set(reflect.ValueOf(r).Elem())
	m.keep(duplicate.Interface().(record.Record), state.Stored(side)[r.StorePath()])
}

// keep puts a record in place of the published one, which may have had another parent.
func (m *merger) keep(r record.Record, stored []byte) {
	if published := state.Records(m.theirs)[r.StorePath()]; published != nil {
		state.CatalogOf(m.View).Drop(published)
	}
	state.Stored(m.View)[r.StorePath()] = stored
	m.PutChecked(r)
}

// Object returns a record's fields, known or not, in the one form that a merge compares.
func Object(v *state.View, r record.Record) (o jsonx.Object) {
	if r == nil {
		return nil
	}
	data, _ := record.EncodeKeepingUnknown(r, state.Stored(v)[r.StorePath()]) // it was decoded from there
	var compact bytes.Buffer
	_ = json.Compact(&compact, data)
	_ = o.UnmarshalJSON(compact.Bytes())
	return o
}

// A side is one of the two histories, and the records that it changed.
type side struct {
	*state.View
	paths []string
}

func (m *merger) sides() [2]side { return [2]side{{m.ours, m.ourPaths}, {m.theirs, m.theirPaths}} }
