package importer

import (
	"maps"
	"slices"
	"strings"

	"github.com/stint/stint/workflow/transfer"
)

// A field is a source's value on its way to becoming text: a text, or a list of fields, with or without names.
type field struct {
	name, text string
	parts      []field
}

// deepestField bounds the nesting that is laid out as lists.
const deepestField = 16

func jsonField(name string, v jsonValue, depth int) field {
	f := field{name: name}
	switch {
	case v.IsArray() && depth < deepestField:
		for _, part := range v.children() {
			f.parts = append(f.parts, jsonField("", part, depth+1))
		}
	case v.IsObject() && depth < deepestField:
		for member := range slices.Chunk(v.children(), 2) {
			f.parts = append(f.parts, jsonField(member[0].String(), member[1], depth+1))
		}
	default:
		f.text = v.String()
	}
	return f
}

// markdown returns a text as it is, and anything else as nested lists. It leaves out what is empty.
func (f field) markdown() string {
	if f.parts == nil {
		return strings.TrimSpace(f.text)
	}
	var lines []string
	for _, part := range f.parts {
		content := part.markdown()
		switch {
		case content == "":
			continue
		case part.name != "" && part.parts != nil:
			content = part.name + ":\n" + content
		case part.name != "":
			content = part.name + ": " + content
		case part.parts != nil: // a record in a list: its first member heads the others
			content = strings.TrimPrefix(content, "- ")
		}
		lines = append(lines, "- "+strings.ReplaceAll(content, "\n", "\n  "))
	}
	return strings.Join(lines, "\n")
}

// Markdown returns any value as a person would write it.
func (v jsonValue) Markdown() string { return jsonField("", v, 0).markdown() }

// fieldsExcept lists the members that a reader has no use for, by name.
func (o object) fieldsExcept(read func(name string) bool) (rest []field) {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if !read(name) {
			rest = append(rest, jsonField(name, o[name], 0))
		}
	}
	return rest
}

// keepFields puts the fields that stint has no place for in one comment.
func (it *item) keepFields(fields []field) {
	if list := (field{parts: fields}).markdown(); list != "" {
		it.Comments = append(it.Comments, transfer.Comment{Body: "Other fields in the source:\n\n" + list})
	}
}
