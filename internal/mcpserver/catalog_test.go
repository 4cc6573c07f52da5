package mcpserver

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/all"
	"github.com/stint/stint/web"
)

func TestEveryCommandIsOfferedOrWithheld(t *testing.T) {
	for _, cmd := range append(all.Commands(), web.Command(), Command()) {
		if _, offered := toolOf(cmd); !offered && withheld(cmd.Path) == "" {
			t.Errorf("%s (%s) is in no tool: add it to catalog, or to withheld with the reason", cmd.Path, cmd.Effect)
		}
	}
}

func TestHintsAreTrue(t *testing.T) {
	table := all.Commands()
	for _, tool := range catalog() {
		hints := tool.declare(table).Annotations
		for _, cmd := range table {
			if !tool.offers(cmd) {
				continue
			}
			replaces := tool.parts[cmd.Path] == nil && slices.ContainsFunc([]string{" update", " remove", " delete", " set", "task amend"},
				func(verb string) bool { return strings.HasSuffix(cmd.Path, verb) })
			switch {
			case hints.ReadOnlyHint == cmd.Effect.Changes():
				t.Errorf("%s (%s) is in %s, whose read-only hint is %t", cmd.Path, cmd.Effect, tool.name, hints.ReadOnlyHint)
			case (cmd.Destructive || replaces) && !*hints.DestructiveHint:
				t.Errorf("%s overwrites, and %s says that it only adds", cmd.Path, tool.name)
			case cmd.Effect == command.Execute && !*hints.OpenWorldHint:
				t.Errorf("%s runs programs, and %s does not say so", cmd.Path, tool.name)
			}
		}
	}
}

func TestTheListOfToolsIsSmall(t *testing.T) {
	tools := []*mcp.Tool{helpTool(), dashboardTool()}
	for _, tool := range catalog() {
		declared := tool.declare(all.Commands())
		if tools = append(tools, declared); len(declared.Description) > 2000 {
			t.Errorf("the description of %s has %d bytes, and some clients keep 2,000", tool.name, len(declared.Description))
		}
	}
	list, err := json.Marshal(tools)
	if t.Logf("%d tools in %d bytes", len(tools), len(list)); err != nil || len(tools) > 15 || len(list) >= 10_000 {
		t.Errorf("want at most 15 tools in under 10,000 bytes: %v\n%s", err, list)
	}
}
