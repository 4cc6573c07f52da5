package gitstore

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A head is the state of the store, from the ref and the journal together.
type head struct {
	ref ID // as stored; zero if there is none
	tip ID // the latest commit, which holds every acknowledged write

	journal journalEnd
	// unrecorded lists the commits of tip that the journal lacks, parents first.
	unrecorded []*Commit
}

// readHead reads the journal before the ref. A writer changes them in the
// opposite order, so a write in progress looks like a ref that is ahead.
func (s *Store) readHead() (h head, err error) {
	if h.journal, err = s.readJournalEnd(); err != nil {
		return h, err
	}
	if h.ref, err = s.backend.readRef(Ref); err != nil {
		return h, err
	}
	acknowledged := h.journal.last.commit
	h.tip = acknowledged
	if h.ref == acknowledged || h.ref == "" {
		return h, nil
	}
	if h.unrecorded, err = s.Between(acknowledged, h.ref); err != nil || len(h.unrecorded) == 0 {
		return h, err // with no new commit the ref was rewound, and the next write restores it
	}
	descends := slices.ContainsFunc(h.unrecorded, func(c *Commit) bool { return slices.Contains(c.Parents, acknowledged) })
	if acknowledged != "" && !descends {
		return h, errors.New(Ref + " was replaced by a history that lacks this clone's writes")
	}
	h.tip = h.ref
	return h, nil
}

// Between lists the commits that tip has and known lacks, parents first. A zero
// known lists them all.
func (s *Store) Between(known, tip ID) ([]*Commit, error) {
	if commits, ok := s.shortLine(known, tip); ok {
		return commits, nil
	}
	args := []string{"rev-list", "--date-order", "--reverse", tip.String()}
	if known != "" {
		args = append(args, "^"+known.String())
	}
	out, err := s.repo.Git().Run(append(args, "--")...)
	if err != nil {
		return nil, err
	}
	var commits []*Commit
	for name := range strings.FieldsSeq(out) {
		id, err := ParseID(name)
		if err != nil {
			return nil, fmt.Errorf("git rev-list: %w", err)
		}
		c, err := s.Commit(id)
		if err != nil {
			return nil, err
		}
		commits = append(commits, c)
	}
	return commits, nil
}

// shortLine answers Between without git when a few plain steps lead from known to tip.
func (s *Store) shortLine(known, tip ID) (commits []*Commit, ok bool) {
	for tip != known {
		if tip == "" || len(commits) == 32 {
			return nil, false
		}
		c, err := s.Commit(tip)
		if err != nil || len(c.Parents) > 1 {
			return nil, false
		}
		commits, tip = append(commits, c), ""
		if len(c.Parents) == 1 {
			tip = c.Parents[0]
		}
	}
	slices.Reverse(commits)
	return commits, true
}
