package doctest_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestTheReferenceHasEveryName(t *testing.T) {
	for _, names := range []struct{ sources, declaration, page string }{
		{"workflow/event/*.go", `\bKind = "(\w+)"`, "records.md"},
		{"workflow/record/*.go", `\bCode = "(\w+)"`, "input-output.md"},
		{"workflow/query/keys.go", `\{\[\]string\{"(\w+)"`, "queries.md"},
		{"internal/run/client/client.go", `\bName = "(\w+)"`, "run.md"},
	} {
		page := read(t, "../../../docs/reference/"+names.page)
		sources, _ := filepath.Glob("../../../" + names.sources)
		declaration, found := regexp.MustCompile(names.declaration), 0
		for _, source := range sources {
			for _, match := range declaration.FindAllSubmatch(read(t, source), -1) {
				found++
				if !regexp.MustCompile("`" + string(match[1]) + ":?`").Match(page) {
					t.Errorf("%s lacks %s, from %s", names.page, match[1], names.sources)
				}
			}
		}
		if found == 0 {
			t.Errorf("found no name in %s", names.sources)
		}
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
