package gitstore

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Refs lists the refs under some prefixes.
func (r *Repo) Refs(prefixes ...string) ([]string, error) {
	out, err := r.Git().Run(append([]string{"for-each-ref", "--format=%(refname)"}, prefixes...)...)
	return strings.Fields(out), err
}

// Destroy removes the store from this clone: its refs, and all in
// [Repo.LocalDir]. The objects are left for git to prune, so the commit-graph
// that names them goes too.
//
// allow may refuse with an error. It runs under the same hold of the write lock
// as the removal, so no write comes between the two.
func (s *Store) Destroy(allow func() error) error {
	err := s.locked(func() error {
		if err := allow(); err != nil {
			return err
		}
		if err := s.repo.removeCommitGraph(); err != nil {
			return err
		}
		s.restoreNegotiation()
		return s.erase()
	})
	if err != nil {
		return err
	}
	if err := os.RemoveAll(s.local.Path); err != nil { // only now, since Windows cannot remove a lock that is held
		return err
	}
	return s.repo.removeLateCommitGraph()
}

func (s *Store) erase() error {
	refs, err := s.repo.Refs("refs/stint/", "refs/stint-local/")
	if err != nil {
		return err
	}
	// Git refuses to delete a symbolic ref and its target in one transaction.
	for _, batch := range [][]string{{logAlias}, refs} {
		var orders strings.Builder
		for _, ref := range batch {
			orders.WriteString("delete " + ref + "\n")
		}
		run := s.repo.Git().WithInput(strings.NewReader(orders.String()))
		if _, err := run.Run("update-ref", "--no-deref", "--stdin"); err != nil {
			return err
		}
	}
	for _, dir := range []string{"stint", "stint-local", "refs"} {
		_ = os.Remove(filepath.Join(s.repo.CommonDir, "refs", dir)) // git leaves it behind, empty
	}
	entries, err := os.ReadDir(s.local.Path)
	for _, entry := range entries {
		if entry.Name() != writeLock {
			err = errors.Join(err, os.RemoveAll(s.local.Join(entry.Name())))
		}
	}
	return err
}
