package record

import (
	"reflect"
	"strconv"

	"github.com/stint/stint/internal/lib/lists"
)

// RewriteIDs replaces a record's own id and every id that it refers to. It finds
// them by their types, so a new field needs nothing here. Zero stays zero.
func RewriteIDs(r Record, to func(kind string, id int64) int64) {
	rewriteValue(reflect.ValueOf(r), to)
	t, isTask := r.(*Task)
	if !isTask {
		return
	}
	t.DependsOn = lists.SortedSet(t.DependsOn)
	t.PhaseDeps = lists.SortedSet(t.PhaseDeps)
	for i, link := range t.Links {
		if id, err := strconv.ParseInt(link.Value, 10, 64); link.Kind == IssueLink && err == nil {
			if moved := to("note", id); moved != 0 {
				t.Links[i].Value = strconv.FormatInt(moved, 10)
			}
		}
	}
}

func rewriteValue(v reflect.Value, to func(kind string, id int64) int64) {
	switch v.Kind() {
	case reflect.Pointer:
		rewriteValue(v.Elem(), to)
	case reflect.Slice:
		for i := range v.Len() {
			rewriteValue(v.Index(i), to)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() {
				rewriteValue(field, to)
			}
		}
	case reflect.Int64:
		if kind := idKindOf(v.Interface()); kind != "" && v.Int() != 0 {
			v.SetInt(to(kind, v.Int()))
		}
	default:
	}
}

// idKindOf returns one of [IDKinds], or "" for a number that is no id.
func idKindOf(value any) string {
	switch value.(type) {
	case PlanID:
		return "plan"
	case PhaseID:
		return "phase"
	case TaskID:
		return "task"
	case NoteID:
		return "note"
	case LinkID:
		return "link"
	case ArtifactID:
		return "artifact"
	}
	return ""
}

// An Identity is a numbered record or a link.
type Identity struct {
	Kind string
	ID   int64
	UID  string
}

// IdentitiesOf returns a record's own identity, if it has one, and then those of its links.
func IdentitiesOf(r Record) []Identity {
	switch r := r.(type) {
	case *Plan:
		return []Identity{{"plan", int64(r.ID), r.UID}}
	case *Phase:
		return []Identity{{"phase", int64(r.ID), r.UID}}
	case *Note:
		return []Identity{{"note", int64(r.ID), r.UID}}
	case *Artifact:
		return []Identity{{"artifact", int64(r.ID), r.UID}}
	case *Task:
		all := []Identity{{"task", int64(r.ID), r.UID}}
		for _, link := range r.Links {
			all = append(all, Identity{"link", int64(link.ID), link.UID})
		}
		return all
	}
	return nil
}
