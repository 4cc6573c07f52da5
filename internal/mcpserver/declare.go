package mcpserver

import (
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stint/stint/internal/command"
)

// declare describes a tool to clients. The list of tools is in every prompt of
// every agent, so it has only names, and the help tool has the rest.
func (t tool) declare(table []*command.Command) *mcp.Tool {
	lines := []string{t.about}
	for _, cmd := range table {
		if t.offers(cmd) {
			lines = append(lines, t.signature(cmd))
		}
	}
	properties := requestFields()
	if t.reach != reads {
		delete(properties, "page")
	}
	return &mcp.Tool{
		Name:        string(t.name),
		Description: strings.Join(lines, "\n"),
		InputSchema: properties.schema("command"),
		Annotations: t.reach.hints(),
	}
}

// signature is a command with the names of its parameters, such as "task claim(id* agent)".
func (t tool) signature(cmd *command.Command) string {
	var required, optional []string
	for _, p := range t.params(cmd) {
		if p.Required {
			required = append(required, p.Name+"*")
		} else if !seldomNeeded(p.Name) {
			optional = append(optional, p.Name)
		}
	}
	return cmd.Path + "(" + strings.Join(slices.Concat(required, optional), " ") + ")"
}

// seldomNeeded reports whether a parameter is left to the help tool. It can be given all the same.
func seldomNeeded(name string) bool {
	return slices.Contains([]string{
		"max-output", "max-runtime", "max-events", "max-review-rounds", "interval", "follow", "watch", "terms",
		"replace-gates", "skills", "docs",
	}, name)
}

func (r reach) hints() *mcp.ToolAnnotations {
	hints := &mcp.ToolAnnotations{ReadOnlyHint: r == reads, IdempotentHint: r == reads, OpenWorldHint: new(r == runs)}
	if r != reads {
		hints.DestructiveHint = new(r != adds)
	}
	return hints
}

// fields is the input of a tool.
type fields map[string]*jsonschema.Schema

func (f fields) schema(required ...string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Properties: f, Required: required}
}
