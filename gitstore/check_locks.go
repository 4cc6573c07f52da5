package gitstore

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// CheckWriteLock returns nil if a writer would get its turn.
func (s *Store) CheckWriteLock() error {
	const patience = 6 * refLockPatience // far more than the longest write
	if !exists(s.local.Path, writeLock) {
		return nil
	}
	turn := make(chan error, 1)
	go func() { turn <- s.locked(func() error { return nil }) }()
	select {
	case err := <-turn:
		return err
	case <-time.After(patience):
		return fmt.Errorf("a running process has held %s for %s", s.local.Join(writeLock), patience)
	}
}

// StaleLocks lists the lock files on the store's refs that have been there for
// longer than a writer waits. If a lock is younger, it waits to see whether it goes.
func (s *Store) StaleLocks() (paths []string) {
	for _, ref := range []string{Ref, logAlias, fetchedRef} {
		path := filepath.Join(s.repo.CommonDir, ref+".lock")
		if isStale(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// isStale reports whether a lock file stays unchanged until it is [refLockPatience] old.
func isStale(path string) bool {
	first, err := os.Lstat(path)
	if err != nil {
		return false
	}
	for waited := max(time.Since(first.ModTime()), 0); waited < refLockPatience; waited += 50 * time.Millisecond {
		time.Sleep(50 * time.Millisecond)
		if now, err := os.Lstat(path); err != nil || !now.ModTime().Equal(first.ModTime()) {
			return false
		}
	}
	return true
}

// BreakLocks removes the [Store.StaleLocks].
func (s *Store) BreakLocks() error {
	return s.locked(func() error {
		var first error // one that cannot be removed does not keep the others
		for _, path := range s.StaleLocks() {
			if err := os.Remove(path); err != nil && first == nil {
				first = err
			}
		}
		return first
	})
}
