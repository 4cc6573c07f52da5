package gitstore

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/gitconfig"
)

// repoConfig is what git's configuration said when the repository was opened.
type repoConfig struct {
	// understood is set when nothing in it changes how objects and refs are stored.
	understood    bool
	movesWorktree bool
	shared        bool
	sha256        bool
	// all has every scope and include.
	all gitconfig.Config
}

// harmlessExtensions leave the storage of our objects and refs as it is.
var harmlessExtensions = []string{"noop", "worktreeconfig", "relativeworktrees", "partialclone"}

func (r *Repo) readConfig() repoConfig {
	own, err := gitconfig.ReadFile(filepath.Join(r.CommonDir, "config")) // git takes the layout from no other file
	if err != nil {
		return repoConfig{}
	}
	all, err := r.Config()
	if err != nil {
		return repoConfig{}
	}
	knownVersion := slices.Contains([]string{"0", "1"}, own.Get("core.repositoryformatversion"))
	unknownExtension := slices.ContainsFunc(own.Section("extensions"), func(e gitconfig.Entry) bool {
		return !slices.Contains(harmlessExtensions, e.Key)
	})
	return repoConfig{
		understood:    knownVersion && !unknownExtension,
		movesWorktree: own.Get("core.worktree") != "" || own.Get("core.bare") != "false",
		shared:        all.Bool("core.sharedrepository") && all.Get("core.sharedrepository") != "umask",
		all:           all,
	}
}

// partial reports whether the repository is a partial clone, which may have a commit without its files.
func (c repoConfig) partial() bool {
	return slices.ContainsFunc(c.all, func(e gitconfig.Entry) bool {
		return e.Key == "extensions.partialclone" || strings.HasSuffix(e.Key, ".promisor")
	})
}

// Config reads git's configuration afresh, since a server may have opened the repository long ago.
func (r *Repo) Config() (gitconfig.Config, error) { return gitconfig.Read(r.GitDir, r.CommonDir) }

// Remotes lists the names of the repository's remotes.
func (r *Repo) Remotes() ([]string, error) {
	config, err := r.Config()
	return config.RemoteNames(), err
}

// UserName returns git's user.name, or "" if there is none.
func (r *Repo) UserName() string { return r.config.all.Get("user.name") }

// IgnoresCase reports whether git found that the disk takes README and readme for one file.
func (r *Repo) IgnoresCase() bool { return r.config.all.Bool("core.ignorecase") }

// emails are the addresses in a commit.
type emails struct{ author, committer string }

// emails returns those that git would give a commit. Where git would make one
// up from the machine's name, it is empty.
func (r *Repo) emails() emails {
	find := func(variable, key string) string {
		email, set := os.LookupEnv(variable)
		if !set {
			email = cmp.Or(r.config.all.Get(key), r.config.all.Get("user.email"), os.Getenv("EMAIL"))
		}
		return strings.TrimSpace(strings.Map(func(c rune) rune {
			if c < ' ' || c == '<' || c == '>' { // which would break the commit's header
				return -1
			}
			return c
		}, email))
	}
	return emails{
		author:    find("GIT_AUTHOR_EMAIL", "author.email"),
		committer: find("GIT_COMMITTER_EMAIL", "committer.email"),
	}
}
