package planfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"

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
	prose  []syntax.Block
	// sure is set while an item is read for which [entry.surelyField] holds.
	sure bool
}

// fieldOn returns the field that the first line of a text sets.
func (r *entry) fieldOn(text string) (f field, ok bool) {
	f, _, ok = r.labelOn(text)
	return f, ok && (!f.everyday() || r.sure || r.readsAsFields(text))
}

// labelOn returns the field that the first line of a text names, and the rest of that line.
func (r *entry) labelOn(text string) (f field, value string, ok bool) {
	line, _, _ := strings.Cut(text, "\n")
	label, value, labelled := syntax.CutLabel(line)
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
func (r *entry) readFields(blocks []syntax.Block) []syntax.Block {
	for len(blocks) > 0 && blocks[0].Kind == syntax.Paragraph {
		rest, line := blocks[0].Text, blocks[0].Line
		if _, ok := r.fieldOn(rest); !ok {
			r.checkSpelling(blocks[0], false)
			break
		}
		for blocks = blocks[1:]; rest != ""; {
			var head string
			f, _ := r.fieldOn(rest)
			head, rest = r.cutAtField(rest)
			label, value, _ := syntax.CutLabel(syntax.Unwrap(head))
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
func (r *entry) readBelow(f field, blocks []syntax.Block) []syntax.Block {
	if len(blocks) > 0 && blocks[0].Kind == syntax.Fence {
		if b := blocks[0]; b.Info != jsonInfo {
			r.set(f, b.Line, b.Text)
		} else if err := jsonx.Exact([]byte(b.Text), f.target); err != nil {
			r.Spec.Faults.Add(fmt.Sprintf("line %d, %s", b.Line, f.name), "is not the JSON of such a value")
		}
		return blocks[1:]
	}
	for len(blocks) > 0 && blocks[0].Kind == syntax.Item {
		b := blocks[0]
		value, boxed, _ := cutCheckbox(b.Text)
		if _, isField := r.fieldOn(value); isField || boxed && r.takesTasks() {
			break
		}
		r.set(f, b.Line, f.decode(syntax.Unwrap(value))...)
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
func (r *entry) readNested(blocks []syntax.Block) {
	setsField := func(b syntax.Block) bool {
		_, ok := r.fieldOn(b.Text)
		return ok && b.Kind == syntax.Item
	}
	amongFields := slices.ContainsFunc(blocks, func(b syntax.Block) bool {
		f, _, named := r.labelOn(b.Text)
		return named && b.Kind == syntax.Item && !f.everyday()
	})
	for blocks = r.readFields(blocks); len(blocks) > 0; blocks = r.readFields(blocks[1:]) {
		r.sure = r.surelyField(blocks[0], amongFields)
		switch b := blocks[0]; {
		case setsField(b):
			r.prose = append(r.prose, r.readFields(r.split(b.Text, b.Line))...)
		case b.Kind == syntax.Item:
			r.checkSpelling(b, amongFields)
			fallthrough
		case b.Kind != syntax.Decoration:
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
func (r *entry) checkSpelling(b syntax.Block, amongFields bool) {
	if f, _, named := r.labelOn(b.Text); named && f.everyday() {
		r.described = append(r.described, b.Line)
		return
	}
	line, _, _ := strings.Cut(b.Text, "\n")
	label, _, labelled := syntax.CutLabel(line)
	_, known := fieldNamed(r.fields, label)
	if known || !labelled || label == "" || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz_") != "" {
		return
	}
	distinctive := slices.DeleteFunc(slices.Clone(r.fields), field.everyday)
	if amongFields || levenshtein.ComputeDistance(label, nearest(label, distinctive)) <= (len(label)+1)/3 {
		r.unknown(b.Line, label, r.fields)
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
	if only := r.prose[0]; len(r.prose) == 1 && only.Kind == syntax.Fence && only.Info == textInfo {
		r.set(f, only.Line, only.Text)
		return
	}
	var typed strings.Builder
	for _, b := range r.prose {
		typed.WriteString(b.Raw)
	}
	r.set(f, r.prose[0].Line, strings.TrimSpace(typed.String()))
}
