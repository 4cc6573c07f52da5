package scaffold

import "strings"

// Gemini CLI counts a hook's time in milliseconds.
const geminiHook = `{"hooks":[{"name":"stint","type":"command","command":"stint prime --hook gemini","timeout":10000}]}`

// GeminiVariables lists what git needs, and Gemini CLI takes for secrets and keeps from a server
// unless its entry passes them.
func GeminiVariables() []string {
	return []string{"SSH_AUTH_SOCK", "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "SSL_CERT_FILE", "SSL_CERT_DIR"}
}

// geminiServer gives a call half an hour, since one gate may take the usual ten minutes.
func geminiServer() string {
	var env []string
	for _, name := range GeminiVariables() {
		env = append(env, quote(name)+":"+quote("$"+name))
	}
	return `{"command":"stint","args":["mcp"],"timeout":1800000,"env":{` + strings.Join(env, ",") + `}}`
}

// geminiAgent lifts the usual limits of 30 turns and 10 minutes, which few tasks fit in.
func geminiAgent(p prompt) string { return p.markdown("max_turns: 200", "timeout_mins: 120") }

func gemini() client {
	return client{
		guide:       "GEMINI.md",
		skills:      sharedSkills,
		agents:      ".gemini/agents",
		agentSuffix: ".md",
		prefix:      "/",
		dispatch:    "In Gemini CLI, invoke the subagent of that name.",
		agentFormat: "Markdown under a YAML header with `name`, `description`, `max_turns` and `timeout_mins`. " +
			"An unknown key is an error.",
		agent:    geminiAgent,
		commands: func(v vocabulary) []piece { return geminiCommands(".gemini/commands", v) },
		settings: func() []piece {
			return []piece{
				{path: ".gemini/settings.json", slot: "/hooks/SessionStart/-", content: geminiHook},
				{path: ".gemini/settings.json", slot: "/mcpServers/stint", content: geminiServer()},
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
