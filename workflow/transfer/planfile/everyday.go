package planfile

import (
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// everyday reports whether a field's name is also a word with which people start a line of prose.
// "Due: 2030-01-31" sets such a field, and "Due: next sprint" is description.
func (f field) everyday() bool {
	switch f.name {
	case "type", "due", "estimate", "parent", "related", "duplicate_of", "start", "end":
		return true
	}
	return false
}

func (f field) namesTasks() bool {
	return f.name == "parent" || f.name == "related" || f.name == "duplicate_of"
}

// readsAsFields reports whether every line of a text's first paragraph sets a field to a value that fits it.
func (r *entry) readsAsFields(text string) bool {
	var seen []string
	wraps := false
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			break
		}
		f, value, named := r.labelOn(line)
		switch {
		case !named && wraps:
			continue
		case !named || !r.fits(f, value) || f.everyday() && (slices.Contains(seen, f.name) || f.taken()):
			return false
		case f.everyday():
			seen = append(seen, f.name)
		}
		wraps = f.style == prose
	}
	return true
}

// taken reports whether a field that takes one value has it.
func (f field) taken() bool {
	target, single := f.target.(*string)
	return single && *target != ""
}

// fits reports whether what follows a field's name on a line looks like its value.
func (r *entry) fits(f field, typed string) bool {
	value := literal(typed)
	switch f.name {
	case "type":
		var faults record.Faults
		faults.Name(f.name, value)
		return faults == nil && value != "" && (value != typed || !strings.ContainsFunc(value, syntax.EndsWord))
	case "due", "start", "end":
		_, err := time.Parse(time.DateOnly, value)
		return err == nil
	case "estimate":
		_, ok := record.Normalize(record.Estimate(value)).Hours()
		return ok
	case "priority":
		return new(record.Priority).UnmarshalFlag(value) == nil
	case "role":
		return slices.Contains(record.Developer.Choices(), record.Normalize(value))
	}
	return !f.namesTasks() || r.areKeys(f.decode(typed))
}

// areKeys reports whether some words are all keys of the file's tasks. Until those are known, it assumes so.
func (r *markdownReader) areKeys(words []string) bool {
	if r.keys == nil {
		r.assumed = append(r.assumed, words...)
		return len(words) > 0
	}
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !r.keys[strings.Trim(word, " ")] })
}

// learnKeys finds the keys of the tasks that were read.
func (r *markdownReader) learnKeys() {
	r.keys = namesIn(r.Spec)
	for _, g := range r.groups {
		r.keys[phaseName(g.Title)] = true
		r.keys[phaseName(g.Key)] = true
	}
}

// isRemark reports a line such as "Dependencies: None" or "Priority: P1", which has the name of a field as
// people write it, and no value that the field takes.
func (r *entry) isRemark(f field, label, value string) bool {
	if value == "" {
		return false
	}
	switch f.name {
	case "priority", "role":
		return label != f.name && !r.fits(f, value)
	case "gates":
		return label != strings.ToLower(label) && !isGate(value)
	case "review":
		return label != f.name && !slices.Contains(record.ReviewNone.Choices(), record.Normalize(literal(value)))
	case "evidence":
		return label != f.name && !slices.Contains(record.EvidenceStrict.Choices(), record.Normalize(literal(value)))
	case "deps":
		first, _, _ := strings.Cut(record.Normalize(value), " ")
		saysNone := slices.Contains([]string{"none", "nothing", "n/a", "-", "—"}, strings.TrimRight(first, ".,"))
		if strings.EqualFold(label, f.name) || !saysNone && !strings.EqualFold(label, "dependencies") {
			return false
		}
		names := f.decode(value)
		if r.takesTasks() {
			names = lists.Map(names, phaseName)
		}
		return !r.areKeys(names)
	}
	return false
}

func isGate(typed string) bool {
	var gate record.Gate
	return gate.UnmarshalFlag(literal(typed)) == nil &&
		slices.Contains(gate.Kind.Choices(), string(record.Normalize(gate.Kind)))
}

// surelyField reports an item that sets an everyday field whatever its value is. Its name is in
// lower case, and it stands among other fields, or has its value in a fence as an export writes it.
func (r *entry) surelyField(b syntax.Block, amongFields bool) bool {
	f, _, named := r.labelOn(b.Text)
	if b.Kind != syntax.Item || !named || !f.everyday() {
		return false
	}
	rest, lower := strings.CutPrefix(b.Text, f.name+":")
	info, _, _ := strings.Cut(strings.TrimLeft(rest, "\n`"), "\n")
	return lower && (amongFields || strings.HasPrefix(rest, "\n```") && (info == textInfo || info == jsonInfo))
}
