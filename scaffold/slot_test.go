package scaffold

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
)

func install(t *testing.T, text string, pieces ...piece) *file {
	t.Helper()
	f := &file{before: state{exists: true, text: text}, wanted: pieces}
	if _, err := f.reconcile(Options{KeepEdits: true}); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return f
}

// remove returns what is left of a file once it has become text, and stint has left it.
func remove(t *testing.T, installed *file, text string) string {
	t.Helper()
	f := &file{before: state{exists: true, text: text}, records: installed.records}
	if _, err := f.reconcile(Options{KeepEdits: true}); err != nil || !f.after.exists {
		t.Fatalf("%q: %v, or the user's file is gone", text, err)
	}
	return f.after.text
}

// asSaved returns a text as editors save it.
func asSaved(text string) []string {
	return []string{
		text, text + "\n", text + "\n\n\n", "\n" + text, byteOrderMark + text + "\n",
		strings.ReplaceAll(text+"\n", "\n", "\r\n"), strings.ReplaceAll(text, "  ", "\t"),
	}
}

func TestInstallThenRemoveKeepsEveryByte(t *testing.T) {
	for _, kind := range []struct {
		pieces []piece
		texts  []string
	}{
		{gemini().settings(), []string{
			"", "{}", "{ }", "{\n}", `{"a":1}`, `{ "a": 1 }`, "{\n  \"a\": 1.50,\n}", "// mine\n{ // top\n  \"a\": \"<\\u00e9>\" /* why */\n}",
			"{\n  // nothing yet\n}", `{"hooks":{},"a":"secret","mcpServers":{}}`, "{\n  \"hooks\": {\n    \"SessionStart\": []\n  }\n}",
			"{\n    \"hooks\": {\"SessionStart\": [{\"hooks\": []}]},\n    \"mcpServers\": {\n        \"mine\": {}\n    }\n}",
			`{"mcpServers":{"old":{}},"mcpServers":{"new":{}}}`,
		}},
		{codex().settings()[:1], []string{
			"", "# mine", "model = \"x\" # why", "[mcp_servers.mine]\ncommand = \"x\"\n\n# the end", "[mcp_servers]\nmine = { command = \"x\" }",
			"text = '''\n[mcp_servers.stint]\n'''",
		}},
		{[]piece{{slot: blockSlot, content: "Guide.\n"}}, []string{"", "# Mine\n\nText.  ", "Caf\xe9 in Latin-1", "Use `" + blockBegin + "` lines."}},
	} {
		for _, text := range kind.texts {
			for _, text := range asSaved(text) {
				f := install(t, text, kind.pieces...)
				checkInstalled(t, f)
				if got := remove(t, f, f.after.text); got != text {
					t.Errorf("%q came back as %q", text, got)
				}
			}
		}
	}
}

func checkInstalled(t *testing.T, f *file) {
	t.Helper()
	before, after := f.before.text, f.after.text
	for _, p := range f.wanted {
		if held, err := p.slot.slot().get(strings.TrimPrefix(after, byteOrderMark)); err != nil || hash(held) != p.hash() {
			t.Errorf("%q lacks %s: %v", after, p.slot, err)
		}
	}
	if json.Valid([]byte(before)) && !json.Valid([]byte(after)) {
		t.Errorf("%q is no longer strict JSON: %s", before, after)
	}
	if strings.Contains(before, "\r\n") && strings.TrimSpace(before) != "" && strings.Count(after, "\n") != strings.Count(after, "\r\n") {
		t.Errorf("%q has mixed line endings", after)
	}
	if recorded := (lock{Files: f.records}).String(); strings.Contains(recorded, "secret") {
		t.Errorf("the lock, which is committed, holds the user's settings: %s", recorded)
	}
}

func TestRemoveKeepsWhatCameLater(t *testing.T) {
	const server = `"stint": {"args": ["mcp"], "command": "stint", "type": "stdio"}` // as a client that sorts keys writes it
	block := piece{slot: blockSlot, content: "One two.\n"}
	for _, c := range []struct {
		piece       piece
		later, want string
	}{
		{claude().settings()[0], `{"mcpServers": {"a": {} , ` + server + `}}`, `{"mcpServers": {"a": {} }}`},
		{claude().settings()[0], `{"mcpServers": {"a": {}, ` + server + `, "z": {}}}`, `{"mcpServers": {"a": {}, "z": {}}}`},
		{claude().settings()[0], `{"a": 1, "mcpServers": {` + server + `}}`, `{"a": 1}`},
		{claude().settings()[0], "{\"mcpServers\": { // mine\n" + server + "}}", "{\"mcpServers\": { // mine\n}}"},
		{codex().settings()[0], "a = 1\n\n" + codexServer + "\n# mine\n[b]\nc = 2\n", "a = 1\n\n# mine\n[b]\nc = 2\n"},
		{block, "Above.\n\n" + blockBegin + "\nOne\ntwo.\n" + blockEnd + "\nBelow.\n", "Above.\nBelow.\n"},
	} {
		got := remove(t, install(t, "", c.piece), c.later)
		if _, err := hujson.Parse([]byte(got)); got != c.want || got[0] == '{' && err != nil {
			t.Errorf("%s became %s, want %s", c.later, got, c.want)
		}
	}
}

func TestAnEditedSettingStays(t *testing.T) {
	for _, c := range []struct {
		piece    piece
		from, to string
	}{
		{claude().settings()[0], `"command": "stint"`, `"command": "/opt/stint"`},
		{claude().settings()[1], `10`, `30`},
		{codex().settings()[0], "1800\n", "1800\n[mcp_servers.stint.env]\nA = \"b\"\n"},
	} {
		installed := install(t, "", c.piece)
		edited := strings.Replace(installed.after.text, c.from, c.to, 1)
		upgraded := &file{before: state{exists: true, text: edited}, wanted: installed.wanted, records: installed.records}
		if _, err := upgraded.reconcile(Options{}); err != nil || upgraded.changed() || !upgraded.kept {
			t.Errorf("an upgrade made %s of %s: %v", upgraded.after.text, edited, err)
		}
		if got := remove(t, installed, edited); got != edited {
			t.Errorf("an uninstall made %s of %s", got, edited)
		}
	}
}

func TestAFileThatCannotBeEditedIsNamed(t *testing.T) {
	server, table, block := claude().settings()[0], codex().settings()[0], piece{slot: blockSlot}
	for _, c := range []struct {
		piece      piece
		text, want string
	}{
		{server, "{\n\"a\" 1}", "not valid JSON: line 2"},
		{server, "[]", "it must start with {"},
		{server, `{"mcpServers": null}`, "mcpServers must start with {"},
		{table, "a = 1\nb =", "line 2"},
		{table, "mcp_servers = {}", "[mcp_servers.NAME]"},
		{block, blockBegin + "\nand no end\n", blockEnd},
		{block, "\xff\xfeM\x00y\x00", "UTF-8"},
	} {
		f := &file{before: state{exists: true, text: c.text}, wanted: []piece{c.piece}}
		if _, err := f.reconcile(Options{KeepEdits: true}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.text, err, c.want)
		}
	}
}
