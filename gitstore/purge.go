package gitstore

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Purge deletes what is left of the histories that [Tx.Adopt] replaced: their
// loose objects, and their part of the store's own packs. It leaves whatever the
// repository still uses, and the packs that git made, and reports whether any of
// those objects remain.
//
// forget runs under the write lock, to remove what the caller derived from them.
func (s *Store) Purge(forget func() error) (remains bool, err error) {
	unlock, err := s.local.Lock(compactLock)
	if err != nil {
		return false, err
	}
	defer unlock()
	packs, err := s.ownPacks()
	if err != nil {
		return false, err
	}
	unlockWrites, err := s.local.Lock(writeLock)
	if err != nil {
		return false, err
	}
	defer unlockWrites()
	old, err := s.letGo()
	if err := cmp.Or(err, forget()); err != nil {
		return false, err
	}
	if err := s.deleteUnused(old, packs); err != nil {
		return false, err
	}
	if err := os.Remove(s.local.Join(abandonedFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	found, err := s.repo.Git().WithEnv("GIT_NO_LAZY_FETCH=1").WithInput(strings.NewReader(lines("", old...))).Run("cat-file", "--batch-check=found")
	return strings.Contains(found, "found"), errors.Join(err, s.Close())
}

// letGo removes what of ours names an old commit, and lists the objects that only such commits have.
func (s *Store) letGo() ([]ID, error) {
	tip, _, err := s.Len()
	if err != nil {
		return nil, err
	}
	fetched, _ := s.backend.readRef(fetchedRef) // a broken one keeps nothing alive
	for _, args := range [][]string{{"update-ref", "-d", fetchedRef}, {"reflog", "expire", "--expire=all", Ref}, {"reflog", "expire", "--expire=all", logAlias}} {
		_, _ = s.repo.Git().Run(durably(args...)...) // few repositories log these refs
	}
	return s.listObjects(lines("", append(s.listed(abandonedFile), fetched)...)+lines("^", tip), "--objects-edge-aggressive")
}

func (s *Store) deleteUnused(old []ID, packs []packFile) error {
	used, err := s.listObjects("", "--all", "--reflog", "--indexed-objects")
	if err != nil {
		return err
	}
	slices.Sort(used)
	unused := func(id ID) bool {
		_, found := slices.BinarySearch(used, id)
		return !found
	}
	redundant, err := s.repack(pathsOf(packs), unused)
	if err != nil {
		return err
	}
	s.removePacks(redundant)
	for _, id := range old {
		if unused(id) {
			_ = os.Remove(loosePath(s.repo, id)) // most were packed; Purge reports any that stay
		}
	}
	return nil
}

// listObjects lists every object that some revisions reach.
func (s *Store) listObjects(revisions string, flags ...string) ([]ID, error) {
	args := slices.Concat([]string{"rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--stdin"}, flags)
	out, err := s.repo.Git().WithInput(strings.NewReader(revisions)).Run(args...)
	var ids []ID
	for name := range strings.FieldsSeq(out) {
		if id, err := ParseID(name); err == nil { // the others mark where the walk ended
			ids = append(ids, id)
		}
	}
	return ids, err
}
