package tasks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/markdown"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// A draft is a task as a person edits it: a header of fields, and the description below that.
// The header is not YAML. Each value is typed as after its flag, so a title may have a colon or a # in it.
type draft []draftField

// A draftField has the name of the flag that sets it.
type draftField struct{ name, value string }

const descriptionField = "description"

func draftOf(t *record.Task) draft {
	return draft{
		{"title", text.Line(t.Title)},
		{"type", t.Type},
		{"priority", t.Priority.Name()},
		{"assignee", t.Assignee},
		{"labels", listText(t.Labels)},
		{"due", string(t.Due)},
		{"estimate", string(t.Estimate)},
		{descriptionField, tidy(t.Description)},
	}
}

// listText writes a list so that [command.SplitList] reads it back.
func listText(items []string) string {
	plain := strings.Join(items, ", ")
	if len(items) == 0 || slices.Equal(command.SplitList([]string{plain}), items) {
		return plain
	}
	array, _ := jsonx.Marshal(items) // strings always encode
	return string(array)
}

// tidy drops what editors change unasked: the kind of line ending, and blank space around the text.
func tidy(prose string) string {
	prose = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(prose)
	return strings.TrimLeft(strings.TrimRight(prose, " \t\n"), "\n")
}

func (d draft) value(name string) (value string, found bool) {
	for _, field := range d {
		if field.name == name {
			return field.value, true
		}
	}
	return "", false
}

// file returns the text that the editor opens.
func (d draft) file(id record.TaskID) string {
	var out strings.Builder
	fmt.Fprintf(&out, "---\n# Task %d. Its description goes below the second ---.\n", id)
	out.WriteString("# An empty value clears a field. To change nothing, empty the file.\n")
	for _, field := range d {
		if field.name != descriptionField {
			out.WriteString(strings.TrimSpace(field.name+": "+field.value) + "\n")
		}
	}
	description, _ := d.value(descriptionField)
	fmt.Fprintf(&out, "---\n\n%s\n", description)
	return out.String()
}

// changesIn returns the fields to which the edited file gives other values. A field whose line is gone stays.
func (d draft) changesIn(file string) (draft, error) {
	if strings.TrimSpace(file) == "" {
		return nil, nil
	}
	edited, err := d.read(file)
	return slices.DeleteFunc(edited, func(field draftField) bool {
		old, _ := d.value(field.name)
		return field.value == strings.TrimSpace(old) || field.value == old
	}), err
}

// read returns the fields of a file, which must be among those of d.
func (d draft) read(file string) (edited draft, _ error) {
	header, body := markdown.FrontMatter(tidy(file))
	if header == "" {
		return nil, record.Invalid.Errorf("the file must start with the task's fields, between two lines of ---")
	}
	for line := range strings.Lines(header) {
		line = strings.TrimSpace(line)
		if line == "" || line == "---" || strings.HasPrefix(line, "#") {
			continue
		}
		name, value, hasColon := strings.Cut(line, ":")
		name = record.Normalize(name)
		if _, known := d.value(name); !known || !hasColon || name == descriptionField {
			return nil, record.Invalid.Errorf("the line %.60q is not one of the fields %s", line, d.headerNames())
		}
		if _, repeated := edited.value(name); repeated {
			return nil, record.Invalid.Errorf("the field %s is there twice", name)
		}
		edited = append(edited, draftField{name, strings.TrimSpace(value)})
	}
	return append(edited, draftField{descriptionField, tidy(body)}), nil
}

func (d draft) headerNames() string {
	var names []string
	for _, field := range d {
		if field.name != descriptionField {
			names = append(names, field.name)
		}
	}
	return strings.Join(names, ", ")
}

// edit reads the values as their flags would.
func (d draft) edit(c *command.Call) (record.TaskEdit, error) {
	var title, description *string
	args := command.Args{}
	for _, field := range d {
		switch field.name {
		case "title":
			title = &field.value
		case descriptionField: // as a flag, "-" would read standard input
			description = &field.value
		case "priority":
			args[field.name] = []string{cmp.Or(field.value, record.Normal.Name())}
		default:
			args[field.name] = []string{field.value}
		}
	}
	edit, err := command.Bind[record.TaskEdit](c, args)
	if err != nil {
		return record.TaskEdit{}, record.Invalid.Errorf("%s", strings.TrimPrefix(err.Error(), "--"))
	}
	edit.Title = title
	edit.Description = description
	return *edit, nil
}
