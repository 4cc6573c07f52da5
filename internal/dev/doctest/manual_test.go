package doctest_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestConceptsListsEveryKindOfEvent(t *testing.T) {
	page := read(t, "../../../docs/concepts.md")
	sources, _ := filepath.Glob("../../../workflow/event/*.go")
	declaration, kinds := regexp.MustCompile(`\bKind = "(\w+)"`), 0
	for _, source := range sources {
		for _, match := range declaration.FindAllSubmatch(read(t, source), -1) {
			kinds++
			if !bytes.Contains(page, []byte("`"+string(match[1])+"`")) {
				t.Errorf("docs/concepts.md lacks the event %s", match[1])
			}
		}
	}
	if kinds == 0 {
		t.Error("found no kind of event")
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
