package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

const helpName = "help"

func helpTool() *mcp.Tool {
	return &mcp.Tool{
		Name: helpName,
		Description: `Explain a command such as "task create", with all its args. ` +
			"In the other tools, * marks a required arg. Without a command, sum up all.",
		InputSchema: helpFields().schema(), Annotations: reads.hints(),
	}
}

func helpFields() fields { return fields{"command": {Type: "string"}} }

type helpInput struct {
	Command string `json:"command"`
}

func (s *server) help(_ context.Context, input json.RawMessage) reply {
	var in helpInput
	if err := helpFields().decode(input, &in); err != nil {
		return failure(err)
	}
	if in.Command == "" {
		return success(s.overview())
	}
	cmd, err := s.find(in.Command)
	if err != nil {
		return failure(err)
	}
	return success(explain(cmd))
}

func (s *server) overview() command.Text {
	var b strings.Builder
	for _, t := range catalog() {
		fmt.Fprintf(&b, "# The %s tool\n", t.name)
		for _, cmd := range s.table {
			if t.offers(cmd) {
				fmt.Fprintf(&b, "%s: %s\n", cmd.Path, cmd.Summary)
			}
		}
	}
	return command.Text(b.String())
}

func explain(cmd *command.Command) command.Text {
	var b strings.Builder
	name, _ := toolOf(cmd)
	fmt.Fprintf(&b, "%s, in the %s tool\n%s\n\nArgs:\n", cmd.Path, name, strings.TrimSpace(cmd.Summary+". "+cmd.Help))
	for _, p := range (tool{}).params(cmd) {
		kind := string(p.Type)
		if p.List {
			kind = "list of " + kind
		}
		fmt.Fprintf(&b, "- %s (%s): %s\n", p.Name, kind, p.Description())
	}
	fmt.Fprintf(&b, "\nAs a command line:\n%s\n", cmd.Example)
	return command.Text(b.String())
}

// find returns a command that some tool offers.
func (s *server) find(name string) (*command.Command, error) {
	name = strings.TrimPrefix(strings.Join(strings.Fields(name), " "), "stint ")
	if why := withheld(name); why != "" {
		return nil, errWithheld(name, why)
	}
	var offered []string
	for _, cmd := range s.table {
		if cmd.Path == name {
			if _, ok := toolOf(cmd); ok {
				return cmd, nil
			}
			return nil, errWithheld(name, "it is only on the command line")
		}
		if withheld(cmd.Path) == "" {
			offered = append(offered, cmd.Path)
		}
	}
	nearest := text.Nearest(name, offered)
	return nil, record.Usage.Errorf("there is no command %q; the nearest is %q", text.Cut(name, 80), nearest).
		WithHint("give only the command's name in command, and the rest in args")
}

func errWithheld(what, why string) error {
	return record.Invalid.Errorf("no tool offers %s: %s", what, why).WithHint("ask a person")
}
