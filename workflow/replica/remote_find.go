package replica

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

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

// DefaultRemote returns origin, or else the repository's only remote.
func DefaultRemote(t *state.Store) (string, error) {
	names, err := t.Files().Repo().Remotes()
	switch {
	case err != nil:
		return "", record.Unavailable.Wrap(err)
	case slices.Contains(names, "origin"):
		return "origin", nil
	case len(names) == 1:
		return names[0], nil
	case len(names) > 1:
		return "", record.Invalid.Errorf("%w, since none of %s is named origin", ErrNoRemote, record.List(names)).
			WithRemedy(remedy.SyncWithRemote())
	}
	return "", record.Invalid.Errorf("%w", ErrNoRemote).
		WithHint("git remote add origin URL, or stint sync --remote URL")
}
