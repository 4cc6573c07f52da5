package workflow

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stint/stint/internal/grep"
	"github.com/stint/stint/internal/index"
)

// A SearchQuery is a pattern and where to look for it.
type SearchQuery struct {
	// Pattern is a regular expression in Go's syntax. ^ and $ match at each line.
	Pattern             string
	IgnoreCase, Literal bool
	// Plan and Kinds narrow the search, unless they are zero.
	Plan  PlanID
	Kinds []RecordKind
	// History adds the events of the audit log.
	History bool
}

// EventRecord is the kind of a [Hit] in the audit log.
const EventRecord RecordKind = "event"

// A Hit is a record that matches, with the first place where it does.
type Hit struct {
	RecordRef
	TaskID TaskID `json:"task_id,omitempty"`
	PlanID PlanID `json:"plan_id,omitempty"`
	// Title and Status are those of the record, or else of what it belongs to.
	Title   string `json:"title"`
	Status  string `json:"status,omitempty"`
	Field   string `json:"field"`
	Excerpt string `json:"excerpt"`
}

// Search returns the records that match: first those whose title does, then
// the others, each by kind and id. Finished work is included.
func (v *View) Search(q SearchQuery) ([]Hit, error) {
	pattern, err := grep.Compile(q.Pattern, grep.Options{IgnoreCase: q.IgnoreCase, Literal: q.Literal})
	if err != nil {
		return nil, Invalid.Errorf("%w", err).WithHint("add --literal to search for the text as it is")
	}
	s := search{View: v, SearchQuery: q, pattern: pattern}
	err = v.withTexts(func(texts *index.Index) {
		s.inTitles, s.elsewhere = nil, nil
		for _, kind := range RecordKind("").Choices() {
			if len(q.Kinds) == 0 || slices.Contains(q.Kinds, RecordKind(kind)) {
				s.records(texts, RecordKind(kind))
			}
		}
	})
	if err == nil && q.History {
		err = s.events()
	}
	return append(s.inTitles, s.elsewhere...), err
}

type search struct {
	*View
	SearchQuery
	pattern             *grep.Pattern
	inTitles, elsewhere []Hit
}

func (s *search) records(texts *index.Index, kind RecordKind) {
	var d document
	for key, value := range texts.Scan(textKey(kind)) {
		d.unpack(value)
		s.look(RecordRef{kind, index.Last(key)}, &d)
	}
}

func (s *search) events() error {
	page, err := s.tracker.Events(EventQuery{Until: s.Commit()})
	for _, e := range page.Events {
		d := document{Owner{Plan: e.PlanID, Phase: e.PhaseID}, []passage{{"payload", e.Payload}, {"kind", string(e.Kind)}, {"actor", e.Actor}}}
		if e.TaskID != nil {
			d.owner.Task = *e.TaskID
		}
		s.look(RecordRef{EventRecord, int64(e.ID)}, &d)
	}
	return err
}

func (s *search) look(ref RecordRef, d *document) {
	for _, p := range d.passages {
		from, to, found := s.pattern.Find(p.text)
		if !found || p.text == "" {
			continue
		}
		hit := s.place(d.owner)
		hit.RecordRef, hit.Field, hit.Excerpt = ref, p.field, excerpt(p.text, from, to)
		if d.passages[0].field == "title" {
			hit.Title = d.passages[0].text
		}
		switch {
		case s.SearchQuery.Plan != 0 && hit.PlanID != s.SearchQuery.Plan:
		case p.field == "title":
			s.inTitles = append(s.inTitles, hit)
		default:
			s.elsewhere = append(s.elsewhere, hit)
		}
		return
	}
}

// place says what a hit belongs to.
func (v *View) place(owner Owner) Hit {
	switch {
	case owner.Task != 0:
		task, _ := v.catalog.task(owner.Task)
		return Hit{TaskID: owner.Task, PlanID: task.PlanID, Title: task.Title, Status: string(task.Status)}
	case owner.Phase != 0:
		phase, _ := v.catalog.phase(owner.Phase)
		return Hit{PlanID: phase.PlanID, Title: phase.Title, Status: string(phase.Status)}
	}
	plan, _ := v.catalog.plan(owner.Plan)
	return Hit{PlanID: owner.Plan, Title: plan.Title, Status: string(plan.Status)}
}

// excerpt returns the text around a match, on one line. Of a long match it keeps the end.
func excerpt(whole string, from, to int) string {
	const before, after, longest = 30, 70, 120 // bytes
	start, end := max(0, max(from, to-longest)-before), min(len(whole), to+after)
	for start > 0 && !utf8.RuneStart(whole[start]) {
		start--
	}
	for end < len(whole) && !utf8.RuneStart(whole[end]) {
		end++
	}
	line := strings.Join(strings.Fields(whole[start:end]), " ")
	if start > 0 {
		line = "…" + line
	}
	if end < len(whole) {
		line += "…"
	}
	return line
}
