package scaffold

func cursor() client {
	return client{
		guide: "AGENTS.md", skills: sharedSkills, agents: ".cursor/agents", agentSuffix: ".md", sigil: "/",
		dispatch:    "In Cursor, start the subagent of that name with the Task tool; calls in one message run in parallel.",
		agentFormat: "Markdown under a YAML header with `name` and `description`. Leave out `readonly`, which would block stint's writes.",
		agent:       plainAgent,
		settings: func() []piece {
			return []piece{
				{".cursor/mcp.json", "/mcpServers/stint", mcpServer},
				{".cursor/hooks.json", schemaSlot, "1"},
				{".cursor/hooks.json", "/hooks/sessionStart/-", `{"command":"stint prime --hook cursor","timeout":10}`},
			}
		},
	}
}
