package scaffold

const (
	geminiServer = `{"command":"stint","args":["mcp"]}`
	// Gemini CLI counts a hook's time in milliseconds.
	geminiHook = `{"hooks":[{"name":"stint","type":"command","command":"stint prime --hook gemini","timeout":10000}]}`
)

func gemini() client {
	return client{
		guide:       "GEMINI.md",
		skills:      sharedSkills,
		agents:      ".gemini/agents",
		agentSuffix: ".md",
		prefix:      "/",
		dispatch:    "In Gemini CLI, invoke the subagent of that name.",
		agentFormat: "Markdown under a YAML header with `name` and `description`. An unknown key is an error.",
		agent:       plainAgent,
		commands:    func(v vocabulary) []piece { return geminiCommands(".gemini/commands", v) },
		settings: func() []piece {
			return []piece{
				{path: ".gemini/settings.json", slot: "/hooks/SessionStart/-", content: geminiHook},
				{path: ".gemini/settings.json", slot: "/mcpServers/stint", content: geminiServer},
			}
		},
	}
}

func plainAgent(p prompt) string { return p.markdown() }

func geminiCommands(dir string, v vocabulary) (pieces []piece) {
	for _, p := range v.with("request", "{{args}}").prompts("touchpoints") {
		pieces = append(pieces, piece{path: dir + "/" + p.Name + ".toml", content: p.toml("prompt")})
	}
	return pieces
}
