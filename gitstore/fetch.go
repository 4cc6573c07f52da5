package gitstore

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// fetchedRef holds what the last fetch brought, whether or not it was accepted.
const fetchedRef = "refs/stint-local/fetched"

// Fetch brings in the remote's commits, and returns its tip, or zero if it has
// no such ref. The store stays as it is. One clone's fetches must not overlap.
func (s *Store) Fetch(ctx context.Context, r Remote) (ID, error) {
	ours, _, err := s.Len()
	if err != nil {
		return "", err
	}
	args := fetchArgs(ours)
	if s.cutShort() {
		// The next depth up is git's "infinite", which would deepen the user's branches too.
		args = append(args, "--depth=2147483646")
	}
	args = append(args, "--", r.Name, "+"+r.Ref+":"+fetchedRef)
	before := s.packNames()
	previous, _ := s.backend.readRef(fetchedRef) // a broken one keeps nothing alive
	err = s.call(r).Run(ctx, args...)
	for tries := 1; Transient(err) && tries < 4; tries++ {
		err = s.call(r).Run(ctx, args...)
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
	if ours == "" && s.isPacked(tip) {
		_ = s.local.Replace(packedFile, []byte(tip.String())) // it spares the next packing a walk of the whole history
	}
	s.claimPack(tip, before)
	if s.leavesUnreachable(previous, tip) {
		if err := s.repo.removeCommitGraph(); err != nil {
			return "", err
		}
	}
	if s.filtered(r) {
		return tip, s.completeFiltered(ctx, r, tip)
	}
	return tip, nil
}

// fetchArgs start a fetch that tells the remote of one commit's history, if any, and never of the user's branches.
func fetchArgs(have ID) []string {
	negotiation, tips := "noop", []string(nil)
	if have != "" {
		negotiation, tips = "default", []string{"--negotiation-tip=" + have.String()}
	}
	return append([]string{
		"-c", "core.fsync=loose-object,reference", "-c", "core.fsyncMethod=batch",
		"-c", fmt.Sprint("fetch.unpackLimit=", packThreshold), "-c", negotiationKey + "=" + negotiation,
		"fetch", "--progress", "--no-tags", "--no-prune", "--no-filter", "--no-write-fetch-head",
		"--no-auto-maintenance", "--no-recurse-submodules", "--no-write-commit-graph", "--refmap=",
	}, tips...)
}

// cutShort reports whether a shallow clone or fetch has cut a store's history, as it does to one on a branch.
func (s *Store) cutShort() bool {
	shallow, _ := os.ReadFile(filepath.Join(s.repo.CommonDir, "shallow")) // few repositories have one
	return slices.ContainsFunc(parseIDs(string(shallow)), func(id ID) bool {
		c, err := s.Commit(id)
		return err == nil && c.Op != "" && len(c.Parents) > 0
	})
}

// isPacked reports whether a commit that a fetch has brought came in a pack.
func (s *Store) isPacked(id ID) bool { return !exists(loosePath(s.repo, id), "") }

// leavesUnreachable reports whether moving [fetchedRef] may have left its previous commit
// unreachable: the remote has replaced a history that the store never took.
func (s *Store) leavesUnreachable(previous, fetched ID) bool {
	if previous == fetched {
		return false
	}
	ours, _, _ := s.Len() // a store that cannot be read keeps nothing alive
	return !slices.ContainsFunc([]ID{fetched, ours}, func(tip ID) bool {
		kept, err := s.Contains(tip, previous)
		return err == nil && kept
	})
}
