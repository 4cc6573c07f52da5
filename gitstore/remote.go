package gitstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/gitstore/internal/packindex"
)

// fetchedRef holds what the last fetch brought, whether or not it was accepted.
const fetchedRef = "refs/stint-local/fetched"

// The ways in which a call to a remote fails. Any other failure of a push also
// leaves open whether the remote took it.
var (
	// ErrRejected reports that the remote answered, and did not take a push.
	ErrRejected = errors.New("the remote rejected the push")
	// ErrSilent reports that the remote did not answer in time.
	ErrSilent = errors.New("the remote did not answer in time")
)

// A Remote is a copy of the store in another repository.
type Remote struct {
	// Name is a git remote, a URL or an absolute path.
	Name string
	// Ref holds the store there.
	Ref string
	// Patience is how long git may go without a sign of progress.
	Patience time.Duration
	// Prompt lets git ask for a password on the terminal.
	Prompt bool
}

// configured reports whether the name is one from git's config.
func (r Remote) configured() bool { return !strings.Contains(r.Name, ":") && !filepath.IsAbs(r.Name) }

// Fetch brings in the remote's commits, and returns its tip, or zero if it has
// no such ref. The store stays as it is. One clone's fetches must not overlap.
func (s *Store) Fetch(ctx context.Context, r Remote) (ID, error) {
	args, err := s.fetchArgs(r)
	if err != nil {
		return "", err
	}
	before := s.packNames()
	previous, _ := s.backend.readRef(fetchedRef) // a broken one keeps nothing alive
	_, err = s.transport(ctx, r, args...)
	for tries := 1; Transient(err) && tries < 4; tries++ {
		_, err = s.transport(ctx, r, args...)
	}
	if err != nil && strings.Contains(err.Error(), "couldn't find remote ref") {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	tip, err := s.backend.readRef(fetchedRef)
	if err != nil {
		return "", err
	}
	s.claimPack(tip, before)
	if s.leavesUnreachable(previous, tip) {
		return tip, s.repo.removeCommitGraph()
	}
	return tip, nil
}

// leavesUnreachable reports whether moving [fetchedRef] may have left its previous commit
// unreachable: the remote has replaced a history that the store never took.
func (s *Store) leavesUnreachable(previous, fetched ID) bool {
	if previous == fetched {
		return false
	}
	ours, _, _ := s.Len() // a store that cannot be read keeps nothing alive
	return !slices.ContainsFunc([]ID{ours, fetched}, func(tip ID) bool {
		kept, err := s.Contains(tip, previous)
		return err == nil && kept
	})
}

func (s *Store) fetchArgs(r Remote) ([]string, error) {
	args := []string{
		"-c", "core.fsync=loose-object,reference", "-c", "core.fsyncMethod=batch",
		"-c", fmt.Sprint("fetch.unpackLimit=", packThreshold),
		"fetch", "--progress", "--no-tags", "--no-prune", "--no-filter", "--no-write-fetch-head",
		"--no-auto-maintenance", "--no-recurse-submodules", "--no-write-commit-graph", "--refmap=",
	}
	tip, _, err := s.Len()
	switch {
	case tip != "": // which spares git from offering all the user's branches
		args = append(args, "--negotiation-tip="+tip.String())
	case strings.HasPrefix(r.Ref, "refs/heads/") && exists(s.repo.CommonDir, "shallow"):
		// A shallow clone may have cut this branch short. The next depth up is git's
		// "infinite", which would deepen the user's branches too.
		args = append(args, "--depth=2147483646")
	}
	return append(args, "--", r.Name, "+"+r.Ref+":"+fetchedRef), err
}

// Push moves the remote's ref to a commit. With a lease it does so only if the
// ref is exactly there, and whatever the commit descends from; without one, only forward.
func (s *Store) Push(ctx context.Context, r Remote, commit, lease ID) error {
	args := pushArgs(r)
	if lease != "" {
		args = append(args, "--force-with-lease="+r.Ref+":"+lease.String())
	}
	out, err := s.transport(ctx, r, append(args, "--", r.Name, commit.String()+":"+r.Ref)...)
	reason, rejected := rejection(out)
	if rejected && err != nil {
		return fmt.Errorf("%w: %s: %w", ErrRejected, reason, err)
	}
	return err
}

// pushArgs start a push that does only what its refspecs say, whatever is configured.
func pushArgs(r Remote) (args []string) {
	if r.configured() {
		args = []string{"-c", "remote." + r.Name + ".fetch=^refs/stint/*", "-c", "remote." + r.Name + ".mirror=false"}
	}
	return append(args, "push", "--progress", "--porcelain",
		"--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no")
}

// rejection finds a refusal in what "git push --porcelain" printed. A "[remote
// failure]" is none: it is a connection that ended before the verdict.
func rejection(out string) (reason string, rejected bool) {
	for line := range strings.Lines(out) {
		fields := strings.SplitN(line, "\t", 3)
		if len(fields) != 3 || fields[0] != "!" {
			continue
		}
		if strings.HasPrefix(fields[2], "[rejected]") || strings.HasPrefix(fields[2], "[remote rejected]") {
			return strings.TrimSpace(fields[2]), true
		}
	}
	return "", false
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
	_, err := s.transport(ctx, r, slices.Concat(pushArgs(r), []string{"--", r.Name}, refspecs)...)
	return err
}

// FetchCode brings in refs of a remote that are not the store's, and touches no other ref.
func (s *Store) FetchCode(ctx context.Context, r Remote, refspecs []string) error {
	args := []string{
		"fetch", "--progress", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-maintenance",
		"--no-recurse-submodules", "--refmap=",
	}
	_, err := s.transport(ctx, r, slices.Concat(args, []string{"--", r.Name}, refspecs)...)
	return err
}

// PushLargeFiles sends the files that git-lfs keeps for some commits. A push
// leaves that to a hook, and stint's pushes run none.
func (s *Store) PushLargeFiles(ctx context.Context, r Remote, commits []string) error {
	if !exists(s.repo.CommonDir, "lfs/objects") {
		return nil
	}
	_, err := s.transport(ctx, r, append([]string{"lfs", "push", r.Name}, commits...)...)
	return err
}
