package planfile

import (
	"slices"
	"strings"
	"unicode"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/markdown"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// Markdown renders the plan so that [Parse] reads back every byte of its text.
// Each value takes the plainest form that can hold it: a line, a fence, or JSON.
func (e *Export) Markdown() string {
	var doc markdown.Doc
	doc.Add("# " + markdown.Escape(e.Spec.Title))
	writeRecord(&doc, planFields(&e.Spec))
	states := e.states
	for _, phase := range e.Spec.Phases {
		doc.Add("## " + markdown.Escape(phase.Title))
		writeRecord(&doc, phaseFields(&phase))
		items := make([]string, len(phase.Tasks))
		for i, task := range phase.Tasks {
			items[i] = taskItem(task, states[0])
			states = states[1:]
		}
		writeItems(&doc, items)
	}
	return doc.String()
}

// writeItems leaves a line between the tasks of a phase if any of them has one inside.
func writeItems(doc *markdown.Doc, items []string) {
	if !slices.ContainsFunc(items, func(item string) bool { return strings.Contains(item, "\n\n") }) {
		doc.List(items)
		return
	}
	for _, item := range items {
		doc.List([]string{strings.TrimSuffix(item, "\n")})
	}
}

// writeRecord writes a plan's or a phase's description, and each field as a paragraph.
func writeRecord(doc *markdown.Doc, fields []field) {
	description, entries := render(fields, func(name string) string {
		return "**" + strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "_", " ") + ":**"
	})
	if description != "" {
		doc.Add(description)
	}
	for _, entry := range entries {
		doc.Add(entry)
	}
}

func taskItem(task transfer.TaskSpec, state taskState) string {
	item := "[ ] " + markdown.Escape(task.Title)
	switch record.TaskStatus(state.status) {
	case record.Done:
		item = "[x]" + item[len("[ ]"):]
		state.status = ""
	case record.Todo:
		state.status = ""
	}
	description, entries := render(taskFields(&task, &state), func(name string) string { return name + ":" })
	if description != "" {
		item += "\n\n" + description + "\n"
	}
	if entries != nil {
		item += "\n" + markdown.List(entries)
	}
	return item
}

// render returns a record's description, unless that needs a label too, and the entries of its fields.
func render(fields []field, label func(name string) string) (description string, entries []string) {
	for _, f := range fields {
		switch values, exact := f.values(); {
		case len(values) == 0:
		case !exact:
			data, _ := jsonx.Marshal(f.target) // it is texts
			entries = append(entries, label(f.name)+"\n"+markdown.Fence(jsonInfo, string(data)))
		case f.name == descriptionField:
			description = paragraphs(values[0])
		case f.style == words && !slices.ContainsFunc(values, isMultiline):
			entries = append(entries, label(f.name)+" "+wordList(values))
		default:
			for _, value := range values {
				entries = append(entries, label(f.name)+f.encode(value))
			}
		}
	}
	return description, entries
}

func isMultiline(s string) bool { return strings.Contains(s, "\n") }

// encode returns what follows a field's label.
func (f field) encode(value string) string {
	switch {
	case isMultiline(value):
		return "\n" + markdown.Fence(textInfo, value)
	case f.style == prose:
		return " " + markdown.Escape(value)
	}
	return " " + span(value)
}

// span puts any value but a plain word or a number in a code span.
func span(value string) string {
	if strings.ContainsFunc(value, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return markdown.Code(value)
	}
	return value
}

func wordList(values []string) string {
	spans := make([]string, len(values))
	for i, value := range values {
		spans[i] = span(value)
	}
	return strings.Join(spans, ", ")
}

// paragraphs returns a text as it is if Markdown finds nothing in it but
// paragraphs, none of which could be taken for a field. Any other gets a fence.
func paragraphs(text string) string {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		for line := range strings.SplitSeq(paragraph, "\n") {
			if _, _, labelled := syntax.CutLabel(line); labelled || line == "" || markdown.Escape(line) != line {
				return markdown.Fence(textInfo, text)
			}
		}
	}
	return text
}
