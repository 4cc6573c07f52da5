package mcpserver

import (
	"path"
	"slices"

	"github.com/stint/stint/internal/command"
)

// catalog groups the commands into tools. A command belongs to the first tool
// whose reach admits it and that has a pattern for it.
func catalog() []tool {
	return []tool{
		{name: "read", reach: reads, about: "Read plans, phases, tasks and notes.", patterns: []string{
			"prime", "status", "todo", "ready", "context", "plan *", "phase *", "task *", "note *", "issue *",
		}},
		{name: "inspect", reach: reads, about: "Read history, reports, schedules and settings.", patterns: []string{"*"}},
		{
			name:     "review",
			reach:    adds,
			about:    "Give verdicts. Give task approve the commit that task diff showed you.",
			patterns: []string{"* approve", "* reject", "* attest", "task reopen"},
		},
		{
			name:  "plan",
			reach: adds,
			about: "Draft plans and add work. plan import takes the plan as content.",
			patterns: []string{
				"* create", "plan submit", "phase submit", "phase repair", "phase end", "plan import", "plan amend", "plan archive",
				"plan use", "task split", "task dep add", "import *",
			},
		},
		{
			name:  "work",
			reach: adds,
			about: "Take tasks and link their files. task update, status review, hands off: it freezes the change.",
			patterns: []string{
				"task next", "task claim", "task heartbeat", "task release", "task reclaim",
				"task link add", "task done", "task abandon", "agent register",
			},
			parts: map[string][]string{"task update": {"id", "status", "reason"}},
			omits: map[string][]string{"task done": {"commit", "changelog", "timeout", "max-output"}},
		},
		{
			name:     "note",
			reach:    adds,
			about:    "Record notes, findings and documents.",
			patterns: []string{"note add", "issue *", "artifact add"},
		},
		{
			name:     "edit",
			reach:    overwrites,
			about:    "Replace what records say.",
			patterns: []string{"* update", "query save", "task amend", "config set"},
		},
		{
			name:     "delete",
			reach:    overwrites,
			about:    "Remove records, or undo a change.",
			patterns: []string{"* delete", "* remove", "undo"},
		},
		{
			name:  "verify",
			reach: runs,
			about: "Run gates as shell commands, and record the results. Approval needs a pass on the task's change.",
			patterns: []string{
				"verify", "* verify", "task submit", "quick check", "plan close",
			},
			parts: map[string][]string{"task done": {"id", "commit", "changelog", "agent", "reason", "timeout"}},
		},
		{
			name:     "land",
			reach:    runs,
			about:    "Commit a phase's approved changes. Runs gates and check as shell commands, and git hooks.",
			patterns: []string{"phase land"},
		},
		{
			name:     "worktree",
			reach:    runs,
			about:    "Make and remove git worktrees. Runs the project's setup command.",
			patterns: []string{"worktree *"},
		},
		{
			name:     "sync",
			reach:    runs,
			about:    "Exchange state with the git remote; check and repair the store.",
			patterns: []string{"sync", "doctor"},
		},
	}
}

// withheld says why no tool offers a command, or returns "".
func withheld(commandPath string) string {
	switch commandPath {
	case "trust":
		return "a person decides which commands from elsewhere may run"
	case "history reset":
		return "a person decides to let go of the history"
	case "init", "upgrade", "uninstall":
		return "a person decides what is installed"
	case "export all", "export beads", "import stint":
		return "a person backs up and restores the store"
	case "run", "run log":
		return "a person starts a run, which outlasts a call"
	case "run stop":
		return "a person decides to stop a run or an agent"
	case "start":
		return "it switches a person's checkout; an agent has task claim and worktree setup"
	case "serve":
		return "the dashboard tool does that"
	case "mcp":
		return "it is this server"
	}
	return ""
}

// withheldParam reports whether a parameter is a person's decision, though its command is not.
func withheldParam(commandPath, name string) bool {
	flags := []string{"sync --adopt", "sync --remote", "doctor --rewind", "task approve --waive", "phase land --pr"}
	return slices.Contains(flags, commandPath+" --"+name)
}

// openSettings lists what config set may change. The rest, with trust and where
// state is published, is for a person, and so is any setting added later.
func openSettings() []string { return []string{"verify-template", "gates"} }

// A reach is the most that a tool does. A tool's hints come from it, and it
// admits no command that would make them untrue.
type reach int

const (
	reads      reach = iota // changes nothing
	adds                    // adds records and moves their statuses
	overwrites              // replaces or removes what someone wrote
	runs                    // runs programs, changes files or contacts other hosts
)

func (r reach) admits(cmd *command.Command) bool {
	switch r {
	case reads:
		return !cmd.Effect.Changes()
	case adds:
		return overwrites.admits(cmd) && !cmd.Destructive
	case overwrites:
		return cmd.Effect.Changes() && cmd.Effect != command.Execute
	default:
		return cmd.Effect.Changes()
	}
}

// A tool is a group of commands.
type tool struct {
	name     toolName
	about    string
	reach    reach
	patterns []string
	// parts names commands of other tools, and the only parameters that they take in this one.
	parts map[string][]string
	// omits names parameters of its own commands that go beyond its reach.
	omits map[string][]string
}

// toolOf returns the tool that offers the whole of a command.
func toolOf(cmd *command.Command) (toolName, bool) {
	for _, t := range catalog() {
		if withheld(cmd.Path) == "" && t.reach.admits(cmd) && t.matches(cmd) {
			return t.name, true
		}
	}
	return "", false
}

func (t tool) matches(cmd *command.Command) bool {
	return slices.ContainsFunc(t.patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, cmd.Path) // a malformed one matches nothing
		return matched
	})
}

func (t tool) offers(cmd *command.Command) bool {
	name, _ := toolOf(cmd)
	return name == t.name || t.parts[cmd.Path] != nil && t.reach.admits(cmd)
}

// toolTaking returns the tool in which a command takes a parameter.
func toolTaking(cmd *command.Command, param string) (toolName, bool) {
	for _, t := range catalog() {
		if t.offers(cmd) && slices.ContainsFunc(t.params(cmd), func(p command.Param) bool { return p.Name == param }) {
			return t.name, true
		}
	}
	return "", false
}

// params lists what a command takes in this tool.
func (t tool) params(cmd *command.Command) []command.Param {
	part := t.parts[cmd.Path]
	return slices.DeleteFunc(cmd.Params(), func(p command.Param) bool {
		return withheldParam(cmd.Path, p.Name) || slices.Contains(t.omits[cmd.Path], p.Name) ||
			part != nil && !slices.Contains(part, p.Name)
	})
}

// A toolName names a tool.
type toolName string

// Choices lists the values.
func (toolName) Choices() (names []string) {
	for _, t := range catalog() {
		names = append(names, string(t.name))
	}
	return append(names, helpName, dashboardName)
}
