package record

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"path"
	"reflect"
	"strconv"
	"strings"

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

// A Record is one JSON file of the store.
type Record interface {
	// StorePath returns the path of the file.
	StorePath() string
	// Faults checks the record by itself, without looking at any other.
	Faults() Faults
}

// New returns an empty record of the kind that is stored at path, or nil
// for a file that this version does not know.
func New(path string) Record {
	switch top, _, _ := strings.Cut(path, "/"); top {
	case FormatPath:
		return new(Format)
	case ProjectPath:
		return new(Project)
	case ClonesDir:
		return new(Clone)
	case AgentsDir:
		return new(Agent)
	case PlansDir:
		return new(Plan)
	case PhasesDir:
		return new(Phase)
	case TasksDir:
		return new(Task)
	case NotesDir:
		return new(Note)
	case ArtifactsDir:
		return new(Artifact)
	}
	return nil
}

// NumberedPath spreads records over directories of 100, such as tasks/0/12/1234.json.
func NumberedPath[ID ~int64](dir string, id ID) string {
	n := int64(id)
	return dir + "/" + strconv.FormatInt(n/10000, 10) + "/" + strconv.FormatInt(n/100%100,
		10) + "/" + strconv.FormatInt(n, 10) + ".json"
}

// NewToken returns 130 random bits, for a uid, a claim or an epoch.
func NewToken() string { return strings.ToLower(rand.Text()) }

// Decode reads a stored record, and reports whether it has fields that
// this version does not know.
func Decode(path string, data []byte, into Record) (hasUnknown bool, err error) {
	hasUnknown = jsonx.Exact(data, into) != nil
	if hasUnknown {
		if err := json.Unmarshal(data, into); err != nil {
			return false, fmt.Errorf("the stored record %s is malformed: %w", path, err)
		}
	}
	if into.StorePath() != path {
		return false, fmt.Errorf("the stored record %s has the id of %s", path, into.StorePath())
	}
	return hasUnknown, nil
}

// SameJSON reports whether two values would be stored alike.
func SameJSON(a, b any) bool {
	first, _ := jsonx.Marshal(a) // records always encode
	second, _ := jsonx.Marshal(b)
	return bytes.Equal(first, second)
}

// ChangedFields names the fields in which two versions of a record differ.
// Only those that are not plainly equal are encoded, since a batch asks this of each of its tasks.
func ChangedFields(before, after Record) (names []string) {
	old, next := reflect.ValueOf(before).Elem(), reflect.ValueOf(after).Elem()
	for i := range old.NumField() {
		a, b := old.Field(i).Addr().Interface(), next.Field(i).Addr().Interface()
		if reflect.DeepEqual(a, b) || SameJSON(a, b) {
			continue
		}
		name, _, _ := strings.Cut(old.Type().Field(i).Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}

// SplitPath undoes [NumberedPath]. The id is zero for any other path.
func SplitPath(file string) (dir string, id int64) {
	dir, _, _ = strings.Cut(file, "/")
	id, _ = strconv.ParseInt(strings.TrimSuffix(path.Base(file), ".json"), 10, 64)
	return dir, id
}

// NameAt says what is stored at a path, such as "task 12".
func NameAt(file string) string {
	if dir, id := SplitPath(file); id != 0 {
		return fmt.Sprintf("%s %d", strings.TrimSuffix(dir, "s"), id)
	}
	return file
}
