package modelserver

import (
	"os"
	"path/filepath"
)

// Model returns a model that a client can be told to use with the server.
func Model(client string) string {
	switch client {
	case "claude":
		return "claude-sonnet-4-5"
	case "gemini":
		return "gemini-2.5-flash"
	case "opencode":
		return "fake/m"
	}
	return "fake"
}

// Settings returns the files that point the clients at the server, by their paths in a home directory.
// Codex may not write /tmp, since that is where a test's "outside" is.
func (s *Server) Settings() map[string]string {
	return map[string]string{
		".claude/settings.json": "{}\n",
		".codex/config.toml": `model_provider = "fake"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
sandbox_workspace_write.exclude_slash_tmp = true
[model_providers.fake]
name = "fake"
base_url = "` + s.URL + `/v1"
env_key = "FAKE_KEY"
wire_api = "responses"
`,
		".gemini/settings.json": `{"security":{"auth":{"selectedType":"gemini-api-key"}},
"privacy":{"usageStatisticsEnabled":false},"telemetry":{"enabled":false},
"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false}}`,
		".copilot/settings.json": "{}\n",
		".config/opencode/opencode.json": `{"$schema":"https://opencode.ai/config.json","model":"fake/m",
"share":"disabled","autoupdate":false,"enabled_providers":["fake"],
"provider":{"fake":{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"` + s.URL + `/v1","apiKey":"dummy"},
"models":{"m":{"cost":{"input":3,"output":15}}}}}}`,
	}
}

// Home fills an empty home directory with [Server.Settings]. It returns the environment, but for PATH,
// in which every client uses that home, a dummy key and this server.
func (s *Server) Home(dir string) (env []string, err error) {
	for name, content := range s.Settings() {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return nil, err
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return nil, err
		}
	}
	tmp := filepath.Join(dir, "tmp")
	return []string{
		"HOME=" + dir, "TMPDIR=" + tmp,
		"ANTHROPIC_BASE_URL=" + s.URL, "ANTHROPIC_API_KEY=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
		"FAKE_KEY=dummy",
		"GOOGLE_GEMINI_BASE_URL=" + s.URL, "GEMINI_API_KEY=dummy",
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=fake",
		"COPILOT_PROVIDER_BASE_URL=" + s.URL + "/v1", "COPILOT_PROVIDER_API_KEY=dummy",
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true",
	}, os.MkdirAll(tmp, 0o700)
}
