package state

import (
	"strconv"

	"github.com/stint/stint/workflow/record"
)

func (v *View) FreeSlug(title string) string {
	base := record.SlugOf(title)
	slug := base
	for n := 2; ; n++ {
		if _, taken := v.LookupSlug(slug); !taken {
			return slug
		}
		slug = base + "-" + strconv.Itoa(n)
	}
}

func (v *View) CheckSlugFree(p *record.Plan) error {
	if owner, taken := v.LookupSlug(p.Slug); taken && owner != p.ID {
		return record.Conflict.Errorf("plan %d already has the slug %q", owner, p.Slug).
			WithHint("choose another with --slug")
	}
	return nil
}
