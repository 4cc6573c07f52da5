package planfile

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// readFrontMatter sets the plan's fields from a YAML header, if the text has
// one. It returns the rest of the text, and the line at which that starts.
func (r *markdownReader) readFrontMatter(text string) (rest string, line int) {
	lines := slices.Collect(strings.Lines(text))
	isRule := func(line string) bool { return strings.TrimSpace(line) == "---" }
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if start < 0 || !isRule(lines[start]) || !slices.ContainsFunc(lines[start+1:], isRule) {
		return text, 1
	}
	end := start + 1 + slices.IndexFunc(lines[start+1:], isRule)
	var header yaml.Node
	if err := yaml.Unmarshal([]byte(strings.Join(lines[:end], "")), &header); err != nil {
		r.Spec.Faults.Add("front matter", "%v", err)
	} else if top := header.Content[0]; top.Kind == yaml.MappingNode {
		r.readHeader(top)
	} else {
		return text, 1 // these are two rules with Markdown between them
	}
	return strings.Join(lines[end+1:], ""), end + 2
}

func (r *markdownReader) readHeader(header *yaml.Node) {
	rec := record{markdownReader: r, fields: append(planFields(r.Spec), field{"title", &r.Spec.Title, prose})}
	for pair := range slices.Chunk(header.Content, 2) {
		key, values := pair[0], pair[1:]
		f, known := fieldNamed(rec.fields, key.Value)
		if !known {
			r.unknown(key.Line, key.Value, rec.fields)
			continue
		}
		if values[0].Kind == yaml.SequenceNode {
			values = values[0].Content
		}
		for _, value := range values {
			switch {
			case value.Kind != yaml.ScalarNode:
				r.Spec.Faults.Add(fmt.Sprintf("line %d, %s", value.Line, f.name), "must be a text or a list of texts")
			case value.Tag == "!!null":
			case f.style == words:
				rec.set(f, value.Line, literals(value.Value)...)
			default:
				rec.set(f, value.Line, value.Value)
			}
		}
	}
}
