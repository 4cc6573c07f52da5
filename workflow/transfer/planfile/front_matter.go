package planfile

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/stint/stint/internal/lib/markdown"
)

// readFrontMatter sets the plan's fields from a YAML header, if the text has
// one. It returns the rest of the text, and the line at which that starts.
func (r *markdownReader) readFrontMatter(text string) (rest string, line int) {
	head, body := markdown.FrontMatter(text)
	if head == "" {
		return text, 1
	}
	var header yaml.Node
	if err := yaml.Unmarshal([]byte(head), &header); err != nil {
		r.Spec.Faults.Add("front matter", "%v", err)
	} else if top := header.Content[0]; top.Kind == yaml.MappingNode {
		r.readHeader(top)
	} else {
		return text, 1 // these are two rules with Markdown between them
	}
	return body, strings.Count(head, "\n") + 2
}

func (r *markdownReader) readHeader(header *yaml.Node) {
	rec := entry{markdownReader: r, fields: append(planFields(r.Spec), field{"title", &r.Spec.Title, prose})}
	for pair := range slices.Chunk(header.Content, 2) {
		key, values := pair[0], pair[1:]
		f, known := fieldNamed(rec.fields, key.Value)
		if !known {
			r.unknown(key.Line, key.Value, rec.fields)
			continue
		}
		r.signed = r.signed || f.name != "title" && f.name != "slug" && f.signs(key.Value, "")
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
