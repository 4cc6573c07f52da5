package scaffold

// Codex clears a server's environment, and gives a tool a minute, which is too short for a gate.
const codexServer = `[mcp_servers.stint]
command = "stint"
args = ["mcp"]
env_vars = ["STINT_DB", "STINT_ACTOR", "STINT_PLAN", "STINT_OFFLINE", "SSH_AUTH_SOCK"]
tool_timeout_sec = 1800
`

func codex() client {
	return client{
		guide:       "AGENTS.md",
		skills:      sharedSkills,
		agents:      ".codex/agents",
		agentSuffix: ".toml",
		prefix:      "$",
		dispatch:    "In Codex, spawn the custom agent of that name; spawn a whole wave before you wait for any.",
		agentFormat: "TOML with `name`, `description` and the prompt as `developer_instructions`.",
		caveat: "Codex's sandbox makes `.git` read-only, " +
			"and its rules let a stint call through only as one plain command: " +
			"the verb first, with no variable, pipe, redirection or heredoc. " +
			"For a call that runs gates or changes worktrees or commits, use the stint MCP tool or ask for approval.",
		agent: func(p prompt) string { return "name = " + quote(p.Name) + "\n" + p.toml("developer_instructions") },
		settings: func() []piece {
			return []piece{
				{path: ".codex/config.toml", slot: "[mcp_servers.stint]", content: codexServer},
				{path: ".codex/hooks.json", slot: "/hooks/SessionStart/-", content: primeHook},
				{path: ".codex/rules/stint.rules", content: asset("codex.rules")},
			}
		},
	}
}
