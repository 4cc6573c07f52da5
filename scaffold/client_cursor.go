package scaffold

func cursor() client {
	return client{
		guide:       "AGENTS.md",
		skills:      sharedSkills,
		agents:      ".cursor/agents",
		agentSuffix: ".md",
		prefix:      "/",
		dispatch: "In Cursor, start the subagent of that name with the Task tool; " +
			"calls in one message run in parallel.",
		agentFormat: "Markdown under a YAML header with `name` and `description`. " +
			"Leave out `readonly`, which would block stint's writes.",
		agent: plainAgent,
		settings: func() []piece {
			return []piece{
				{path: ".cursor/mcp.json", slot: "/mcpServers/stint", content: mcpServer},
				{path: ".cursor/hooks.json", slot: schemaSlot, content: "1"},
				{
					path:    ".cursor/hooks.json",
					slot:    "/hooks/sessionStart/-",
					content: `{"command":"stint prime --hook cursor","timeout":10}`,
				},
			}
		},
	}
}
