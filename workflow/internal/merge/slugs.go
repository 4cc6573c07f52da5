package merge

import (
	"maps"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// separateSlugs gives a new slug to each plan of ours that has a published plan's.
func (m *merger) separateSlugs() error {
	bySlug := map[string][]record.PlanID{}
	for row := range m.Plans() {
		bySlug[row.Slug] = append(bySlug[row.Slug], row.ID)
	}
	for _, slug := range slices.Sorted(maps.Keys(bySlug)) {
		if owner, _ := m.LookupSlug(slug); len(bySlug[slug]) > 1 || owner == 0 {
			if err := m.separateSlug(slug, bySlug[slug]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *merger) separateSlug(slug string, ids []record.PlanID) error {
	plans, err := lists.MapErr(ids, m.Plan)
	if err != nil {
		return err
	}
	keeper := plans[max(0, slices.IndexFunc(plans, func(p *record.Plan) bool {
		published, _ := state.Load[*record.Plan](m.theirs, p.StorePath()) // the check of the incoming history has read it
		return published != nil && published.Slug == slug
	}))]
	state.CatalogOf(m.View).Add(keeper)
	for _, p := range lists.Without(plans, keeper) {
		p.Slug = m.FreeSlug(slug)
		m.clash(p.StorePath(), clashf(record.SlugClash, "plan %d has the slug %s, so this one is now %s", keeper.ID,
			slug, p.Slug))
		if err := m.SavePlan(p, event.PlanUpdated, event.Edited("slug")); err != nil {
			return err
		}
	}
	return nil
}
