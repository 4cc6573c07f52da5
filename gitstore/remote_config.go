package gitstore

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
)

// A RemoteConfig is a remote of git's config, with its addresses as git resolves them.
type RemoteConfig struct {
	Name, Fetch string
	// Push has at least one address. Git pushes to all.
	Push []string
}

// RemoteConfigs lists the repository's remotes.
func (r *Repo) RemoteConfigs() ([]RemoteConfig, error) {
	if file := r.config.file; file != nil && !file.HasSection("remote") && !hasIncludes(file) {
		return nil, nil
	}
	out, err := r.Git().Run("remote", "--verbose")
	var remotes []RemoteConfig
	for line := range strings.Lines(out) {
		name, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if len(remotes) == 0 || remotes[len(remotes)-1].Name != name {
			remotes = append(remotes, RemoteConfig{Name: name})
		}
		remote := &remotes[len(remotes)-1]
		if address, pushes := strings.CutSuffix(rest, " (push)"); pushes {
			remote.Push = append(remote.Push, address)
		} else {
			remote.Fetch, _, _ = strings.Cut(rest, " (fetch)")
		}
	}
	return slices.DeleteFunc(remotes, func(r RemoteConfig) bool { return r.Fetch == "" || len(r.Push) == 0 }), err
}

// PushOrder lists the remotes that git's config names for a plain push of the branch that is checked out,
// in the order in which git looks at them.
func (r *Repo) PushOrder() (names []string) {
	keys := []string{"remote.pushDefault"}
	if branch, err := r.Git().Run("symbolic-ref", "--quiet", "--short", "HEAD"); err == nil {
		keys = []string{"branch." + branch + ".pushRemote", keys[0], "branch." + branch + ".remote"}
	}
	for _, key := range keys {
		if name, err := r.Git().Run("config", "--get", key); err == nil && name != "." {
			names = append(names, name)
		}
	}
	return names
}

// Remotes lists the names of the repository's remotes.
func (r *Repo) Remotes() ([]string, error) {
	remotes, err := r.RemoteConfigs()
	return lists.Map(remotes, func(r RemoteConfig) string { return r.Name }), err
}
