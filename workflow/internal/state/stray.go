package state

import (
	"errors"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// CheckAdvance checks what has come from elsewhere since a commit that was sound.
// It leaves relations to the doctor: a clone whose version does not know them deletes
// a parent without a word to its children, and that must not stop everyone's sync.
func (v *View) CheckAdvance(sound gitstore.ID) error {
	if sound == v.Commit() {
		return nil
	}
	known, err := v.store.files.At(sound)
	if err != nil {
		return err
	}
	if _, err := v.Project(); err != nil {
		return err
	}
	faults, err := (&checker{View: v, skipRelations: true}).since(known)
	return errors.Join(err, faults.Err())
}

// A strayError interrupts a write that has found another history under the store's ref.
type strayError struct{ commit gitstore.ID }

func (strayError) Error() string { return gitstore.Ref + " was replaced" }

// CheckRef keeps a write from building on unchecked commits that another program, such as a plain git
// fetch, has put under the ref. expected names a stray history that the write is about to merge, if
// any.
func (s *Store) CheckRef(files *gitstore.Tx, expected gitstore.ID) error {
	if stray := files.Stray(); stray != "" && stray != expected {
		return strayError{stray}
	}
	acknowledged := files.Acknowledged()
	if acknowledged == files.Base().ID() {
		return nil
	}
	v, err := s.withView(files.Base(), func(v *View) error { return v.CheckAdvance(acknowledged) })
	Close(v)
	if err == nil {
		return nil
	}
	refusal := record.CodeOf(record.Invalid.Wrap(err)).Errorf(
		"another program moved %s to a state that stint will not build on: %w", gitstore.Ref, err)
	if hint := record.HintOf(err); hint != "" {
		return refusal.WithHint("%s", hint)
	}
	if acknowledged == "" {
		return refusal.WithRemedy(remedy.RepairStore())
	}
	return refusal.WithHint("%s, or go back with git update-ref %s %s",
		remedy.RepairStore(), gitstore.Ref, acknowledged)
}

// MergingStrayHistory runs a write. If another program has replaced the store's history, it merges the two
// histories and runs the write again. A history that is malformed or of another epoch is dropped
// instead.
func (s *Store) MergingStrayHistory(actor string, write func() error) error {
	for {
		err := write()
		stray, ok := errors.AsType[strayError](err)
		if !ok {
			return err
		}
		err = s.mergeStray(s, actor, stray.commit)
		if record.CodeOf(err) == record.Invalid || record.CodeOf(err) == record.Conflict {
			_, err = s.files.Update(func(*gitstore.Tx) error { return nil })
		}
		if err != nil {
			return err
		}
	}
}
