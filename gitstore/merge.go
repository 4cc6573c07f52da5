package gitstore

import (
	"slices"

	"github.com/stint/stint/internal/lib/parallel"
)

// A Merge is the three snapshots of a three-way merge.
type Merge struct {
	Base, Ours, Theirs *Snapshot
	// Arrived lists the commits that only theirs has, parents first. A whole history
	// is read in the background, so call it after whatever else takes time.
	Arrived func() ([]*Commit, error)
}

// Stray returns a commit that another program has put in place of the store's
// history, or zero. Reads ignore it, and a commit that does not merge it drops it.
func (tx *Tx) Stray() ID { return tx.head.stray }

// Acknowledged returns the latest commit that the store will hold on to,
// whatever becomes of the ref. It is behind [Tx.Base] if another program has
// moved the ref forward, and a commit then acknowledges all that it brought.
func (tx *Tx) Acknowledged() ID { return tx.head.journal.last.commit }

// Merge makes the transaction join another history. From then on its files are
// theirs, and the caller writes into them what ours has changed. If ours has no
// commit of its own and nothing is written, the store moves on to theirs.
//
// It returns nil if the store already has the commit. Call it before any write.
func (tx *Tx) Merge(theirs ID) (*Merge, error) {
	ours := tx.base
	if ours.ID() == "" && theirs != "" {
		return tx.takeWhole(theirs, "")
	}
	fork, err := ours.store.Compare(ours.ID(), theirs)
	if err != nil || len(fork.Theirs) == 0 {
		return nil, err
	}
	m, err := tx.moveOnto(theirs, fork.Base, func() ([]*Commit, error) { return fork.Theirs, nil })
	if err == nil && len(fork.Ours) > 0 {
		tx.parents = []ID{ours.id, theirs}
	}
	return m, err
}

// Adopt is [Tx.Merge] for a history that is to take the place of the store's.
// The old commits leave the log, and [Store.Purge] then removes them. base is
// the one from which the caller carries changes over.
func (tx *Tx) Adopt(theirs, base ID) (*Merge, error) {
	tx.adopts = true
	return tx.takeWhole(theirs, base)
}

// takeWhole moves on to a history of which every commit is new to the store.
func (tx *Tx) takeWhole(theirs, base ID) (*Merge, error) {
	store := tx.base.store
	return tx.moveOnto(theirs, base, parallel.Start(func() ([]*Commit, error) { return store.Between("", theirs) }))
}

// dropsCommits reports whether the commit will leave some that the ref now reaches unreachable.
func (tx *Tx) dropsCommits() bool {
	return tx.adopts || tx.head.stray != "" && !slices.Contains(tx.parents, tx.head.stray)
}

// Uproot makes the commit the first of a new history, with the same files. It
// is for a [Store.Draft] that is then adopted.
func (tx *Tx) Uproot() { tx.parents = nil }

func (tx *Tx) moveOnto(theirs, base ID, arriving func() ([]*Commit, error)) (m *Merge, err error) {
	store := tx.base.store
	tx.arriving = arriving
	m = &Merge{Ours: tx.base, Arrived: arriving}
	m.Base, err = store.At(base)
	if err != nil {
		return nil, err
	}
	m.Theirs, err = store.At(theirs)
	if err != nil {
		return nil, err
	}
	tx.base = m.Theirs
	tx.parents = []ID{theirs}
	return m, nil
}

// Versions is one file as the three sides have it. A zero ID is an absent file.
type Versions struct {
	Path               string
	Base, Ours, Theirs ID
}

// Files lists the files that ours has changed, unless theirs has made the same change.
func (m *Merge) Files() ([]Versions, error) {
	changes, err := m.Ours.Since(m.Base)
	if err != nil {
		return nil, err
	}
	var files []Versions
	for _, change := range changes {
		entry, err := m.Theirs.lookup(change.Path)
		if err != nil {
			return nil, err
		}
		theirs := entry.content()
		if theirs != change.New {
			files = append(files, Versions{Path: change.Path, Base: change.Old, Ours: change.New, Theirs: theirs})
		}
	}
	return files, nil
}
