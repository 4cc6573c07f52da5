package table

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// A subject is a record of any kind, as far as a sentence needs it.
type subject struct {
	noun string
	// fields are those that its kind of record has. A reply may add others.
	fields []string

	ID         json.RawMessage `json:"id"`
	TaskID     record.TaskID   `json:"task_id"`
	Slug       string          `json:"slug"`
	Title      string          `json:"title"`
	Body       string          `json:"body"`
	Value      string          `json:"value"`
	Status     string          `json:"status"`
	Severity   string          `json:"severity"`
	ClaimedBy  string          `json:"claimed_by"`
	ResolvedAs string          `json:"resolved_as"`
	DependsOn  []int64         `json:"depends_on"`
}

// subjectOf tells the kind of a record by its fields, since replies wrap records in many types.
func subjectOf(o jsonx.Object) (s subject, ok bool) {
	for _, kind := range []struct {
		noun  string
		marks []string
		whole reflect.Type
	}{
		{"task", []string{"id", "title", "phase_id", "priority"}, reflect.TypeFor[record.TaskDetail]()},
		{"plan", []string{"id", "title", "slug"}, reflect.TypeFor[insight.PlanDetail]()},
		{"phase", []string{"id", "title", "seq"}, reflect.TypeFor[insight.PhaseDetail]()},
		{"artifact", []string{"id", "title", "version"}, reflect.TypeFor[record.Artifact]()},
		{"note", []string{"id", "body", "severity"}, reflect.TypeFor[record.Note]()},
		{"link", []string{"id", "kind", "value"}, reflect.TypeFor[record.TaskLink]()},
		{"agent", []string{"id", "role", "label"}, reflect.TypeFor[record.Agent]()},
	} {
		if slices.ContainsFunc(kind.marks, func(name string) bool { return o.Get(name) == nil }) {
			continue
		}
		if json.Unmarshal(o.Raw(), &s) != nil {
			return s, false
		}
		s.noun = kind.noun
		s.fields, _ = jsonx.Fields(kind.whole)
		if s.Severity != "" {
			s.noun = "issue"
		}
		return s, true
	}
	return s, false
}

// name is what a sentence calls the record, such as "task 12" or "note 3 on task 12".
func (s subject) name() string {
	id := string(s.ID)
	if json.Unmarshal(s.ID, &id) == nil { // the roster has names for ids, and holds people too
		return id
	}
	name := s.noun + " " + cmp.Or(s.Slug, id)
	if s.TaskID != 0 {
		name += fmt.Sprintf(" on task %d", s.TaskID)
	}
	return name
}

func (s subject) titled(sentence string) string {
	return strings.TrimSuffix(sentence+": "+cmp.Or(s.Title, s.Body, s.Value), ": ")
}

// standing says what the record is now, such as "Task 12 is in review".
func (s subject) standing() string {
	state := label(cmp.Or(s.Status, s.ResolvedAs))
	switch state {
	case "":
		return capital(s.name())
	case "review":
		state = "in review"
	case "todo":
		state = "to do"
	case "draft":
		state = "a draft"
	}
	if s.ClaimedBy != "" && s.Status == string(record.InProgress) {
		state += " with " + s.ClaimedBy
	}
	return capital(s.name()) + " is " + state
}

func capital(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + s[size:]
}

// did words a verb for what happened, or in a dry run for what would.
func (r Reply) did(verb, past string) string {
	if r.DryRun {
		return "Would " + verb
	}
	return past
}

// action words what the command did. It reports false if the record's new status says that better.
func (r Reply) action() (_ string, telling bool) {
	switch verb := r.verb(); verb {
	case "create", "delete", "remove", "resolve":
		return r.did(verb, capital(verb)+"d"), true
	case "add", "open", "amend", "register", "link", "attest", "end":
		return r.did(verb, capital(verb)+"ed"), true
	case "edit":
		return "Saved", true
	case "update":
		return r.did(verb, "Updated"), !r.SetsStatus
	case "split":
		return r.did(verb, "Split"), true
	case "repair":
		return r.did("add", "Added"), true
	case "use":
		return r.did(verb, "Using"), true
	case "done":
		return r.did("finish", "Finished"), false
	case "abandon":
		return r.did(verb, "Abandoned"), false
	case "next":
		return r.did("claim", "Claimed"), false
	}
	return r.did("update", "Updated"), false
}

// change says in one line what a command did to a record or to a list of them, and reports whether it could.
func (p *page) change(r Reply, data json.RawMessage) bool {
	if rows := asRows(data); len(rows) > 0 {
		return p.changeOfMany(r, rows, data)
	}
	object := asObject(data)
	s, ok := subjectOf(object)
	if !ok {
		return p.changeWithin(r, object)
	}
	var around *insight.Context
	if json.Unmarshal(object.Get("context"), &around) == nil && around != nil {
		p.taskScreen(around)
		return true
	}
	p.line(p.clip(text.Line(r.sentence(s))))
	p.record(slices.DeleteFunc(object, func(m jsonx.Member) bool { return slices.Contains(s.fields, m.Name) }))
	return true
}

// changeWithin is [page.change] for a reply that holds what was changed in a field, perhaps beside others.
func (p *page) changeWithin(r Reply, object jsonx.Object) bool {
	members := shown(object)
	if len(members) == 1 && p.change(r, members[0].Value) {
		return true
	}
	if key := object.Get("key"); r.verb() == "set" && key != nil {
		value := cmp.Or(p.cell("", object.Get("value")).text, "nothing")
		p.say("", fmt.Sprintf("%s %s to %s", r.did("set", "Set"), p.cell("", key).text, value))
		return true
	}
	s, ok := subjectOf(asObject(object.Get(r.noun())))
	if !ok {
		return false
	}
	p.line(p.clip(text.Line(r.sentence(s))))
	p.record(slices.DeleteFunc(members, func(m jsonx.Member) bool { return m.Name == r.noun() }))
	return true
}

func (r Reply) sentence(s subject) string {
	action, telling := r.action()
	switch {
	case r.noun() == "dep" && len(s.DependsOn) == 0:
		return capital(s.name()) + " waits for no other task"
	case r.noun() == "dep":
		return capital(s.name()) + " waits for " + few(s.DependsOn)
	case telling || r.DryRun:
		return s.titled(action + " " + s.name())
	}
	return s.titled(s.standing())
}

func (p *page) changeOfMany(r Reply, rows []jsonx.Object, data json.RawMessage) bool {
	first, ok := subjectOf(rows[0])
	if !ok {
		return false
	}
	action, _ := r.action()
	ids := lists.Map(rows, func(row jsonx.Object) string { return string(row.Get("id")) })
	sentence := fmt.Sprintf("%s %s: %s", action, text.Count(len(rows), first.noun), few(ids))
	if len(rows) == 1 {
		sentence = r.sentence(first)
	}
	p.line(p.clip(text.Line(sentence)))
	// Who has a task is the point of taking several.
	if r.DryRun || r.verb() == "next" {
		p.value(data)
	}
	return true
}

// few words a list as "1, 2, 3 and 37 more".
func few[T any](items []T) string {
	const most = 3
	if len(items) <= most+1 {
		return joined(items)
	}
	return fmt.Sprintf("%s and %d more", joined(items[:most]), len(items)-most)
}
