package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stint/stint/internal/app"
)

func TestTheReferenceIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(page), render(app.Table())); diff != "" {
		t.Errorf("run make docs:\n%s", diff)
	}
}
