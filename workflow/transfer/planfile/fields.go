package planfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/markdown"
	"github.com/stint/stint/internal/lib/when"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// A field is a "name: value" of a Markdown plan. It has the name that JSON gives it.
type field struct {
	name string
	// target points at its place in the spec.
	target any
	style  record.FieldStyle
}

const (
	prose = record.ProseStyle
	code  = record.CodeStyle
	words = record.WordsStyle
)

func planFields(p *transfer.PlanSpec) []field {
	return []field{
		{"slug", &p.Slug, code}, {"perspective", &p.Perspective, prose}, {"by", &p.By, prose},
		{"review_perspectives", &p.ReviewPerspectives, words},
		{"review", (*string)(&p.Review), code}, {"evidence", (*string)(&p.Evidence), code},
		{"stamp", &p.Stamp, code}, {"reads", &p.Reads, words}, {descriptionField, &p.Description, prose},
	}
}

func phaseFields(p *transfer.PhaseSpec) []field {
	return []field{
		{"key", &p.Key, code}, {"seq", &p.Seq, code}, {"deps", &p.Deps, words},
		{"start", (*string)(&p.Start), code}, {"end", (*string)(&p.End), code},
		{"acceptance", &p.Acceptance, prose}, {"gates", &p.Gates, code},
		{"max_review_rounds", &p.MaxReviewRounds, code}, {descriptionField, &p.Description, prose},
	}
}

// taskOrder is the order in which an export shows a task's fields. Any other comes before them all.
var taskOrder = []string{
	"key", "status", "type", "role", "priority", "assignee", "due", "estimate", "seq",
	"deps", "outside_deps", "phase_deps", "follows_phase", "parent", "related", "duplicate_of",
	"scope", "locks", "labels", "skills", "docs", "acceptance", "acceptance_check", "gates",
	"changelog", "max_review_rounds", "defer_until", descriptionField,
}

// appendTaskFields appends a task's fields in no particular order.
func appendTaskFields(fields []field, t *transfer.TaskSpec, state *taskState) []field {
	fields = append(fields, []field{
		{"key", &t.Key, code}, {"status", &state.status, prose}, {"gates", &t.Gates, code},
		{"deps", &t.Deps, words}, {"outside_deps", &state.outsideDeps, words},
		{"phase_deps", &t.PhaseDeps, words}, {"follows_phase", &t.Follows, code},
		{"parent", &t.Parent, code}, {"related", &t.Related, words}, {"duplicate_of", &t.DuplicateOf, code},
	}...)
	for _, own := range t.Fields() {
		fields = append(fields, field{own.Name, own.Target, own.Style})
	}
	return fields
}

// taskFieldOrder sorts the fields once, and not for each of an import's tasks.
var taskFieldOrder = sync.OnceValue(func() (order []int) {
	fields := appendTaskFields(nil, new(transfer.TaskSpec), new(taskState))
	for i := range fields {
		order = append(order, i)
	}
	rank := func(i int) int { return slices.Index(taskOrder, fields[i].name) }
	slices.SortStableFunc(order, func(a, b int) int { return rank(a) - rank(b) })
	return order
})

func taskFields(t *transfer.TaskSpec, state *taskState) []field {
	fields := appendTaskFields(make([]field, 0, 32), t, state) // which stays on the stack
	return lists.Map(taskFieldOrder(), func(i int) field { return fields[i] })
}

const descriptionField = "description"

// A taskState is what an export shows for the reader's sake, and an import cannot take.
type taskState struct {
	status      string
	outsideDeps []string
}

// fieldName forgives the ways in which people spell one.
func fieldName(label string) string {
	switch name := strings.NewReplacer(" ", "_", syntax.NoBreakSpace, "_", "-", "_").Replace(record.Normalize(label)); name {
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
func (f field) decode(line string) []string {
	switch f.style {
	case prose:
		return []string{syntax.Unescape(line)}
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
		err = gate.UnmarshalFlag(value)
		if err == nil {
			gate.Spec = literal(gate.Spec)
			*target = append(*target, gate)
		}
	case *int:
		*target, err = wholeNumber(value)
	case *record.Priority:
		if target.UnmarshalFlag(value) != nil {
			return fmt.Errorf("must be low, normal, high, urgent or a whole number, not %.40q", value)
		}
	case **int:
		*target = new(0)
		**target, err = wholeNumber(value)
	case *bool:
		*target, err = strconv.ParseBool(value)
		if err != nil {
			return fmt.Errorf("must be true or false, not %.40q", value)
		}
	case **when.Written:
		*target = new(when.Written)
		if err := (*target).UnmarshalText([]byte(value)); err != nil {
			return fmt.Errorf("must be %w, not %.40q", err, value)
		}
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
	case *record.Priority:
		if *target != record.Normal {
			values = []string{strconv.Itoa(int(*target))}
		}
	case **int:
		if *target != nil {
			values = []string{strconv.Itoa(**target)}
		}
	case *bool:
		if *target {
			values = []string{"true"}
		}
	case **when.Written:
		if *target != nil {
			values = []string{time.Time(**target).Format(time.RFC3339Nano)}
		}
	}
	for _, value := range values {
		exact = exact && markdown.Printable(value)
	}
	return values, exact
}
