package pull

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/git"
	"github.com/stint/stint/internal/lib/gitconfig"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/forge"
	"github.com/stint/stint/workflow/record"
)

// pushLimit leaves time for a pre-push hook that runs tests.
const pushLimit = 30 * time.Minute

// A remote is a git remote on a host, as it is fetched from or as it is pushed to.
type remote struct {
	name string
	forge.Address
}

// A direction chooses between a remote's two URLs.
type direction int

const (
	fetching direction = iota
	pushing
)

func configOf(s *checkout.Session) gitconfig.Config {
	config, err := s.Repo.Config()
	s.Fail(err)
	return config
}

// remotes lists those that are on a host. Where insteadOf leads to a local mirror, the URL counts as it is written.
func remotes(s *checkout.Session, way direction) (found []remote) {
	config := configOf(s)
	for _, name := range config.RemoteNames() {
		resolved, written := config.Remote(name).Fetch, config.Get("remote."+name+".url")
		if way == pushing {
			resolved = config.Remote(name).Push[0]
			written = cmp.Or(config.Get("remote."+name+".pushurl"), written)
		}
		at, hosted := forge.ParseAddress(resolved)
		if !hosted {
			at, hosted = forge.ParseAddress(written)
		}
		if hosted {
			found = append(found, remote{name, at})
		}
	}
	return found
}

func remoteNamed(s *checkout.Session, way direction, name string) (remote, error) {
	for _, r := range remotes(s, way) {
		if r.name == name {
			return r, nil
		}
	}
	return remote{}, record.Invalid.Errorf("a pull request needs a remote on a host, and %.80q is none",
		gitstore.WithoutPassword(name)).
		WithHint("git remote -v")
}

// remoteOf returns the remote of a repository that a pull request names. One on its very host comes first, since
// another may be a mirror as well as an alias.
func remoteOf(s *checkout.Session, way direction, pr *record.PullRequest, repo string) (remote, error) {
	found := slices.DeleteFunc(remotes(s, way), func(r remote) bool { return !strings.EqualFold(r.Path, repo) })
	if len(found) == 0 {
		return remote{}, record.Invalid.Errorf("this clone has no remote for %s, which %s needs", repo, pr.URL).
			WithHint("git remote add NAME URL")
	}
	page, _ := forge.ParseAddress(pr.URL)
	return found[max(slices.IndexFunc(found, func(r remote) bool { return r.Host == page.Host }), 0)], nil
}

func (c Client) forgeAt(r remote) (forge.Forge, error) {
	settings, err := c.Tracker.CloneSettings()
	if err != nil {
		return nil, err
	}
	return forge.Open(c.Access.Context, r.Address, settings.Forge)
}

// fetch brings in those of some commits that this clone lacks, and keeps them for a while. No ref of the user's moves.
func (c Client) fetch(s *checkout.Session, from remote, commits ...string) error {
	missing := slices.DeleteFunc(checkout.NonEmpty(commits...), s.Has)
	if len(missing) == 0 {
		return nil
	}
	code := gitstore.Open(s.Repo, gitstore.Options{})
	defer code.Close()
	if err := code.FetchCode(c.Access.Context, c.Access.To(from.name), missing); err != nil {
		return record.Unavailable.Errorf("commit %.12s cannot be fetched from %s: %w", missing[0], from.name, err)
	}
	for _, commit := range missing {
		s.Keep(c.Tracker.Now(), commit)
	}
	return nil
}

// push moves a remote's branch forward to a commit, as the user's own git push would, with its hook. If merged
// is set, the branch may also be replaced while it is exactly there.
func (c Client) push(s *checkout.Session, to remote, commit, ref, merged string) error {
	ctx, cancel := context.WithTimeout(c.Access.Context, pushLimit)
	defer cancel()
	run := s.Runner()
	if !c.Access.Prompt {
		run = run.WithoutPrompts()
	}
	attempt := func(options ...string) error {
		start := []string{"-c", "remote." + to.name + ".mirror=false", "-c", "advice.pushUpdateRejected=false", "push"}
		end := []string{"--no-follow-tags", "--", to.name, commit + ":" + ref}
		_, err := git.Output(run.Command(ctx, slices.Concat(start, options, end)...))
		return err
	}
	err := attempt()
	if err != nil && merged != "" && attempt("--force-with-lease="+ref+":"+merged) == nil {
		return nil
	}
	if err != nil {
		return record.Unavailable.Errorf("the work has landed here, but %s did not take the branch: %w", to.name, err).
			WithHint("run it again; if the branch there has commits of others, merge them into yours first")
	}
	return nil
}
