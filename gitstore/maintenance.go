package gitstore

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/stint/stint/internal/lib/git"
)

// maintenancePatience is how long the store waits for git's maintenance to end.
const maintenancePatience = 5 * time.Second

// maintenanceMarks are the files that git keeps while it collects garbage, or
// writes a commit-graph or a multi-pack index.
var maintenanceMarks = []string{
	"gc.pid",
	"objects/maintenance.lock",
	"objects/info/commit-graph.lock",
	"objects/info/commit-graphs/commit-graph-chain.lock",
	"objects/pack/multi-pack-index.lock",
	"objects/pack/multi-pack-index.d/multi-pack-index-chain.lock",
}

// inMaintenance reports whether git's maintenance is running. Nothing may be
// deleted meanwhile: git would fail on it, or write a cache that names it.
func (r *Repo) inMaintenance() bool {
	return slices.ContainsFunc(maintenanceMarks, func(mark string) bool {
		info, err := os.Stat(filepath.Join(r.CommonDir, mark))
		return err == nil && time.Since(info.ModTime()) < time.Hour // an older one was left by a crash
	})
}

// awaitMaintenance waits for git's maintenance to end, and reports whether it has.
func (r *Repo) awaitMaintenance() bool {
	deadline := time.Now().Add(maintenancePatience)
	for r.inMaintenance() {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(10 * time.Millisecond)
	}
	return true
}

// PreciousObjects reports whether extensions.preciousObjects forbids deleting
// objects and packs, as in a repository that others borrow them from. It also
// reports true if git cannot tell.
func (r *Repo) PreciousObjects() bool {
	config := filepath.Join(r.CommonDir, "config") // git takes extensions from no other file
	value, err := r.Git().Run("config", "--file", config, "--type=bool", "--get", "extensions.preciousObjects")
	const unset = 1
	return git.ExitCode(err) != unset && value != "false"
}
