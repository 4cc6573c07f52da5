// Package selfupdate replaces the running binary with the latest release.
//
// The swap is the last step and is one rename, so whatever fails leaves the
// installed binary as it was. Five checks come before it:
//
//  1. The installed binary is a release, unless the caller forces it.
//  2. No package manager owns it.
//  3. The archive has the SHA-256 that checksums.txt gives.
//  4. The new binary runs, and reports the version that was meant.
//  5. The new binary reconciles the project's scaffold.
package selfupdate

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/stint/stint/internal/buildinfo"
	"github.com/stint/stint/workflow/record"
)

// An Install is the binary that is running.
type Install struct {
	Path    string // with no link in it
	Version string
	Source  Source
}

// Running describes this process's binary.
func Running(build buildinfo.Build, source Source) (Install, error) {
	if build.Package != "" {
		return Install{}, record.Invalid.Errorf("go install built this stint, so it cannot upgrade itself").
			WithHint("go install %s@latest, then stint upgrade --scaffold-only", build.Package)
	}
	if source == "" {
		return Install{}, record.Invalid.Errorf("this build of stint has no release source, so it cannot upgrade itself").
			WithHint("install a newer build, then run stint upgrade --scaffold-only")
	}
	path, err := os.Executable()
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	return Install{path, build.Version, source}, record.Unavailable.Wrap(err)
}

// IsRelease reports whether the version is a point on the release line. A dirty
// tree, a commit after a tag and a snapshot are not.
func (i Install) IsRelease() bool {
	return semver.Canonical(i.Version) == i.Version && i.Version != "" && buildinfo.CommitIn(i.Version) == "" &&
		!regexp.MustCompile(`(?i)dirty|snapshot|-\d+-g[0-9a-f]+$`).MatchString(i.Version)
}

// IsBehind reports whether this is a release that is older than another.
func (i Install) IsBehind(r Release) bool {
	return i.IsRelease() && semver.Compare(i.Version, r.Version) < 0
}

// CheckReplaceable refuses a binary that a package manager owns and, unless forced, a development build.
func (i Install) CheckReplaceable(force bool) error {
	if !force && !i.IsRelease() {
		return record.Invalid.Errorf("%s is a development build, which no release can be compared with", i.Version).
			WithHint("stint upgrade --force")
	}
	if manager, command := managerOf(i.Path); manager != "" {
		return record.Invalid.Errorf("%s installed this binary, and owns it", manager).
			WithHint("%s, then stint upgrade --scaffold-only", command)
	}
	return nil
}

func managerOf(binary string) (name, upgrade string) {
	path := strings.ToLower(strings.ReplaceAll(binary, `\`, "/"))
	// Scoop can be installed anywhere, and leaves this file beside an app.
	_, noReceipt := os.Stat(filepath.Join(filepath.Dir(binary), "install.json"))
	switch {
	case strings.Contains(path, "/cellar/stint/"), strings.Contains(path, "/caskroom/stint/"):
		return "Homebrew", "brew upgrade stint"
	case strings.Contains(path, "/scoop/apps/"), strings.Contains(path, "/apps/stint/") && noReceipt == nil:
		return "Scoop", "scoop update stint"
	}
	return "", ""
}

// Stage downloads a release, verifies its checksum and its version, and puts its binary beside the installed
// one, where a rename is atomic. The caller must call [Staged.Discard].
func (i Install) Stage(ctx context.Context, r Release) (*Staged, error) {
	dir, err := os.MkdirTemp(filepath.Dir(i.Path), ".stint-upgrade-")
	if err != nil {
		return nil, record.Unavailable.Errorf("cannot write beside %s: %w", i.Path, err).
			WithHint("run it as the user who installed stint")
	}
	s := &Staged{path: filepath.Join(dir, r.binaryName()), target: i.Path}
	if err := s.fill(ctx, i.Source, r); err != nil {
		s.Discard()
		return nil, err
	}
	return s, nil
}
