package gitstore

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// Recover replaces the lost objects that a remote has, and counts them. The
// ref and the journal stay as they are.
func (s *Store) Recover(ctx context.Context, r Remote) (int, error) {
	donor, discard, err := s.fetchApart(ctx, r)
	if err != nil {
		return 0, err
	}
	defer discard()
	var found []object
	inPack := false
	_, err = s.losses(func(id ID) (object, error) {
		o, err := s.readVerified(id)
		if err == nil {
			return o, nil
		}
		inPack = inPack || !errors.Is(err, errMissing)
		if o, err = donor.readVerified(id); err == nil {
			found = append(found, o)
		}
		return o, err
	})
	// Loose, they take the place of a damaged file, and stand in for a damaged entry of a pack.
	for batch := range slices.Chunk(found, packThreshold) {
		err = cmp.Or(err, (&native{repo: s.repo}).writeLoose(batch))
	}
	if err == nil && inPack {
		s.rewritePacks()
	}
	return len(found), cmp.Or(err, s.Close()) // which forgets the packs that it had open
}

// fetchApart fetches into a new repository. A fetch into this one would bring
// nothing, since git takes a commit that it has for proof of all below it.
func (s *Store) fetchApart(ctx context.Context, r Remote) (donor *Store, discard func(), err error) {
	dir, err := os.MkdirTemp(s.repo.CommonDir, "stint-recover-")
	if err != nil {
		return nil, nil, err
	}
	repo := &Repo{WorkTree: s.repo.WorkTree, GitDir: dir, CommonDir: dir, config: repoConfig{sha256: s.repo.config.sha256}}
	donor = Open(repo, Options{ForceGit: true})
	discard = func() { _, _ = donor.Close(), os.RemoveAll(dir) }
	format := "--object-format=sha1"
	if repo.config.sha256 {
		format = "--object-format=sha256"
	}
	if _, err = repo.Git().Run("init", "--quiet", "--bare", "--template=", format); err == nil {
		_, err = repo.Git().Run("config", "include.path", filepath.Join(s.repo.CommonDir, "config")) // for the remote and its credentials
	}
	if err == nil {
		_, err = donor.Fetch(ctx, r)
	}
	if err != nil {
		discard()
	}
	return donor, discard, err
}

// rewritePacks copies the store's own packs without their damaged entries. It
// leaves them if it cannot, since reads now pass those entries by.
func (s *Store) rewritePacks() {
	if s.repo.PreciousObjects() {
		return
	}
	unlock, err := s.local.Lock(compactLock)
	if err != nil {
		return
	}
	defer unlock()
	packs, _ := s.ownPacks()
	paths := pathsOf(packs)
	ids, err := s.objectsIn(paths)
	if err != nil || len(ids) == 0 {
		return
	}
	fresh, err := s.packObjects(lines("", ids...), "--no-reuse-object")
	if err != nil || !s.repo.awaitMaintenance() {
		return
	}
	_ = s.removePacks(slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(fresh, path) }))
}
