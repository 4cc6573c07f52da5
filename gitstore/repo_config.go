package gitstore

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/stint/stint/internal/lib/git"
)

// repoConfig is what a repository's own config file says about its layout.
type repoConfig struct {
	// understood is set when nothing in the file changes how objects and refs are stored.
	understood    bool
	movesWorktree bool
	shared        bool
	sha256        bool
	file          *config.Config
}

// harmlessExtensions leave the storage of our objects and refs as it is.
var harmlessExtensions = []string{"noop", "worktreeconfig", "relativeworktrees", "partialclone"}

func readRepoConfig(commonDir string) repoConfig {
	file, err := parseConfig(filepath.Join(commonDir, "config"))
	if err != nil {
		return repoConfig{}
	}
	core := file.Section("core")
	knownVersion := slices.Contains([]string{"0", "1"}, core.Option("repositoryformatversion"))
	unknownExtension := slices.ContainsFunc(file.Section("extensions").Options, func(o *config.Option) bool {
		return !slices.Contains(harmlessExtensions, strings.ToLower(o.Key))
	})
	private := slices.Contains([]string{"0", "false", "umask"}, core.Option("sharedrepository"))
	return repoConfig{
		understood:    knownVersion && !unknownExtension,
		movesWorktree: core.HasOption("worktree") || core.Option("bare") != "false",
		shared:        core.HasOption("sharedrepository") && !private,
		file:          file,
	}
}

func parseConfig(path string) (*config.Config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file := config.New()
	return file, config.NewDecoder(bytes.NewReader(data)).Decode(file)
}

// UserName returns git's user.name, or "" if there is none. It starts git only
// when the answer may depend on more than the repository's and the account's
// own config files, because every write without an actor asks.
func (r *Repo) UserName() string {
	if name := r.plainUserName(); name != "" {
		return name
	}
	name, _ := git.Runner{Dir: cmp.Or(r.WorkTree, r.GitDir)}.WithEnv("GIT_DIR="+r.GitDir).Run("config", "user.name")
	return name
}

func (r *Repo) plainUserName() string {
	overridden := slices.ContainsFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "GIT_CONFIG")
	})
	if overridden || r.config.file == nil || exists(r.GitDir, "config.worktree") || hasIncludes(r.config.file) {
		return ""
	}
	if name := r.config.file.Section("user").Option("name"); name != "" {
		return name
	}
	home := os.Getenv("HOME")
	xdg := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	for _, path := range []string{filepath.Join(home, ".gitconfig"), filepath.Join(xdg, "git", "config")} {
		file, err := parseConfig(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil || hasIncludes(file) {
			return ""
		}
		if name := file.Section("user").Option("name"); name != "" {
			return name
		}
	}
	return ""
}

func hasIncludes(file *config.Config) bool {
	return file.HasSection("include") || file.HasSection("includeif")
}
