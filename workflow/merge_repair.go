package workflow

import (
	"cmp"
	"maps"
	"slices"
)

// The steps here mend what spans records: each side was sound, and their sum may not be.

// suspects lists the records whose references a merge may have broken. Theirs
// are among them only if ours deleted something.
func (m *merger) suspects() []string {
	paths := slices.Collect(maps.Keys(m.changed))
	if slices.ContainsFunc(paths, func(path string) bool { return m.records[path] == nil }) {
		paths = append(paths, m.theirPaths...)
	}
	return sortedSet(paths)
}

// eachSuspect visits those of the suspects that exist.
func (m *merger) eachSuspect(visit func(record) error) error {
	for _, path := range m.suspects() {
		r, err := load[record](m.View, path)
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

func (m *merger) restoreParent(child record) error {
	if m.has(parentOf(child)) {
		return nil
	}
	path := parentOf(child).path()
	_, ours, theirs, err := m.versions(path)
	switch {
	case err != nil || ours == nil && theirs == nil:
		return err
	case theirs != nil:
		m.copyFrom(m.theirs, theirs)
	case m.adopting:
		m.keep(withoutText(ours), nil)
	default:
		m.copyFrom(m.ours, ours)
	}
	m.clash(path, clashf(DeletedClash, "one clone deleted it while another changed or added %s in it, so it stays", nameAt(child.path())))
	return m.restoreParent(m.records[path])
}

// withoutText returns as little of a parent as will hold its children.
func withoutText(r record) record {
	const title = "Deleted before the history was reset"
	switch r := r.(type) {
	case *Task:
		return &Task{ID: r.ID, UID: r.UID, PlanID: r.PlanID, PhaseID: r.PhaseID, Seq: r.Seq, Title: title, Role: r.Role, Status: Abandoned, CreatedAt: r.CreatedAt}
	case *Phase:
		return &Phase{ID: r.ID, UID: r.UID, PlanID: r.PlanID, Seq: r.Seq, Title: title, Status: r.Status, MaxReviewRounds: r.MaxReviewRounds, CreatedAt: r.CreatedAt}
	}
	p := r.(*Plan)
	return &Plan{ID: p.ID, UID: p.UID, Slug: "plan-" + p.UID, Title: title, Status: PlanDraft, Review: p.Review, Evidence: p.Evidence, CreatedAt: p.CreatedAt}
}

// repairEdges drops the dependencies on what is gone, and puts the rest in order.
func (m *merger) repairEdges() error {
	return m.eachSuspect(func(r record) error {
		switch r := r.(type) {
		case *Task:
			before := *r
			r.DependsOn = existing(m, r, r.DependsOn, func(id TaskID) Owner { return Owner{Task: id} })
			r.PhaseDeps = slices.DeleteFunc(sortedSet(r.PhaseDeps), func(id TaskID) bool { return !hasSorted(r.DependsOn, id) })
			if !m.has(Owner{Phase: r.Follows}) {
				r.Follows = 0
			}
			if !slices.Equal(before.DependsOn, r.DependsOn) || !slices.Equal(before.PhaseDeps, r.PhaseDeps) || before.Follows != r.Follows {
				m.putChecked(r)
			}
		case *Phase:
			if deps := existing(m, r, r.DependsOn, func(id PhaseID) Owner { return Owner{Phase: id} }); !slices.Equal(deps, r.DependsOn) {
				r.DependsOn = deps
				m.putChecked(r)
			}
		}
		return nil
	})
}

func existing[ID ~int64](m *merger, r record, deps []ID, owner func(ID) Owner) []ID {
	return slices.DeleteFunc(sortedSet(deps), func(id ID) bool {
		gone := !m.has(owner(id))
		if gone {
			m.clash(r.path(), clashf(DeletedClash, "it depended on %s, which another clone deleted", nameAt(owner(id).path())))
		}
		return gone
	})
}

// followPhases gives a task that follows a phase the edges to what the other side added there.
func (m *merger) followPhases() error {
	for _, side := range m.sides() {
		for _, path := range side.paths {
			row, _ := m.catalog.task(ownerAt(path).Task)
			followers, err := m.followersOf(row.PhaseID)
			for _, follower := range followers {
				err = cmp.Or(err, m.follow(follower, row, side.View))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *merger) follow(follower *Task, row TaskRow, side *View) error {
	known, err := load[*Task](side, follower.path())
	old, oldErr := load[*Task](m.base, Owner{Task: row.ID}.path())
	if err := cmp.Or(err, oldErr); err != nil || known != nil || old != nil && old.PhaseID == row.PhaseID {
		return err
	}
	if follower.Status.Finished() || follower.ID == row.ID || hasSorted(follower.DependsOn, row.ID) {
		return nil
	}
	follower.PhaseDeps = sortedSet(append(follower.PhaseDeps, row.ID))
	return m.addEdge(follower, row.ID)
}

// A side is one of the two histories, and the records that it changed.
type side struct {
	*View
	paths []string
}

func (m *merger) sides() [2]side { return [2]side{{m.ours, m.ourPaths}, {m.theirs, m.theirPaths}} }

// separateSlugs gives a new slug to each plan of ours that has a published plan's.
func (m *merger) separateSlugs() error {
	bySlug := map[string][]PlanID{}
	for row := range m.Plans() {
		bySlug[row.Slug] = append(bySlug[row.Slug], row.ID)
	}
	for _, slug := range slices.Sorted(maps.Keys(bySlug)) {
		if owner, _ := m.catalog.planWithSlug(slug); len(bySlug[slug]) > 1 || owner == 0 {
			if err := m.separateSlug(slug, bySlug[slug]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *merger) separateSlug(slug string, ids []PlanID) error {
	plans, err := loadEach(ids, m.Plan)
	if err != nil {
		return err
	}
	keeper := plans[max(0, slices.IndexFunc(plans, func(p *Plan) bool {
		published, _ := load[*Plan](m.theirs, p.path()) // the audit has read it
		return published != nil && published.Slug == slug
	}))]
	keeper.index(m.catalog)
	for _, p := range without(plans, keeper) {
		p.Slug = m.freeSlug(slug)
		m.clash(p.path(), clashf(SlugClash, "plan %d has the slug %s, so this one is now %s", keeper.ID, slug, p.Slug))
		if err := m.savePlan(p, PlanUpdated, "slug"); err != nil {
			return err
		}
	}
	return nil
}
