package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

const (
	// PolicyFile is in the main work tree.
	PolicyFile = ".stint/worktree.json"
	// credentials is a secret whatever the policy says.
	credentials = ".env.mcp"
)

// A Strategy says how a local file reaches a new worktree.
type Strategy string

// The strategies.
const (
	Copy    Strategy = "copy"
	Symlink Strategy = "symlink"
	Skip    Strategy = "skip"
)

// A Policy says where managed worktrees go, and what a new one needs beyond its checkout.
type Policy struct {
	Dir     string  `json:"farm_dir"`
	Entries []entry `json:"entries"`
	// Setup is a shell command that prepares a tree, such as "npm ci".
	Setup string `json:"setup"`

	// source is the work tree that has the policy and the local files.
	source string
}

type entry struct {
	// Path is a doublestar pattern, from the root of the work tree.
	Path     string   `json:"path"`
	Strategy Strategy `json:"strategy"`
	Secret   bool     `json:"secret"`
}

// ReadPolicy returns a clone's policy, which is the same from any of its worktrees.
func ReadPolicy(repo *gitstore.Repo) (Policy, error) {
	source := cmp.Or(mainTree(repo), repo.WorkTree, repo.CommonDir)
	p, err := readPolicy(source)
	p.source = source
	return p, err
}

// Commands lists what the policy would have stint run, which a person must accept first.
func (p Policy) Commands() []record.FileCommand {
	if p.Setup == "" {
		return nil
	}
	return []record.FileCommand{{File: PolicyFile, Command: p.Setup}}
}

// readPolicy returns a work tree's policy. A file replaces the default whole.
func readPolicy(root string) (p Policy, _ error) {
	file, err := os.Open(filepath.Join(root, PolicyFile))
	if errors.Is(err, fs.ErrNotExist) {
		// An install would write through a symlinked node_modules into the clone's.
		return Policy{Entries: []entry{
			{Path: credentials, Strategy: Copy, Secret: true},
			{Path: "node_modules", Strategy: Skip},
		}}, nil
	}
	if err != nil {
		return p, record.Invalid.Wrap(err)
	}
	defer file.Close()
	data, err := text.Read(file, record.MaxText)
	if err == nil {
		err = jsonx.Exact(data, &p)
	}
	if err != nil {
		return p, record.Invalid.Errorf("cannot read %s: %w", PolicyFile, err).
			WithHint(
				`write it as {"farm_dir": "…", "setup": "…", "entries": [{"path": "…", "strategy": "copy", "secret": false}]}`)
	}
	return p, p.normalize().Err()
}

func (p *Policy) normalize() (faults record.Faults) {
	p.Setup = strings.TrimSpace(p.Setup)
	if strings.HasPrefix(p.Dir, "~") {
		faults.Add(PolicyFile+": farm_dir", "~ is not expanded; give an absolute path, or one from the clone")
	}
	for i := range p.Entries {
		e := &p.Entries[i]
		place := fmt.Sprintf("%s: entries[%d]", PolicyFile, i)
		e.Path = path.Clean(strings.TrimSpace(e.Path))
		e.Strategy = record.Normalize(e.Strategy)
		if !fs.ValidPath(e.Path) || e.Path == "." || inGitDir(e.Path) || !doublestar.ValidatePattern(e.Path) {
			faults.Add(place+".path", "%.80q must be a path or a glob inside the work tree", e.Path)
		}
		if !slices.Contains([]Strategy{Copy, Symlink, Skip}, e.Strategy) {
			faults.Add(place+".strategy", "%.40q is not one of copy, symlink, skip", e.Strategy)
		}
	}
	return faults
}

func inGitDir(name string) bool { return slices.Contains(strings.Split(name, "/"), ".git") }

// covers reports whether the entry names a path, or a directory above it.
func (e entry) covers(name string) bool {
	return e.Path == name || doublestar.MatchUnvalidated(e.Path, name) || doublestar.MatchUnvalidated(e.Path+"/**", name)
}

func (p Policy) skips(name string) bool {
	return inGitDir(name) || slices.ContainsFunc(p.Entries, func(e entry) bool {
		return e.Strategy == Skip && e.covers(name)
	})
}

func (p Policy) marksSecret(name string) bool {
	return path.Base(name) == credentials ||
		slices.ContainsFunc(p.Entries, func(e entry) bool { return e.Secret && e.covers(name) })
}
