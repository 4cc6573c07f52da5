package merge

import (
	"cmp"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// joined returns what two versions of a clone's record own and have used.
func joined(c *record.Clone, other *record.Clone) *record.Clone {
	both := &record.Clone{Token: c.Token, IDs: map[string][]record.IDRange{}}
	for _, side := range []*record.Clone{c, other} {
		for kind, ranges := range side.IDs {
			for _, r := range ranges {
				if known := both.RangeFrom(kind, r.First); known != nil {
					known.Last = max(known.Last, r.Last)
					known.Next = max(known.Next, r.Next)
				} else {
					both.IDs[kind] = append(both.IDs[kind], r)
				}
			}
		}
	}
	return both
}

// settleBlocks leaves each block of ids with one owner. For example, two clones
// that each ran stint init both own the block that starts at 1.
func (m *merger) settleBlocks() error {
	all, err := m.AllClones()
	for _, ours := range all {
		for _, published := range all {
			if ours != published && m.Changed[ours.StorePath()] && yieldTo(ours, published) {
				m.PutChecked(published)
			}
		}
	}
	return err
}

// yieldTo gives up the ids that another clone owns too, and moves that clone
// past those already used. It reports whether there were any.
func yieldTo(c *record.Clone, other *record.Clone) (overlapped bool) {
	c.IDs, other.IDs = joined(c, c).IDs, joined(other, other).IDs // the sides of the merge share the old ones
	for kind := range c.IDs {
		for i := range other.IDs[kind] {
			taken := &other.IDs[kind][i]
			var kept []record.IDRange
			for _, r := range c.IDs[kind] {
				if r.Last < taken.First || r.First > taken.Last {
					kept = append(kept, r)
					continue
				}
				overlapped = true
				taken.Next = max(taken.Next, min(r.Next, taken.Last+1))
				if r.First < taken.First {
					kept = append(kept, record.IDRange{First: r.First, Last: taken.First - 1, Next: min(r.Next, taken.First)})
				}
				if r.Last > taken.Last {
					kept = append(kept, record.IDRange{First: taken.Last + 1, Last: r.Last, Next: max(r.Next, taken.Last+1)})
				}
			}
			c.IDs[kind] = kept
		}
	}
	return overlapped
}

// renumber gives a new id to each record of ours whose id a different published record has.
func (m *merger) renumber() error {
	collisions, err := lists.MapErr(m.ourPaths, m.collisionsAt)
	if err != nil {
		return err
	}
	twins, err := m.twinIssues(slices.Concat(collisions...))
	colliding := slices.Concat(append(collisions, twins)...)
	if err != nil || len(colliding) == 0 {
		return err
	}
	moves, err := m.planMoves(colliding)
	for i, path := range m.ourPaths {
		if r := state.Records(m.ours)[path]; r != nil {
			record.RewriteIDs(r, func(kind string, id int64) int64 {
				return cmp.Or(moves[record.Identity{Kind: kind, ID: id}], id)
			})
			stored := state.Stored(m.ours)[path]
			m.ourPaths[i] = r.StorePath()
			state.Records(m.ours)[path] = nil
			state.Records(m.ours)[r.StorePath()] = r
			state.Stored(m.ours)[r.StorePath()] = stored
		}
	}
	return err
}

// collisionsAt lists our record at a path, and its links, if theirs has others under their ids.
func (m *merger) collisionsAt(path string) (found []record.Identity, _ error) {
	base, ours, theirs, err := m.versions(path)
	if err != nil {
		return nil, err
	}
	if was, is := record.IdentitiesOf(base), record.IdentitiesOf(theirs); was != nil && is != nil && was[0] != is[0] {
		state.Records(m.base)[path] = nil // another clone has moved it, so theirs is no version of it
	}
	for _, mine := range record.IdentitiesOf(ours) {
		holder := theirs
		if mine.Kind == "link" {
			owner, _ := m.LookupLink(record.LinkID(mine.ID))
			holder, err = state.Load[record.Record](m.theirs, record.Owner{Task: owner}.StorePath())
			if err != nil {
				return nil, err
			}
		}
		if slices.ContainsFunc(record.IdentitiesOf(holder), func(i record.Identity) bool {
			return i.Kind == mine.Kind && i.ID == mine.ID && i.UID != mine.UID
		}) {
			found = append(found, mine)
		}
	}
	return found, nil
}

// planMoves returns the new id for each kind and old id.
func (m *merger) planMoves(colliding []record.Identity) (map[record.Identity]int64, error) {
	published, err := m.publishedIDs()
	if err != nil {
		return nil, err
	}
	if err := m.leaveSharedIdentity(); err != nil {
		return nil, err
	}
	slices.SortFunc(colliding, func(a, b record.Identity) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.ID, b.ID))
	})
	moves := map[record.Identity]int64{}
	for _, old := range colliding {
		to := published[record.Identity{Kind: old.Kind, UID: old.UID}] // another clone may have moved it already
		if to == 0 {
			to, err = state.NextID[int64](m.Writer, old.Kind)
			if err != nil {
				return nil, err
			}
		}
		moves[record.Identity{Kind: old.Kind, ID: old.ID}] = to
		renumbering := record.Renumbering{Kind: old.Kind, From: old.ID, To: to}
		m.renumbered = append(m.renumbered, renumbering)
		var about record.Owner
		if old.Kind == "task" {
			about.Task = record.TaskID(to)
		}
		m.Emit(event.New(event.Renumbered, about, event.Renumbering(renumbering)))
	}
	return moves, nil
}

// publishedIDs returns the id for the kind and uid of each record that theirs has changed.
func (m *merger) publishedIDs() (map[record.Identity]int64, error) {
	records, err := lists.MapErr(m.theirPaths, func(path string) (record.Record, error) {
		return state.Load[record.Record](m.theirs, path)
	})
	ids := map[record.Identity]int64{}
	for _, r := range records {
		for _, i := range record.IdentitiesOf(r) {
			ids[record.Identity{Kind: i.Kind, UID: i.UID}] = i.ID
		}
	}
	return ids, err
}

// leaveSharedIdentity makes this a new clone if another has written under its
// name, as a copy of a whole machine does.
func (m *merger) leaveSharedIdentity() error {
	own, err := m.OwnClone()
	if err == nil && slices.Contains(m.theirPaths, own.StorePath()) {
		m.Identity = state.CloneIdentity{Token: record.NewToken(), Fresh: true}
	}
	return err
}
