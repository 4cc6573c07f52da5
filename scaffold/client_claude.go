package scaffold

import "strings"

const (
	// mcpServer starts stint's MCP server. Claude Code and Copilot read it from one file.
	mcpServer = `{"type":"stdio","command":"stint","args":["mcp"]}`
	// primeHook has no matcher, so it runs at a start, a resume and after compaction.
	primeHook = `{"hooks":[{"type":"command","command":"stint prime","timeout":10}]}`
)

func claude() client {
	return client{
		guide:       "CLAUDE.md",
		skills:      ".claude/skills",
		agents:      ".claude/agents",
		agentSuffix: ".md",
		prefix:      "/",
		dispatch: "Start a subagent with the Agent tool, its name as `subagent_type`. " +
			"Calls in one message run in parallel.",
		agentFormat: "Markdown under a YAML header with `name`, `description` and the `skills` to preload. " +
			"A header that does not parse hides the agent without a word.",
		agent: claudeAgent,
		settings: func() []piece {
			return append([]piece{
				{path: ".mcp.json", slot: "/mcpServers/stint", content: mcpServer},
				{path: ClaudeSettings, slot: "/hooks/SessionStart/-", content: primeHook},
				// The shell would stop a gate after two minutes.
				{path: ClaudeSettings, slot: "/env/BASH_DEFAULT_TIMEOUT_MS", content: `"1800000"`},
			}, claudePermissions()...)
		},
	}
}

func claudeAgent(p prompt) string {
	header := []string{"skills:\n  - " + strings.Join(p.Skills, "\n  - ")}
	if !p.Edits {
		header = append(header, "disallowedTools: Edit, Write, NotebookEdit")
	}
	return p.markdown(header...)
}
