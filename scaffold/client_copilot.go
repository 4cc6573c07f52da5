package scaffold

const copilotHooks = `{
  "version": 1,
  "hooks": {
    "sessionStart": [
      {
        "type": "command",
        "bash": "stint prime --hook copilot",
        "powershell": "stint prime --hook copilot",
        "timeoutSec": 10
      }
    ]
  }
}
`

func copilot() client {
	return client{
		guide:       "AGENTS.md",
		skills:      sharedSkills,
		agents:      ".github/agents",
		agentSuffix: ".agent.md",
		prefix:      "/",
		dispatch:    "In Copilot, run the custom agent of that name as a subagent.",
		agentFormat: "Markdown of under 30,000 characters, under a YAML header with `name` and `description`.",
		agent:       plainAgent,
		settings: func() []piece {
			return []piece{
				{path: ".mcp.json", slot: "/mcpServers/stint", content: mcpServer}, // for the CLI
				{path: ".vscode/mcp.json", slot: "/servers/stint", content: mcpServer},
				{path: ".github/hooks/stint.json", content: copilotHooks},
			}
		},
	}
}
