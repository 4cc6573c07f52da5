package gitstore

import (
	"errors"
	"os"
	"slices"
	"strings"
)

// purgingFile lists the objects that a purge has yet to delete. A history that
// is half deleted cannot be walked, so the next purge goes on from this list.
const purgingFile = "purging"

// Remains says why objects of an old history are still in the repository.
type Remains int

// The outcomes of [Store.Purge].
const (
	NothingRemains Remains = iota
	// HeldByGit objects are in git's own packs, or under other refs.
	HeldByGit
	// HeldByMaintenance objects were left because git's maintenance was running.
	HeldByMaintenance
	// HeldAsPrecious objects were left because of [Repo.PreciousObjects].
	HeldAsPrecious
)

// Purge deletes what is left of the histories that [Tx.Adopt] replaced: their
// loose objects, and their part of the store's own packs. It leaves whatever the
// repository still uses, and the packs that git made. What one call leaves
// undone, even by a crash, the next one does.
//
// forget runs under the write lock, to remove what the caller derived from them.
func (s *Store) Purge(forget func() error) (remains Remains, err error) {
	unlock, err := s.local.Lock(compactLock)
	if err != nil {
		return remains, err
	}
	defer unlock()
	idle := s.repo.awaitMaintenance()
	packs, err := s.ownPacks()
	if err != nil {
		return remains, err
	}
	err = s.locked(func() error {
		if err := forget(); err != nil {
			return err
		}
		old, err := s.unreferenceOld()
		if err != nil {
			return err
		}
		switch {
		case s.repo.PreciousObjects():
			remains = HeldAsPrecious
		case !idle:
			remains = HeldByMaintenance
		default:
			remains, err = s.deleteUnused(old, packs)
		}
		return err
	})
	return remains, errors.Join(err, s.Close()) // closing lets go of the deleted packs
}

// unreferenceOld removes the store's refs, reflogs and files that name an old commit. It
// returns the objects that only old commits have, and saves them in [purgingFile].
func (s *Store) unreferenceOld() ([]ID, error) {
	tip, _, err := s.Len()
	if err != nil {
		return nil, err
	}
	fetched, _ := s.backend.readRef(fetchedRef) // a broken one keeps nothing alive
	revisions := lines("", append(s.listed(abandonedFile), fetched)...) + lines("^", tip)
	old, err := s.listObjects(revisions, "--objects-edge-aggressive")
	if err != nil {
		return nil, err
	}
	unfinished, err := s.local.Read(purgingFile)
	if err != nil {
		return nil, err
	}
	old = append(old, parseIDs(string(unfinished))...)
	if err := s.local.Replace(purgingFile, []byte(lines("", old...))); err != nil {
		return nil, err
	}
	if err := removeDurably(s.local.Join(abandonedFile)); err != nil {
		return nil, err
	}
	if err := removeDurably(s.local.Join(promisedFile)); err != nil {
		return nil, err
	}
	if err := s.repo.forgetDropped(); err != nil {
		return nil, err
	}
	for _, args := range [][]string{
		{"update-ref", "-d", fetchedRef},
		{"reflog", "expire", "--expire=all", Ref},
		{"reflog", "expire", "--expire=all", logAlias},
	} {
		_, _ = s.repo.Git().Run(durably(args...)...) // few repositories log these refs
	}
	return old, nil
}

// deleteUnused deletes the old objects that are loose, and rewrites the packs,
// keeping all that the repository still uses.
func (s *Store) deleteUnused(old []ID, packs []packFile) (remains Remains, err error) {
	used, err := s.listObjects("", "--all", "--reflog", "--indexed-objects")
	if err != nil {
		return remains, err
	}
	slices.Sort(used)
	unused := func(id ID) bool {
		_, found := slices.BinarySearch(used, id)
		return !found
	}
	redundant, err := s.repack(pathsOf(packs), unused)
	if err != nil {
		return remains, err
	}
	if !s.repo.awaitMaintenance() {
		return HeldByMaintenance, nil
	}
	if err := s.repo.removeCommitGraph(); err != nil {
		return remains, err
	}
	if err := s.removePacks(redundant); err != nil {
		return remains, err
	}
	for _, id := range old {
		if unused(id) {
			_ = os.Remove(loosePath(s.repo, id)) // most were packed; any that stay are found below
		}
	}
	if err := s.repo.removeLateCommitGraph(); err != nil {
		return remains, err
	}
	if err := os.Remove(s.local.Join(purgingFile)); err != nil {
		return remains, err
	}
	return s.findRemains(old)
}

func (s *Store) findRemains(old []ID) (Remains, error) {
	run := s.repo.Git().WithEnv("GIT_NO_LAZY_FETCH=1").WithInput(strings.NewReader(lines("", old...)))
	answers, err := run.Run("cat-file", "--batch-check=found")
	if strings.Contains(answers, "found") {
		return HeldByGit, err
	}
	return NothingRemains, err
}

// listObjects lists every object that some revisions reach.
func (s *Store) listObjects(revisions string, flags ...string) ([]ID, error) {
	args := append([]string{"rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--stdin"}, flags...)
	out, err := s.repo.Git().WithInput(strings.NewReader(revisions)).Run(args...)
	return parseIDs(out), err
}

// parseIDs returns the words of a text that are ids. In the output of "git
// rev-list" the others mark where the walk ended.
func parseIDs(text string) (ids []ID) {
	for word := range strings.FieldsSeq(text) {
		if id, err := ParseID(word); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}
