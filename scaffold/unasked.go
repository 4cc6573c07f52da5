package scaffold

import (
	"slices"
	"strings"
	"unicode"
)

// The files by which a project lets an agent run some commands of stint without asking.
const (
	CodexRules     = ".codex/rules/stint.rules"
	ClaudeSettings = ".claude/settings.json"
)

// LetOut lists the starts of the calls that Codex's rules let out of its sandbox, such as "task claim".
func LetOut() (starts []string) {
	for _, rule := range strings.Split(asset("codex.rules"), `pattern = ["stint",`)[1:] {
		pattern, _, _ := strings.Cut(rule, "]")
		words := strings.FieldsFunc(pattern, func(r rune) bool { return !unicode.IsLetter(r) && r != '-' })
		for _, verb := range words[1:] {
			starts = append(starts, words[0]+" "+verb)
		}
	}
	return starts
}

// ClaudeAllows lists the starts of the calls that Claude Code runs without asking. It leaves out
// task done, which runs gates if it is given a commit.
func ClaudeAllows() []string {
	reads := []string{
		"artifact list", "artifact show", "board", "changelog", "config get", "context", "docs list", "events",
		"export plan", "export proof", "graph", "issue list", "note list", "note show", "orchestrate",
		"phase brief", "phase diff", "phase list", "phase show", "plan brief", "plan list", "plan review-list",
		"plan show", "plan stale", "prime", "ready", "report", "search", "status", "task brief", "task diff",
		"task events", "task list", "task show", "task why", "todo", "worktree list",
	}
	writes := slices.DeleteFunc(LetOut(), func(start string) bool { return start == "task done" })
	return slices.Sorted(slices.Values(append(reads, writes...)))
}

// claudePermissions has a slot for each rule, so that the user's own rules in the same lists stay theirs.
func claudePermissions() (pieces []piece) {
	add := func(list, call string) {
		rule := "Bash(stint " + call + ")"
		slot := slotName("/permissions/" + list + "/" + stringKey + rule)
		pieces = append(pieces, piece{path: ClaudeSettings, slot: slot, content: quote(rule)})
	}
	for _, start := range ClaudeAllows() {
		add("allow", start+" *")
	}
	// These name another repository, read any file, and approve what has not passed its gates.
	for _, flag := range []string{"--db", "--*-file", "--waive"} {
		add("ask", "* "+flag+"*")
	}
	slices.Reverse(pieces) // each is put at the front of its list
	return pieces
}
