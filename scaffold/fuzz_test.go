package scaffold

import "testing"

// fuzzSlots checks that any file is refused, or takes the pieces and later gets back every byte.
func fuzzSlots(f *testing.F, pieces []piece, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		installed := &file{before: state{exists: true, text: text}, wanted: pieces}
		if _, err := installed.reconcile(Options{KeepEdits: true}); err != nil || installed.kept || !installed.changed() {
			return
		}
		if again := install(t, installed.after.text, pieces...); again.changed() || again.kept {
			t.Fatalf("%q became %q, which is not current", text, installed.after.text)
		}
		if got := remove(t, installed, installed.after.text); got != text {
			t.Fatalf("%q came back as %q", text, got)
		}
	})
}

func FuzzMarkedBlock(f *testing.F) {
	fuzzSlots(f, []piece{{slot: blockSlot, content: "Guide.\n"}}, "", "# Mine\r\n\r\nText", blockBegin+"\n", blockBegin+"\nMine\n"+blockEnd)
}

func FuzzJSONValue(f *testing.F) {
	fuzzSlots(f, gemini().settings(), "", "// mine\n{ /* a */ \"a\": 1,\n}", `{"hooks":{"SessionStart":[{}]},"mcpServers":{}}`, "{\r\n\t\"hooks\": {\r\n}}")
}

func FuzzTOMLTable(f *testing.F) {
	fuzzSlots(f, codex().settings()[:1], "", "a = 1 # why", "[mcp_servers.mine]\r\nb = '''\r\n[x]'''\r\n", "mcp_servers.a = {}\n[[b]]\n")
}
