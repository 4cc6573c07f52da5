package gitstore

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// Recover replaces the lost objects that a remote has, and counts them. The
// ref and the journal stay as they are.
func (s *Store) Recover(ctx context.Context, r Remote) (int, error) {
	fetched, discard, err := s.fetchIntoTemp(ctx, r)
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
		o, err = fetched.readVerified(id)
		if err == nil {
			found = append(found, o)
		}
		return o, err
	})
	// A loose copy replaces a damaged loose file, and is read in place of a damaged entry of a pack.
	// A batch that fails does not keep the others from being saved.
	loose := &native{repo: s.repo}
	for batch := range slices.Chunk(found, packThreshold) {
		writeErr := loose.writeLoose(batch)
		if err == nil {
			err = writeErr
		}
	}
	if err == nil && inPack {
		s.rewritePacks()
	}
	closeErr := s.Close() // which lets go of the packs that were replaced
	if err != nil {
		return len(found), err
	}
	return len(found), closeErr
}

// fetchIntoTemp fetches into a new repository. A fetch into this one would bring
// nothing, since git assumes that it has every object of a commit that it has.
func (s *Store) fetchIntoTemp(ctx context.Context, r Remote) (fetched *Store, discard func(), err error) {
	dir, err := os.MkdirTemp(s.repo.CommonDir, "stint-recover-")
	if err != nil {
		return nil, nil, err
	}
	repo := &Repo{
		WorkTree:  s.repo.WorkTree,
		GitDir:    dir,
		CommonDir: dir,
		config:    repoConfig{sha256: s.repo.config.sha256},
	}
	fetched = Open(repo, Options{ForceGit: true})
	discard = func() {
		_ = fetched.Close()
		_ = os.RemoveAll(dir)
	}
	format := "--object-format=sha1"
	if repo.config.sha256 {
		format = "--object-format=sha256"
	}
	_, err = repo.Git().Run("init", "--quiet", "--bare", "--template=", format)
	if err == nil {
		// This clone's config has the remote and its credentials.
		_, err = repo.Git().Run("config", "include.path", filepath.Join(s.repo.CommonDir, "config"))
	}
	if err == nil {
		_, err = fetched.Fetch(ctx, r)
	}
	if err != nil {
		discard()
	}
	return fetched, discard, err
}

// rewritePacks copies the store's own packs without their damaged entries. It
// leaves them if it cannot, since reads now fall back on the loose copies.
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
	if err == nil && slices.ContainsFunc(paths, isPromisor) {
		err = markPromisor(fresh)
	}
	if err != nil || !s.repo.awaitMaintenance() {
		return
	}
	_ = s.removePacks(slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(fresh, path) }))
}
