package insight

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stint/stint/internal/lib/grep"
	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// A SearchQuery is a pattern and where to look for it.
type SearchQuery struct {
	// Pattern is a regular expression in Go's syntax. ^ and $ match at each line.
	Pattern             string
	IgnoreCase, Literal bool
	// Plan and Kinds narrow the search, unless they are zero.
	Plan  record.PlanID
	Kinds []record.Kind
	// History adds the events of the audit log.
	History bool
	// WholeFields makes each excerpt all the text of its field.
	WholeFields bool
}

// A Hit is a record that matches, with the first place where it does.
type Hit struct {
	record.Ref
	TaskID record.TaskID `json:"task_id,omitempty"`
	PlanID record.PlanID `json:"plan_id,omitempty"`
	// Title and Status are those of the record, or else of what it belongs to.
	Title   string `json:"title"`
	Status  string `json:"status,omitempty"`
	Field   string `json:"field"`
	Excerpt string `json:"excerpt"`
}

// Search looks through all the text of the store, finished work included. It
// returns the records that match: first those whose title does, then those with
// another main field that does, then events, then the rest; each by kind and id.
func Search(v *workflow.View, q SearchQuery) ([]Hit, error) {
	pattern, err := grep.Compile(q.Pattern, grep.Options{IgnoreCase: q.IgnoreCase, Literal: q.Literal})
	if err != nil {
		return nil, record.Invalid.Errorf("%w", err).WithHint("add --literal to search for the text as it is")
	}
	s := search{View: v, SearchQuery: q, pattern: pattern}
	err = withTexts(v, func(texts *index.Index) {
		s.hits = rankedHits{}
		for _, kind := range record.Kind("").Choices() {
			if len(q.Kinds) == 0 || slices.Contains(q.Kinds, record.Kind(kind)) {
				s.records(texts, record.Kind(kind))
			}
		}
		if len(q.Kinds) == 0 {
			s.unnumbered(texts)
		}
	})
	if err == nil && q.History {
		err = s.events()
	}
	return slices.Concat(s.hits.inTitles, s.hits.inMainFields, s.hits.elsewhere), err
}

type search struct {
	*workflow.View
	SearchQuery
	pattern *grep.Pattern
	hits    rankedHits
}

type rankedHits struct{ inTitles, inMainFields, elsewhere []Hit }

func (s *search) records(texts *index.Index, kind record.Kind) {
	var d document
	for key, value := range texts.Scan(textTable(kind)) {
		d.unpack(value)
		s.look(record.Ref{Kind: kind, ID: index.Last(key)}, "", &d)
	}
}

// unnumbered searches the project, the agents and every other file.
func (s *search) unnumbered(texts *index.Index) {
	var d document
	for key, value := range texts.Scan(unnumberedTexts) {
		d.unpack(value)
		path := strings.TrimPrefix(key, unnumberedTexts)
		switch ref := searchRefOf(path); ref.Kind {
		case record.ProjectRecord:
			s.look(ref, d.text("name"), &d)
		case record.AgentRecord:
			s.look(ref, d.text("id"), &d)
		default:
			s.look(ref, path, &d)
		}
	}
}

func (s *search) events() error {
	page, err := history.Events(workflow.Over(state.StoreOf(s.View)), history.EventQuery{Until: s.Commit()})
	for _, e := range page.Events {
		passages := []passage{{"payload", e.Payload}, {"kind", string(e.Kind)}, {"actor", e.Actor}}
		d := document{owner: record.Owner{Plan: e.PlanID, Phase: e.PhaseID}, passages: passages, main: len(passages)}
		if e.TaskID != nil {
			d.owner.Task = *e.TaskID
		}
		s.look(record.Ref{Kind: record.EventRecord, ID: int64(e.ID)}, "", &d)
	}
	return err
}

// look adds a hit for the first passage that matches. A name stands in for the title of what has none.
func (s *search) look(ref record.Ref, name string, d *document) {
	for i, p := range d.passages {
		from, to, found := s.pattern.Find(p.text)
		if !found || p.text == "" {
			continue
		}
		hit := place(s.View, d.owner)
		hit.Ref = ref
		hit.Field = p.field
		hit.Excerpt = excerpt(p.text, from, to)
		if s.WholeFields {
			hit.Excerpt = p.text
		}
		hit.Title = cmp.Or(d.title(), name, hit.Title)
		switch {
		case s.SearchQuery.Plan != 0 && hit.PlanID != s.SearchQuery.Plan:
		case i >= d.main:
			s.hits.elsewhere = append(s.hits.elsewhere, hit)
		case p.field == "title":
			s.hits.inTitles = append(s.hits.inTitles, hit)
		default:
			s.hits.inMainFields = append(s.hits.inMainFields, hit)
		}
		return
	}
}

// place says what a hit belongs to.
func place(v *workflow.View, owner record.Owner) Hit {
	switch {
	case owner.Task != 0:
		task, _ := v.LookupTask(owner.Task)
		return Hit{TaskID: owner.Task, PlanID: task.PlanID, Title: task.Title, Status: string(task.Status)}
	case owner.Phase != 0:
		phase, _ := v.LookupPhase(owner.Phase)
		return Hit{PlanID: phase.PlanID, Title: phase.Title, Status: string(phase.Status)}
	}
	plan, _ := v.LookupPlan(owner.Plan)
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
