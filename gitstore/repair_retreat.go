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

// PlanRetreat finds in the journal the last commit whose history is whole. It writes nothing.
func (s *Store) PlanRetreat() (r Retreat, err error) {
	lines, _, err := s.readJournal()
	w := newObjectWalk(s, s.readVerified)
	for i, line := range lines {
		w.history(line.commit)
		if len(w.losses) > 0 {
			break
		}
		if line.tip {
			r.To = line.commit
			r.kept = lines[:i+1]
		}
	}
	for _, line := range lines[len(r.kept):] {
		r.Dropped = append(r.Dropped, line.commit)
	}
	ref, _ := s.backend.readRef(Ref)
	if ref != "" && !listsCommit(lines, ref) {
		r.Dropped = append(r.Dropped, ref)
	}
	for _, id := range r.Dropped {
		if _, err := s.Commit(id); err == nil {
			r.Readable++
		}
	}
	return r, err
}

func listsCommit(lines []journalLine, id ID) bool {
	return slices.ContainsFunc(lines, func(l journalLine) bool { return l.commit == id })
}

// Retreat moves the ref and the journal back. It refuses if the store has moved on since the plan.
func (s *Store) Retreat(r Retreat) error {
	return s.locked(func() error {
		ref, _ := s.backend.readRef(Ref) // a damaged one is replaced
		movedOn := ref != "" && !slices.Contains(r.Dropped, ref) && !listsCommit(r.kept, ref)
		if r.To == "" || movedOn {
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
