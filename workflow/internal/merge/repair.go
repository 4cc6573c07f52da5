package merge

import (
	"maps"
	"slices"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// The steps in this file repair references between records. Each side was valid
// alone, but the two together may not be: one deletes a phase, the other adds a task to it.

// suspects lists the records whose references a merge may have broken. Theirs
// are among them only if ours deleted something.
func (m *merger) suspects() []string {
	paths := slices.Collect(maps.Keys(m.Changed))
	if slices.ContainsFunc(paths, func(path string) bool { return state.Records(m.View)[path] == nil }) {
		paths = append(paths, m.theirPaths...)
	}
	return lists.SortedSet(paths)
}

// eachSuspect visits those of the suspects that exist.
func (m *merger) eachSuspect(visit func(record.Record) error) error {
	for _, path := range m.suspects() {
		r, err := state.Load[record.Record](m.View, path)
		if r != nil {
			err = visit(r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// restoreParents brings back what one side deleted while the other built on it.
func (m *merger) restoreParents() error { return m.eachSuspect(m.restoreParent) }

func (m *merger) restoreParent(child record.Record) error {
	if m.Has(record.ParentOf(child)) {
		return nil
	}
	path := record.ParentOf(child).StorePath()
	_, ours, theirs, err := m.versions(path)
	switch {
	case err != nil || ours == nil && theirs == nil:
		return err
	case theirs != nil:
		m.copyFrom(m.theirs, theirs)
	case m.adopting:
		m.keep(withoutText(ours, m.Now()), nil)
	default:
		m.copyFrom(m.ours, ours)
	}
	m.clash(path, clashf(record.DeletedClash, "one clone deleted it while another changed or added %s in it, so it stays",
		record.NameAt(child.StorePath())))
	return m.restoreParent(state.Records(m.View)[path])
}

// withoutText returns as little of a parent as will hold its children.
func withoutText(r record.Record, now time.Time) record.Record {
	const title = "Deleted before the history was reset"
	switch r := r.(type) {
	case *record.Task:
		return &record.Task{
			ID: r.ID, UID: r.UID, PlanID: r.PlanID, PhaseID: r.PhaseID, Seq: r.Seq, Title: title, Role: r.Role,
			Status: record.Abandoned, CreatedAt: r.CreatedAt, ClosedAt: &now,
		}
	case *record.Phase:
		return &record.Phase{
			ID: r.ID, UID: r.UID, PlanID: r.PlanID, Seq: r.Seq, Title: title, Status: r.Status,
			MaxReviewRounds: r.MaxReviewRounds, CreatedAt: r.CreatedAt,
		}
	}
	p := r.(*record.Plan)
	return &record.Plan{
		ID: p.ID, UID: p.UID, Slug: "plan-" + p.UID, Title: title, Status: record.PlanDraft, Review: p.Review,
		Evidence: p.Evidence, CreatedAt: p.CreatedAt,
	}
}

// repairEdges drops the dependencies on what is gone, and puts the rest in order.
func (m *merger) repairEdges() error {
	return m.eachSuspect(func(r record.Record) error {
		switch r := r.(type) {
		case *record.Task:
			before := *r
			r.DependsOn = existing(m, r, r.DependsOn, func(id record.TaskID) record.Owner { return record.Owner{Task: id} })
			r.PhaseDeps = slices.DeleteFunc(lists.SortedSet(r.PhaseDeps), func(id record.TaskID) bool {
				return !lists.HasSorted(r.DependsOn, id)
			})
			if !m.Has(record.Owner{Phase: r.Follows}) {
				r.Follows = 0
			}
			if !slices.Equal(before.DependsOn, r.DependsOn) || !slices.Equal(before.PhaseDeps, r.PhaseDeps) ||
				before.Follows != r.Follows {
				m.PutChecked(r)
			}
		case *record.Phase:
			deps := existing(m, r, r.DependsOn, func(id record.PhaseID) record.Owner { return record.Owner{Phase: id} })
			if !slices.Equal(deps, r.DependsOn) {
				r.DependsOn = deps
				m.PutChecked(r)
			}
		}
		return nil
	})
}

func existing[ID ~int64](m *merger, r record.Record, deps []ID, owner func(ID) record.Owner) []ID {
	return slices.DeleteFunc(lists.SortedSet(deps), func(id ID) bool {
		gone := !m.Has(owner(id))
		if gone {
			m.clash(r.StorePath(), clashf(record.DeletedClash, "it depended on %s, which another clone deleted",
				record.NameAt(owner(id).StorePath())))
		}
		return gone
	})
}

// followPhases gives a task that follows a phase the edges to what the other side added there.
func (m *merger) followPhases() error {
	for _, side := range m.sides() {
		for _, path := range side.paths {
			row, _ := m.LookupTask(record.OwnerAt(path).Task)
			followers, err := m.FollowersOf(row.PhaseID)
			if err != nil {
				return err
			}
			for _, follower := range followers {
				if err := m.follow(follower, row, side.View); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (m *merger) follow(follower *record.Task, row record.TaskRow, side *state.View) error {
	known, err := state.Load[*record.Task](side, follower.StorePath())
	if err != nil {
		return err
	}
	old, err := state.Load[*record.Task](m.base, record.Owner{Task: row.ID}.StorePath())
	if err != nil || known != nil || old != nil && old.PhaseID == row.PhaseID {
		return err
	}
	if follower.Status.Finished() || follower.ID == row.ID || lists.HasSorted(follower.DependsOn, row.ID) {
		return nil
	}
	follower.PhaseDeps = lists.SortedSet(append(follower.PhaseDeps, row.ID))
	return m.AddEdge(follower, row.ID)
}
