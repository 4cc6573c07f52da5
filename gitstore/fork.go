package gitstore

import (
	"cmp"
	"fmt"
	"slices"
)

// A Fork says how two histories differ.
type Fork struct {
	// Base is the latest commit that both have. It is zero if they are unrelated.
	Base ID
	// Ours and Theirs list the commits that only one side has, parents first.
	Ours, Theirs []*Commit
}

// Compare finds where two histories part. Either may be zero. It reads only the
// commits since then, and trusts no clock.
func (s *Store) Compare(ours, theirs ID) (fork Fork, err error) {
	w := walk{store: s, reached: map[ID]sides{}, depths: map[ID]int64{}}
	if err := w.reach(ours, ourSide, nil); err != nil {
		return fork, err
	}
	if err := w.reach(theirs, theirSide, nil); err != nil {
		return fork, err
	}
	for slices.ContainsFunc(w.frontier, func(c *Commit) bool { return w.reached[c.ID]&belowBase == 0 }) {
		c := w.pop()
		by := w.reached[c.ID]
		switch by {
		case ourSide:
			fork.Ours = append(fork.Ours, c)
		case theirSide:
			fork.Theirs = append(fork.Theirs, c)
		case ourSide | theirSide:
			if fork.Base == "" {
				fork.Base = c.ID
			}
			by |= belowBase
		}
		for _, parent := range c.Parents {
			if err := w.reach(parent, by, c); err != nil {
				return Fork{}, err
			}
		}
	}
	slices.Reverse(fork.Ours)
	slices.Reverse(fork.Theirs)
	return fork, nil
}

// Contains reports whether a commit is in the history of tip.
func (s *Store) Contains(tip, commit ID) (bool, error) {
	if tip == commit || commit == "" {
		return true, nil
	}
	fork, err := s.Compare(tip, commit)
	return len(fork.Theirs) == 0, err
}

// Between lists the commits that tip has and known lacks, parents first. A zero
// known lists them all.
func (s *Store) Between(known, tip ID) ([]*Commit, error) {
	fork, err := s.Compare(known, tip)
	return fork.Theirs, err
}

// sides says from where a walk has reached a commit.
type sides byte

const (
	ourSide sides = 1 << iota
	theirSide
	belowBase
)

// A walk visits commits deepest first, so it sees all of a commit's descendants
// before the commit.
type walk struct {
	store    *Store
	frontier []*Commit // shallowest first
	reached  map[ID]sides
	depths   map[ID]int64
}

func (w *walk) pop() *Commit {
	c := w.frontier[len(w.frontier)-1]
	w.frontier = w.frontier[:len(w.frontier)-1]
	return c
}

// reach marks a commit as reached from some sides, and queues it if it is new.
func (w *walk) reach(id ID, by sides, child *Commit) error {
	if id == "" {
		return nil
	}
	if w.reached[id] == 0 {
		c, err := w.store.Commit(id)
		if err != nil {
			return err
		}
		c.depth, err = w.store.depthOf(c, w.depths)
		if err != nil {
			return err
		}
		at, _ := slices.BinarySearchFunc(w.frontier, c, func(a, b *Commit) int { return cmp.Compare(a.depth, b.depth) })
		w.frontier = slices.Insert(w.frontier, at, c)
	}
	w.reached[id] |= by
	if child != nil && w.depths[id] >= child.depth {
		return fmt.Errorf("commit %s is malformed: its depth is not above its parent's", child.ID)
	}
	return nil
}

// depthOf works out the depth of a commit that another program made, and notes it in known.
func (s *Store) depthOf(c *Commit, known map[ID]int64) (int64, error) {
	if depth := cmp.Or(c.depth, known[c.ID]); depth > 0 {
		known[c.ID] = depth
		return depth, nil
	}
	var deepest int64
	for _, id := range c.Parents {
		parent, err := s.Commit(id)
		if err != nil {
			return 0, err
		}
		depth, err := s.depthOf(parent, known)
		if err != nil {
			return 0, err
		}
		deepest = max(deepest, depth)
	}
	known[c.ID] = deepest + 1
	return deepest + 1, nil
}
