package replica

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/gitconfig"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// FindRemote checks that given is the name of a git remote, a URL or a path, and
// returns it in a form that means the same from any directory. A relative path
// counts from dir. Blank text gives "".
func FindRemote(tracker *workflow.Tracker, dir, given string) (string, error) {
	given = strings.TrimSpace(given)
	if given == "" {
		return "", nil
	}
	names, err := tracker.Store().Repo().Remotes()
	if err != nil || slices.Contains(names, given) {
		return given, record.Unavailable.Wrap(err)
	}
	path := given
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	_, err = os.Stat(path)
	exists := err == nil
	looksLikeURL := strings.Contains(given, ":") && !strings.HasPrefix(given, "-")
	switch {
	case looksLikeURL && !exists:
		return given, nil
	case exists || strings.ContainsAny(given, `/\`):
		absolute, err := filepath.Abs(path)
		return absolute, record.Unavailable.Wrap(err)
	}
	return "", record.NotFound.Errorf("%q is not a remote of this repository, a URL or a path", given).
		WithHint("git remote -v")
}

// ErrNoRemote is the cause of the error for a repository that has no remote to sync with.
var ErrNoRemote = errors.New("there is no remote to sync with")

// preferredRemotes lists the remotes that git would push to, in its own order.
func preferredRemotes(repo *gitstore.Repo, config gitconfig.Config) ([]string, error) {
	names := config.RemoteNames()
	if len(names) == 0 {
		return nil, record.Invalid.Errorf("%w", ErrNoRemote).
			WithHint("git remote add origin URL, or stint sync --remote URL")
	}
	code := gitstore.OpenCode(repo)
	defer code.Close()
	branch, _, _ := code.Head(repo.GitDir) // without one, only the repository's own choices count
	preferred := config.PushOrder(branch)
	if len(preferred) == 0 {
		return nil, record.Invalid.Errorf("%w, since none of %s is named origin, or is where this branch is pushed",
			ErrNoRemote, record.List(names)).
			WithRemedy(remedy.SyncWithRemote())
	}
	return preferred, nil
}

// usualRemotes lists the remotes that a clone tries if nobody has named one.
func usualRemotes(repo *gitstore.Repo, config gitconfig.Config) ([]string, error) {
	names, err := preferredRemotes(repo, config)
	if err == nil && slices.Contains(config.RemoteNames(), forkedFrom) && !slices.Contains(names, forkedFrom) {
		names = append(names, forkedFrom)
	}
	return names, err
}

// Home returns the remote that a sync would use. Its name is empty if there is none.
func Home(tracker *workflow.Tracker, a Access) (gitstore.Remote, error) {
	t := tracker.State(state.Key{})
	settings, err := t.CloneSettings()
	if err != nil {
		return gitstore.Remote{}, err
	}
	x := newExchange(t, a, "", settings)
	home, err := x.locate()
	if errors.Is(err, ErrNoRemote) {
		return gitstore.Remote{}, nil
	}
	return x.remoteAt(home), err
}
