package planfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
)

// What a fence is marked with, if it holds a text as it is, or a value that only JSON can spell.
const (
	textInfo = "text"
	jsonInfo = "json exact"
)

// An entry sorts the blocks of a plan, a phase or a task into its fields and its description.
type entry struct {
	*markdownReader
	fields []field
	prose  []block
	// sure is set while an item is read for which [entry.surelyField] holds.
	sure bool
}

// cutLabel takes apart a line such as "scope: src" or "**Scope:** src".
func cutLabel(line string) (label, value string, ok bool) {
	line = strings.TrimSpace(line)
	label, value, ok = strings.Cut(line, ":")
	if bold, isBold := strings.CutPrefix(label, "**"); isBold {
		label, isBold = strings.CutSuffix(bold, "**")
		if !isBold {
			value = strings.TrimPrefix(value, "**")
		}
	}
	trimmed := strings.TrimSpace(value)
	return label, trimmed, ok && len(label) < 30 && (value == "" || trimmed != value)
}

// fieldOn returns the field that the first line of a text sets.
func (r *entry) fieldOn(text string) (f field, ok bool) {
	f, _, ok = r.labelOn(text)
	return f, ok && (!f.everyday() || r.sure || r.readsAsFields(text))
}

// labelOn returns the field that the first line of a text names, and the rest of that line.
func (r *entry) labelOn(text string) (f field, value string, ok bool) {
	line, _, _ := strings.Cut(text, "\n")
	label, value, labelled := cutLabel(line)
	if labelled {
		f, ok = fieldNamed(r.fields, label)
	}
	return f, value, ok && !r.isRemark(f, label, value)
}

func fieldNamed(fields []field, label string) (field, bool) {
	name := fieldName(label)
	if at := slices.IndexFunc(fields, func(f field) bool { return f.name == name }); at >= 0 {
		return fields[at], true
	}
	return field{}, false
}

// cutAtField cuts a paragraph before the next line that sets a field.
func (r *entry) cutAtField(text string) (head, rest string) {
	for _, rest, _ = strings.Cut(text, "\n"); rest != ""; _, rest, _ = strings.Cut(rest, "\n") {
		if _, ok := r.fieldOn(rest); ok {
			break
		}
	}
	return text[:len(text)-len(rest)], rest
}

// readFields reads the paragraphs at the start that set fields, and returns the other blocks.
func (r *entry) readFields(blocks []block) []block {
	for len(blocks) > 0 && blocks[0].kind == paragraph {
		rest, line := blocks[0].text, blocks[0].line
		if _, ok := r.fieldOn(rest); !ok {
			r.checkSpelling(blocks[0], false)
			break
		}
		for blocks = blocks[1:]; rest != ""; {
			var head string
			f, _ := r.fieldOn(rest)
			head, rest = r.cutAtField(rest)
			label, value, _ := cutLabel(unwrap(head))
			r.signed = r.signed || f.signs(label, value)
			if value != "" {
				r.set(f, line, f.decode(value)...)
			} else if rest == "" {
				blocks = r.readBelow(f, blocks)
			}
			line += strings.Count(head, "\n")
		}
	}
	return blocks
}

// readBelow takes a field's values from the fence or the plain list under its name.
func (r *entry) readBelow(f field, blocks []block) []block {
	if len(blocks) > 0 && blocks[0].kind == fence {
		if b := blocks[0]; b.info != jsonInfo {
			r.set(f, b.line, b.text)
		} else if err := jsonx.Exact([]byte(b.text), f.target); err != nil {
			r.Spec.Faults.Add(fmt.Sprintf("line %d, %s", b.line, f.name), "is not the JSON of such a value")
		}
		return blocks[1:]
	}
	for len(blocks) > 0 && blocks[0].kind == item {
		b := blocks[0]
		value, boxed, _ := cutCheckbox(b.text)
		if _, isField := r.fieldOn(value); isField || boxed && r.takesTasks() {
			break
		}
		r.set(f, b.line, f.decode(unwrap(value))...)
		blocks = blocks[1:]
	}
	return blocks
}

// takesTasks reports whether the entry is a plan or a phase, under which a checkbox is always a task.
func (r *entry) takesTasks() bool {
	_, isTask := fieldNamed(r.fields, "role")
	return !isTask
}

// readNested reads the blocks in a task, where list items set fields too.
func (r *entry) readNested(blocks []block) {
	setsField := func(b block) bool {
		_, ok := r.fieldOn(b.text)
		return ok && b.kind == item
	}
	amongFields := slices.ContainsFunc(blocks, func(b block) bool {
		f, _, named := r.labelOn(b.text)
		return named && b.kind == item && !f.everyday()
	})
	for blocks = r.readFields(blocks); len(blocks) > 0; blocks = r.readFields(blocks[1:]) {
		r.sure = r.surelyField(blocks[0], amongFields)
		switch b := blocks[0]; {
		case setsField(b):
			r.prose = append(r.prose, r.readFields(r.split(b.text, b.line))...)
		case b.kind == item:
			r.checkSpelling(b, amongFields)
			fallthrough
		case b.kind != decoration:
			r.prose = append(r.prose, b)
		}
		r.sure = false
	}
}

func (r *entry) set(f field, line int, values ...string) {
	for _, value := range values {
		if err := f.add(value); err != nil {
			r.Spec.Faults.Add(fmt.Sprintf("line %d, %s", line, f.name), "%v", err)
		}
	}
}

// checkSpelling reports prose that was surely meant as a field: its label is one
// word in lower case, and it stands among fields or nearly names one.
func (r *entry) checkSpelling(b block, amongFields bool) {
	if f, _, named := r.labelOn(b.text); named && f.everyday() {
		r.described = append(r.described, b.line)
		return
	}
	line, _, _ := strings.Cut(b.text, "\n")
	label, _, labelled := cutLabel(line)
	_, known := fieldNamed(r.fields, label)
	if known || !labelled || label == "" || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz_") != "" {
		return
	}
	distinctive := slices.DeleteFunc(slices.Clone(r.fields), field.everyday)
	if amongFields || levenshtein.ComputeDistance(label, nearest(label, distinctive)) <= (len(label)+1)/3 {
		r.unknown(b.line, label, r.fields)
	}
}

func (r *markdownReader) unknown(line int, label string, fields []field) {
	r.Spec.Faults.Add(fmt.Sprintf("line %d, %.40s", line, label), "unknown field; the nearest known one is %q",
		nearest(label, fields))
}

func nearest(label string, fields []field) string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return text.Nearest(label, names)
}

// finish makes the description of what set no field: the Markdown as it was
// typed, or the text inside a lone fence.
func (r *entry) finish() {
	if len(r.prose) == 0 {
		return
	}
	f, _ := fieldNamed(r.fields, descriptionField)
	if only := r.prose[0]; len(r.prose) == 1 && only.kind == fence && only.info == textInfo {
		r.set(f, only.line, only.text)
		return
	}
	var typed strings.Builder
	for _, b := range r.prose {
		typed.WriteString(b.raw)
	}
	r.set(f, r.prose[0].line, strings.TrimSpace(typed.String()))
}
