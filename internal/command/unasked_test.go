package command_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stint/stint/internal/app"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/scaffold"
)

// harmless lists the parameters that neither run a program nor choose where stint writes. Add one only
// when that is so. Any other must be refused in beyondState, and left out of Claude Code's rules and of the
// MCP tools that run unasked.
const harmless = `
acceptance acceptance-check actor add-label admin after agent agents allow-unreviewed as assignee at author bare
before body branch by carry carry-to changed changelog clear closed commit content dates defer-until deps description docs
dry-run due duplicate-of email end estimate evidence fields file follow force format from full gate history holder
hook id ignore-case interval into jobs key kind label labels limit line literal locks max max-events max-output
max-review-rounds max-runtime merge name new-phase offline on open parent patch path pattern perspective phase
phase-deps phase-deps-auto plan priority prompts query range read readonly reads reason related remove-label
remove-related
replace-gates review review-perspectives role scope seq severity side since skills slug stamp start status task
tasks terms title to to-task ttl type until value version wait waive was watch with-context
`

// TestUnaskedParameters makes whoever adds a parameter to a command that clients run unasked think of the sandbox.
// Those are the commands of Codex's and Claude Code's rules, and of the MCP tools that read or add.
func TestUnaskedParameters(t *testing.T) {
	check := func(path string, params []command.Param, refused ...string) {
		for _, p := range params {
			if !slices.Contains(strings.Fields(harmless), p.Name) && !slices.Contains(refused, p.Name) {
				t.Errorf("%s may run unasked, and %s is not listed as harmless", path, p.Name)
			}
		}
	}
	check("any command", command.GlobalParams(), "db")
	for _, cmd := range app.Table() {
		starts := func(start string) bool { return strings.HasPrefix(cmd.Path+" ", start+" ") }
		switch {
		case cmd.Effect == command.Execute && slices.ContainsFunc(scaffold.ClaudeAllows(), starts):
			t.Errorf("Claude Code would run %s unasked", cmd.Path)
		case cmd.Effect == command.Execute || cmd.Path == "serve" || cmd.Path == "trust": // in no rule or such tool
		case cmd.Path == "task done" || cmd.Path == "task watch": // one needs --commit for it, and one only waits
			check(cmd.Path, cmd.Params(), "timeout")
		default:
			check(cmd.Path, cmd.Params())
		}
	}
	for _, start := range scaffold.ClaudeAllows() {
		if !slices.ContainsFunc(app.Table(), func(c *command.Command) bool { return strings.HasPrefix(c.Path, start) }) {
			t.Errorf("Claude Code's rules name %s, which is no command", start)
		}
	}
}
