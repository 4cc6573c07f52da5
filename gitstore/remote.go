package gitstore

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/gitstore/internal/packindex"
)

// A Remote is a copy of the store in another repository.
type Remote struct {
	// Name is a git remote, a URL or an absolute path.
	Name string
	// IsAddress says that Name is no remote's, which a relative path might be.
	IsAddress bool
	// Ref holds the store there.
	Ref string
	// Patience is how long git may go without a sign of progress.
	// Once a push is sent, the host's hooks get eight times as long.
	Patience time.Duration
	// Prompt lets git ask for a password on the terminal.
	Prompt bool
}

// configured reports whether the name is one from git's config.
func (r Remote) configured() bool {
	return !r.IsAddress && !strings.Contains(r.Name, ":") && !filepath.IsAbs(r.Name)
}

// Push moves the remote's ref to a commit. With a lease it does so only if the
// ref is exactly there, and whatever the commit descends from; without one, only forward.
func (s *Store) Push(ctx context.Context, r Remote, commit, lease ID) error {
	var options []string
	if lease != "" {
		options = []string{"--force-with-lease=" + r.Ref + ":" + lease.String()}
	}
	err := s.call(r).Run(ctx, append(pushArgs(r, options...), commit.String()+":"+r.Ref)...)
	if err == nil && s.filtered(r) {
		_ = s.keepPromised(commit) // the push stands, and the next fetch does this too
	}
	return err
}

// pushArgs start a push that does only what its refspecs say, whatever is configured.
func pushArgs(r Remote, options ...string) []string {
	name := r.Name
	args := []string{"-c", "remote." + name + ".fetch=^refs/stint/*", "-c", "remote." + name + ".mirror=false"}
	if !r.configured() {
		name = "stint-store" // with a pushurl of its own, which no pushInsteadOf sends elsewhere
		args = []string{"-c", "remote." + name + ".url=" + r.Name, "-c", "remote." + name + ".pushurl=" + r.Name}
	}
	args = append(args, "push", "--progress", "--porcelain",
		"--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no")
	return slices.Concat(args, options, []string{"--", name})
}

func (s *Store) packNames() []string {
	files, _ := os.ReadDir(packDir(s.repo)) // a new repository has none
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = filepath.Join(packDir(s.repo), file.Name())
	}
	return paths
}

// claimPack makes the pack that a fetch left one of the store's own, so that it
// is merged with them and never adds up to a reason for "git gc".
func (s *Store) claimPack(tip ID, before []string) {
	now := s.packNames()
	for _, path := range now {
		name, isIndex := strings.CutSuffix(path, ".idx")
		special := slices.ContainsFunc([]string{".keep", ".promisor", ".bitmap", ".mtimes"}, func(ext string) bool {
			return slices.Contains(now, name+ext)
		})
		hash, namedByGit := strings.CutPrefix(filepath.Base(name), "pack-")
		if !isIndex || !namedByGit || special || slices.Contains(before, path) || !s.packHas(path, tip) {
			continue
		}
		if s.repo.PreciousObjects() || s.repo.inMaintenance() {
			return
		}
		own := filepath.Join(packDir(s.repo), packPrefix+hash)
		if err := os.Link(name+".pack", own+".pack"); err != nil {
			continue
		}
		if err := os.Link(name+".idx", own+".idx"); err != nil {
			continue
		}
		_ = s.removePacks([]string{name}) // a copy that stays is only redundant
		_ = s.Compact()                   // a later one will try again
	}
}

func (s *Store) packHas(indexPath string, id ID) bool {
	index, err := packindex.Open(indexPath, int(s.repo.hashSize()))
	if err != nil {
		return false
	}
	defer index.Close()
	_, err = index.Find(string(id))
	return err == nil
}

// PushCode updates or deletes refs of a remote that are not the store's.
func (s *Store) PushCode(ctx context.Context, r Remote, refspecs []string) error {
	return s.call(r).Run(ctx, append(pushArgs(r), refspecs...)...)
}

// FetchCode brings in refs of a remote that are not the store's, and touches no other ref.
func (s *Store) FetchCode(ctx context.Context, r Remote, refspecs []string) error {
	args := []string{
		"fetch", "--progress", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-maintenance",
		"--no-recurse-submodules", "--refmap=",
	}
	return s.call(r).Run(ctx, slices.Concat(args, []string{"--", r.Name}, refspecs)...)
}

// PushLargeFiles sends the files that git-lfs keeps for some commits. A push
// leaves that to a hook, and stint's pushes run none.
func (s *Store) PushLargeFiles(ctx context.Context, r Remote, commits []string) error {
	if !exists(s.repo.CommonDir, "lfs/objects") {
		return nil
	}
	return s.call(r).Run(ctx, append([]string{"lfs", "push", r.Name}, commits...)...)
}
