package planfile

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/markdown"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// A field is a "name: value" of a Markdown plan. It has the name that JSON gives it.
type field struct {
	name string
	// target points at its place in the spec.
	target any
	style  style
}

// A style says how a field's values stand on a line.
type style int

const (
	prose style = iota // one value, as Markdown text
	code               // one value, as typed or in a code span
	words              // as code, with commas between several
)

func planFields(p *transfer.PlanSpec) []field {
	return []field{
		{"slug", &p.Slug, code}, {"perspective", &p.Perspective, prose}, {"by", &p.By, prose},
		{"review_perspectives", &p.ReviewPerspectives, words}, {"review", (*string)(&p.Review), code}, {"evidence", (*string)(&p.Evidence), code},
		{"stamp", &p.Stamp, code}, {"reads", &p.Reads, words}, {descriptionField, &p.Description, prose},
	}
}

func phaseFields(p *transfer.PhaseSpec) []field {
	return []field{
		{"key", &p.Key, code}, {"seq", &p.Seq, code}, {"deps", &p.Deps, words}, {"acceptance", &p.Acceptance, prose}, {"gates", &p.Gates, code},
		{"max_review_rounds", &p.MaxReviewRounds, code}, {descriptionField, &p.Description, prose},
	}
}

func taskFields(t *transfer.TaskSpec, state *taskState) []field {
	return []field{
		{"key", &t.Key, code}, {"status", &state.status, prose}, {"role", (*string)(&t.Role), code}, {"priority", &t.Priority, code},
		{"assignee", &t.Assignee, prose}, {"seq", &t.Seq, code}, {"deps", &t.Deps, words}, {"outside_deps", &state.outsideDeps, words},
		{"phase_deps", &t.PhaseDeps, words}, {"follows_phase", &t.Follows, code},
		{"scope", &t.Scope, words}, {"locks", &t.Locks, words}, {"labels", &t.Labels, words}, {"skills", &t.Skills, words}, {"docs", &t.Docs, words},
		{"acceptance", &t.Acceptance, prose}, {"acceptance_check", &t.AcceptanceCheck, code}, {"gates", &t.Gates, code},
		{"changelog", &t.Changelog, prose}, {"max_review_rounds", &t.MaxReviewRounds, code}, {"defer_until", &t.DeferUntil, code},
		{descriptionField, &t.Description, prose},
	}
}

const descriptionField = "description"

// A taskState is what an export shows for the reader's sake, and an import cannot take.
type taskState struct {
	status      string
	outsideDeps []string
}

// fieldName forgives the ways in which people spell one.
func fieldName(label string) string {
	switch name := strings.NewReplacer(" ", "_", noBreakSpace, "_", "-", "_").Replace(record.Normalize(label)); name {
	case "depends_on", "dependencies":
		return "deps"
	case "acceptance_criteria":
		return "acceptance"
	case "gate":
		return "gates"
	default:
		return name
	}
}

// decode returns the values on one line.
func (s style) decode(line string) []string {
	switch s {
	case prose:
		return []string{unescape(line)}
	case words:
		return literals(line)
	default:
		return []string{literal(line)}
	}
}

var errTwice = errors.New("is given twice")

// add gives the field one more value. Those of a text are its lines.
func (f field) add(value string) (err error) {
	switch target := f.target.(type) {
	case *string:
		if *target != "" && f.style != prose {
			return errTwice
		} else if *target != "" {
			*target += "\n"
		}
		*target += value
	case *[]string:
		*target = append(*target, value)
	case *[]record.Gate:
		var gate record.Gate
		if err = gate.UnmarshalFlag(value); err == nil {
			gate.Spec = literal(gate.Spec)
			*target = append(*target, gate)
		}
	case *int:
		*target, err = wholeNumber(value)
	case **int:
		*target = new(0)
		**target, err = wholeNumber(value)
	case **time.Time:
		*target, err = moment(value)
	}
	return err
}

func wholeNumber(value string) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil {
		return 0, fmt.Errorf("must be a whole number, not %.40q", value)
	}
	return n, nil
}

func moment(value string) (*time.Time, error) {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.Parse(layout, value); err == nil {
			return &t, nil
		}
	}
	return nil, fmt.Errorf("must be a date such as 2030-12-31 or an RFC 3339 time, not %.40q", value)
}

// values returns what [field.add] needs to set the field again, and whether that would set it exactly.
func (f field) values() (values []string, exact bool) {
	exact = true
	switch target := f.target.(type) {
	case *string:
		if *target != "" {
			values = []string{*target}
		}
	case *[]string:
		values = *target
	case *[]record.Gate:
		for _, gate := range *target {
			var again []record.Gate
			values = append(values, gate.String())
			exact = exact && field{target: &again}.add(gate.String()) == nil && again[0] == gate
		}
	case *int:
		if *target != 0 {
			values = []string{strconv.Itoa(*target)}
		}
	case **int:
		if *target != nil {
			values = []string{strconv.Itoa(**target)}
		}
	case **time.Time:
		if *target != nil {
			values = []string{(*target).Format(time.RFC3339Nano)}
		}
	}
	for _, value := range values {
		exact = exact && markdown.Printable(value)
	}
	return values, exact
}
