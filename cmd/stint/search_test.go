//go:build unix

package main

import (
	"path/filepath"
	"testing"

	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/internal/lib/index"
)

func TestSearchRebuildsAnIndexOfFewerFields(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.do("task create T --gate test:walrus")
	earlier := index.Cache{Dir: disk.Dir{Path: filepath.Join(p.dir, ".git/stint/search")}, Version: "texts 1"}
	must(t, earlier.New().Save(p.git("rev-parse", stateRef)))
	p.shows("search walrus", "#.field", `["gates.spec"]`)
}

// TestSearchLeavesOutBookkeeping looks at the records of a task that has been through every step.
func TestSearchLeavesOutBookkeeping(t *testing.T) {
	p := landingProject(t, 1)
	p.do("task update 1 --gate test:true", "agent register --id ann --role developer")
	p.handIn("1", "poem", "changed")
	p.do("task verify 1")
	const bookkeeping = `(?i)^[a-z2-7]{26}$|[0-9a-f]{32}$|^\d{4}-\d\d-\d\dT|^(todo|review|done|developer|approved|file|test|gate|info|standard)$`
	p.shows("search "+bookkeeping, "#.field", `[]`)
	p.do("task approve 1", "phase land 1")
	p.shows("search "+bookkeeping, "#.field", `["links"]`) // the commit that it landed as
}
