package scaffold

// Codex clears a server's environment, and gives a tool a minute, which is too short for a gate.
const codexServer = `[mcp_servers.stint]
command = "stint"
args = ["mcp"]
env_vars = [
  "STINT_DB", "STINT_ACTOR", "STINT_PLAN", "STINT_OFFLINE",
  "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR",
  "SSH_AUTH_SOCK", "GIT_SSH", "GIT_SSH_COMMAND", "GIT_SSH_VARIANT", "GNUPGHOME", "DBUS_SESSION_BUS_ADDRESS",
  "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH",
  "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "EMAIL",
  "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
  "GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE",
  "VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH", "NODE_PATH", "JAVA_HOME", "CARGO_HOME", "RUSTUP_HOME", "GEM_HOME",
  "GOPATH", "GOROOT", "GOFLAGS", "GOPROXY", "GOPRIVATE", "GOCACHE", "GOMODCACHE", "DOCKER_HOST",
]
tool_timeout_sec = 1800
`

// Codex ignores disable-model-invocation in a skill's header, and reads this beside it.
const codexTouchpoint = "policy:\n  allow_implicit_invocation: false\n"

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
			pieces := []piece{
				{path: ".codex/config.toml", slot: "[mcp_servers.stint]", content: codexServer},
				{path: ".codex/hooks.json", slot: "/hooks/SessionStart/-", content: primeHook},
				{path: CodexRules, content: asset("codex.rules")},
			}
			for _, p := range (vocabulary{}).prompts("touchpoints") {
				path := sharedSkills + "/" + p.Name + "/agents/openai.yaml"
				pieces = append(pieces, piece{path: path, content: codexTouchpoint})
			}
			return pieces
		},
	}
}
