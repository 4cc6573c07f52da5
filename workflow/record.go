package workflow

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
)

// Each kind of id counts by itself, and no id is used twice.
type (
	// PlanID is the id of a [Plan].
	PlanID int64
	// PhaseID is the id of a [Phase].
	PhaseID int64
	// TaskID is the id of a [Task].
	TaskID int64
	// NoteID is the id of a [Note].
	NoteID int64
	// LinkID is the id of a [Link].
	LinkID int64
)

// A record is one JSON file of the store.
type record interface {
	path() string
	// faults checks the record by itself, without looking at any other.
	faults() Faults
	// index adds the record to the catalog, or brings its entries up to date.
	index(c catalog)
	unindex(c catalog)
}

// unindexed is embedded in records that no query looks up.
type unindexed struct{}

func (unindexed) index(catalog)   {}
func (unindexed) unindex(catalog) {}

// newRecord returns an empty record of the kind that is stored at path, or nil
// for a file that this version does not know.
func newRecord(path string) record {
	switch top, _, _ := strings.Cut(path, "/"); top {
	case formatPath:
		return new(format)
	case projectPath:
		return new(Project)
	case clonesDir:
		return new(clone)
	case agentsDir:
		return new(Agent)
	case plansDir:
		return new(Plan)
	case phasesDir:
		return new(Phase)
	case tasksDir:
		return new(Task)
	case notesDir:
		return new(Note)
	case artifactsDir:
		return new(Artifact)
	}
	return nil
}

// numberedPath spreads records over directories of 100, such as tasks/0/12/1234.json.
func numberedPath[ID ~int64](dir string, id ID) string {
	n := int64(id)
	return dir + "/" + strconv.FormatInt(n/10000, 10) + "/" + strconv.FormatInt(n/100%100, 10) + "/" + strconv.FormatInt(n, 10) + ".json"
}

// newToken returns 130 random bits, for a uid, a claim or an epoch.
func newToken() string { return strings.ToLower(rand.Text()) }

// decodeRecord reads a stored record, and reports whether it has fields that
// this version does not know.
func decodeRecord(path string, data []byte, into record) (hasUnknown bool, err error) {
	if hasUnknown = jsonx.Exact(data, into) != nil; hasUnknown {
		if err := json.Unmarshal(data, into); err != nil {
			return false, fmt.Errorf("the stored record %s is malformed: %w", path, err)
		}
	}
	if into.path() != path {
		return false, fmt.Errorf("the stored record %s has the id of %s", path, into.path())
	}
	return hasUnknown, nil
}

// sameJSON reports whether two values would be stored alike.
func sameJSON(a, b any) bool {
	first, _ := jsonx.Marshal(a) // records always encode
	second, _ := jsonx.Marshal(b)
	return bytes.Equal(first, second)
}

// changedFields names the fields in which two versions of a record differ.
func changedFields(before, after record) string {
	return strings.Join(jsonx.Changed(jsonx.ObjectOf(before), jsonx.ObjectOf(after)), ",")
}

// splitPath undoes [numberedPath]. The id is zero for any other path.
func splitPath(file string) (dir string, id int64) {
	dir, _, _ = strings.Cut(file, "/")
	id, _ = strconv.ParseInt(strings.TrimSuffix(path.Base(file), ".json"), 10, 64)
	return dir, id
}

// nameAt says what is stored at a path, such as "task 12".
func nameAt(file string) string {
	if dir, id := splitPath(file); id != 0 {
		return fmt.Sprintf("%s %d", strings.TrimSuffix(dir, "s"), id)
	}
	return file
}

// readRecord decodes one version of a file. It returns nil for no blob, and for
// a file that is not a record.
func readRecord(store *gitstore.Store, path string, blob gitstore.ID) (record, error) {
	r := newRecord(path)
	if r == nil || blob == "" {
		return nil, nil
	}
	data, err := store.Blob(blob)
	if err != nil {
		return nil, err
	}
	_, err = decodeRecord(path, data, r)
	return r, err
}
