package gitstore

import "slices"

// A Retreat is the way back to the last commit whose history is whole.
type Retreat struct {
	// To is zero if there is none.
	To ID
	// Dropped lists the commits after it, and Readable counts those that can still be read.
	Dropped  []ID
	Readable int

	kept []journalLine
}

// PlanRetreat finds that commit in the journal.
func (s *Store) PlanRetreat() (r Retreat, err error) {
	lines, _, err := s.readJournal()
	c := newCensus(s, s.readVerified)
	for i, line := range lines {
		if c.history(line.commit); len(c.losses) > 0 {
			break
		}
		if line.tip {
			r.To, r.kept = line.commit, lines[:i+1]
		}
	}
	for _, line := range lines[len(r.kept):] {
		r.Dropped = append(r.Dropped, line.commit)
	}
	if ref, _ := s.backend.readRef(Ref); ref != "" && !slices.ContainsFunc(lines, func(l journalLine) bool { return l.commit == ref }) {
		r.Dropped = append(r.Dropped, ref)
	}
	for _, id := range r.Dropped {
		if _, err := s.Commit(id); err == nil {
			r.Readable++
		}
	}
	return r, err
}

// Retreat moves the ref and the journal back. It refuses if the store has moved on since the plan.
func (s *Store) Retreat(r Retreat) error {
	return s.locked(func() error {
		ref, _ := s.backend.readRef(Ref) // a damaged one is replaced
		if r.To == "" || ref != "" && !slices.Contains(r.Dropped, ref) && !slices.ContainsFunc(r.kept, func(l journalLine) bool { return l.commit == ref }) {
			return errMoved
		}
		if err := s.repo.forgetDropped(); err != nil { // its reflog may name the commits that go
			return err
		}
		if err := s.forceRef(r.To); err != nil {
			return err
		}
		if err := s.replaceJournal(r.kept); err != nil {
			return err
		}
		return s.repo.removeLateCommitGraph()
	})
}
