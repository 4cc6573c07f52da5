package main

import (
	"slices"
	"testing"

	"github.com/stint/stint/internal/app"
)

func TestEveryCommandIsTimed(t *testing.T) {
	// These are timed in other suites, or work only with a run.
	timed := []string{"mcp", "serve", "sync", "history reset", "run", "run log", "run stop"}
	for _, s := range readSteps() {
		timed = append(timed, commandOf(s.line))
	}
	for _, cmd := range app.Table() {
		if !slices.Contains(timed, cmd.Path) {
			t.Errorf("every.txt does not time %q", cmd.Path)
		}
	}
}
