package workflow

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/index"
)

// A Renumbering says that an unpublished record had to move, because a
// different one had been published under its id.
type Renumbering struct {
	Kind string `json:"kind"`
	From int64  `json:"from"`
	To   int64  `json:"to"`
}

// joined returns what two versions of a clone's record own and have used.
func (c *clone) joined(other *clone) *clone {
	both := &clone{Token: c.Token, IDs: map[string][]idRange{}}
	for _, side := range []*clone{c, other} {
		for kind, ranges := range side.IDs {
			for _, r := range ranges {
				if known := both.rangeFrom(kind, r.First); known != nil {
					known.Last, known.Next = max(known.Last, r.Last), max(known.Next, r.Next)
				} else {
					both.IDs[kind] = append(both.IDs[kind], r)
				}
			}
		}
	}
	return both
}

// settleBlocks leaves each block of ids with one owner. Two separate inits, for
// one, both start at 1.
func (m *merger) settleBlocks() error {
	all, err := m.clones()
	for _, ours := range all {
		for _, published := range all {
			if ours != published && m.changed[ours.path()] && ours.yieldTo(published) {
				m.putChecked(published)
			}
		}
	}
	return err
}

// yieldTo gives up the ids that another clone owns too, and moves that clone
// past those already used. It reports whether there were any.
func (c *clone) yieldTo(other *clone) (overlapped bool) {
	c.IDs, other.IDs = c.joined(c).IDs, other.joined(other).IDs // the sides of the merge share the old ones
	for kind := range c.IDs {
		for i := range other.IDs[kind] {
			taken := &other.IDs[kind][i]
			var kept []idRange
			for _, r := range c.IDs[kind] {
				if r.Last < taken.First || r.First > taken.Last {
					kept = append(kept, r)
					continue
				}
				overlapped, taken.Next = true, max(taken.Next, min(r.Next, taken.Last+1))
				if r.First < taken.First {
					kept = append(kept, idRange{r.First, taken.First - 1, min(r.Next, taken.First)})
				}
				if r.Last > taken.Last {
					kept = append(kept, idRange{taken.Last + 1, r.Last, max(r.Next, taken.Last+1)})
				}
			}
			c.IDs[kind] = kept
		}
	}
	return overlapped
}

// renumber moves each record of ours that meets a different one at its id.
func (m *merger) renumber() error {
	meetings, err := loadEach(m.ourPaths, m.meetingsAt)
	movers := slices.Concat(meetings...)
	if err != nil || len(movers) == 0 {
		return err
	}
	moves, err := m.planMoves(movers)
	for i, path := range m.ourPaths {
		if r := m.ours.records[path]; r != nil {
			rewriteIDs(r, func(kind string, id int64) int64 { return cmp.Or(moves[identity{kind: kind, id: id}], id) })
			stored := m.ours.stored[path]
			m.ourPaths[i], m.ours.records[path] = r.path(), nil
			m.ours.records[r.path()], m.ours.stored[r.path()] = r, stored
		}
	}
	return err
}

// meetingsAt lists our record at a path, and its links, if theirs has others under their ids.
func (m *merger) meetingsAt(path string) (found []identity, _ error) {
	base, ours, theirs, err := m.versions(path)
	if err != nil {
		return nil, err
	}
	if was, is := identitiesOf(base), identitiesOf(theirs); was != nil && is != nil && was[0] != is[0] {
		m.base.records[path] = nil // another clone has moved it, so theirs is no version of it
	}
	for _, mine := range identitiesOf(ours) {
		holder := theirs
		if mine.kind == "link" {
			owner, _ := lookup(m.catalog, index.Key(linkOwners, mine.id), unpackInt[TaskID])
			if holder, err = load[record](m.theirs, Owner{Task: owner}.path()); err != nil {
				return nil, err
			}
		}
		if slices.ContainsFunc(identitiesOf(holder), func(i identity) bool { return i.kind == mine.kind && i.id == mine.id && i.uid != mine.uid }) {
			found = append(found, mine)
		}
	}
	return found, nil
}

// planMoves returns the new id for each kind and old id.
func (m *merger) planMoves(movers []identity) (map[identity]int64, error) {
	published, err := m.publishedIDs()
	if err := cmp.Or(err, m.leaveSharedIdentity()); err != nil {
		return nil, err
	}
	slices.SortFunc(movers, func(a, b identity) int { return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.id, b.id)) })
	moves := map[identity]int64{}
	for _, old := range movers {
		to := published[identity{kind: old.kind, uid: old.uid}] // another clone may have moved it already
		if to == 0 {
			if to, err = nextID[int64](m.Tx, old.kind); err != nil {
				return nil, err
			}
		}
		moves[identity{kind: old.kind, id: old.id}] = to
		m.renumbered = append(m.renumbered, Renumbering{old.kind, old.id, to})
		event := storedEvent{Kind: Renumbered, Payload: fmt.Sprintf("%s:%d->%d", old.kind, old.id, to)}
		if old.kind == "task" {
			event.Task = TaskID(to)
		}
		m.emit(event)
	}
	return moves, nil
}

// publishedIDs returns the id for the kind and uid of each record that theirs has changed.
func (m *merger) publishedIDs() (map[identity]int64, error) {
	records, err := loadEach(m.theirPaths, func(path string) (record, error) { return load[record](m.theirs, path) })
	ids := map[identity]int64{}
	for _, r := range records {
		for _, i := range identitiesOf(r) {
			ids[identity{kind: i.kind, uid: i.uid}] = i.id
		}
	}
	return ids, err
}

// leaveSharedIdentity makes this a new clone if another has written under its
// name, as a copy of a whole machine does.
func (m *merger) leaveSharedIdentity() error {
	own, err := m.ownClone()
	if err == nil && slices.Contains(m.theirPaths, own.path()) {
		m.identity = cloneIdentity{token: newToken(), fresh: true}
	}
	return err
}
