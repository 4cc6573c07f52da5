package gitstore

import "fmt"

// A head is the state of the store, from the ref and the journal together.
type head struct {
	ref ID // as stored; zero if there is none
	tip ID // the latest commit, which holds every acknowledged write
	// stray is the ref, if another program has replaced it by a history that has
	// commits of its own and lacks some of tip's.
	stray ID

	journal journalEnd
	// unrecorded lists the commits of tip that the journal lacks, parents first.
	unrecorded []*Commit
}

// readHead reads the journal before the ref. A writer changes them in the
// opposite order, so a write in progress looks like a ref that is ahead.
func (s *Store) readHead() (h head, err error) {
	h.journal, err = s.readJournalEnd()
	if err != nil {
		return h, err
	}
	h.ref, err = s.backend.readRef(Ref)
	if err != nil {
		return h, err
	}
	h.tip = h.journal.last.commit
	if h.ref == h.tip {
		return h, nil
	}
	if _, err := s.At(h.tip); err != nil {
		return h, fmt.Errorf("%s was moved, and git has since discarded this clone's latest write (%w); "+
			"remove %s to go on without it", Ref, err, s.local.Join(journalFile))
	}
	if h.ref == "" {
		return h, nil
	}
	fork, err := s.Compare(h.tip, h.ref)
	if err != nil {
		return h, err
	}
	switch {
	case len(fork.Ours) == 0:
		h.tip = h.ref
		h.unrecorded = fork.Theirs
	case len(fork.Theirs) > 0:
		h.stray = h.ref
	}
	return h, nil
}

// Len returns the latest commit, and how many commits its history has.
func (s *Store) Len() (tip ID, commits int, err error) {
	h, err := s.readHead()
	return h.tip, h.journal.lines + len(h.unrecorded), err
}
