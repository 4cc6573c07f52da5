package gitstore

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// ErrRefUnreadable is the cause of [Store.CheckRef]'s error when the store does not open.
var ErrRefUnreadable = errors.New("the ref cannot be read")

// CheckRef says what another program has done to the ref, or returns nil.
func (s *Store) CheckRef() error {
	h, err := s.readHead()
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", ErrRefUnreadable, err)
	case h.stray != "":
		return fmt.Errorf("%s was replaced by %.10s, which lacks this clone's latest write, %.10s", Ref, h.stray, h.tip)
	case h.ref == "" && h.tip != "":
		return fmt.Errorf("%s was deleted, so only the journal knows this clone's writes, "+
			"and git gc would discard them", Ref)
	case h.ref != h.tip:
		return fmt.Errorf("%s was moved back to %.10s, so only the journal knows the later writes, "+
			"and git gc would discard them", Ref, h.ref)
	}
	target, _ := s.repo.Git().Run("symbolic-ref", "--quiet", logAlias)
	if target != Ref && h.journal.lines > 0 {
		return fmt.Errorf(`%s is missing, so "git log refs/stint" does not work`, logAlias)
	}
	return nil
}

// RestoreRef points the ref at the journal's last commit, if the ref cannot be
// read. A ref that was only moved or deleted is put right by the next [Store.Update].
func (s *Store) RestoreRef() error {
	return s.locked(func() error {
		if h, err := s.readHead(); err != nil {
			tip := h.journal.last.commit
			if tip == "" {
				return errors.New("there is no journal to restore it from")
			}
			if _, err := s.Commit(tip); err != nil {
				return err
			}
			if err := s.forceRef(tip); err != nil {
				return err
			}
		}
		_, err := s.repo.Git().Run(durably("symbolic-ref", logAlias, Ref)...)
		return err
	})
}

// forceRef moves the ref from whatever it holds. The caller holds the write lock.
func (s *Store) forceRef(to ID) error {
	old, err := s.backend.readRef(Ref)
	if err == nil {
		_, err = s.At(old)
	}
	if err != nil { // git will not replace a ref that is damaged, or names a lost commit
		_ = os.Remove(filepath.Join(s.repo.CommonDir, Ref)) // it may be packed
		old, err = s.backend.readRef(Ref)
		if err != nil {
			return err
		}
	}
	return s.backend.swapRef(Ref, old, to)
}
