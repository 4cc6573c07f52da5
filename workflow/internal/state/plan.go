package state

import (
	"iter"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

func (c Catalog) indexPlan(p *record.Plan) {
	c.unindexPlan(p)
	c.Set(index.Key(planRows, int64(p.ID)), index.Pack(new(p.Row()), planColumns))
	c.Set(slugKey(p.Slug), packInt(p.ID))
}

func (c Catalog) unindexPlan(p *record.Plan) {
	if old, ok := c.plan(p.ID); ok {
		c.Delete(index.Key(planRows, int64(p.ID)))
		if owner, _ := c.planWithSlug(old.Slug); owner == p.ID {
			c.Delete(slugKey(old.Slug))
		}
	}
}

func (c Catalog) plan(id record.PlanID) (record.PlanRow, bool) {
	return lookup(c, index.Key(planRows, int64(id)), unpackPlan)
}

func (c Catalog) planWithSlug(slug string) (record.PlanID, bool) {
	return lookup(c, slugKey(slug), unpackInt[record.PlanID])
}

// Plan returns one plan.
func (v *View) Plan(id record.PlanID) (*record.Plan, error) {
	return loadNumbered[*record.Plan](v, "plan", record.PlansDir, id)
}

// PlanRow returns one plan as a list shows it. It is much cheaper than [View.Plan].
func (v *View) PlanRow(id record.PlanID) (record.PlanRow, error) {
	row, ok := v.LookupPlan(id)
	if !ok {
		return row, missing("plan", id)
	}
	return row, nil
}

// FindPlan returns the id of the plan that an id or a slug names.
func (v *View) FindPlan(ref string) (record.PlanID, error) {
	ref = strings.TrimSpace(ref)
	if n, err := strconv.ParseInt(ref, 10, 64); err == nil {
		row, err := v.PlanRow(record.PlanID(n))
		return row.ID, err
	}
	if id, ok := v.LookupSlug(record.FoldSlug(ref)); ok {
		return id, nil
	}
	return 0, record.NotFound.Errorf("no plan has the slug %q", ref).WithRemedy(remedy.ListPlans())
}

// Plans yields every plan, oldest first.
func (v *View) Plans() iter.Seq[record.PlanRow] {
	return values(v.catalog, index.Key(planRows), unpackPlan)
}

// PlansIn yields one plan, or every plan if id is zero.
func (v *View) PlansIn(id record.PlanID) iter.Seq[record.PlanRow] {
	if id == 0 {
		return v.Plans()
	}
	return values(v.catalog, index.Key(planRows, int64(id)), unpackPlan)
}

// SavePlan stores a change to a plan and logs it.
func (tx *Writer) SavePlan(p *record.Plan, kind event.Kind, payload event.Payload) error {
	p.UpdatedAt = tx.now
	tx.Emit(event.New(kind, record.Owner{Plan: p.ID}, payload))
	return tx.Put(p)
}

// MovePlan changes a plan's status, if its lifecycle allows that, and saves it.
func (tx *Writer) MovePlan(p *record.Plan, to record.PlanStatus) error {
	from := p.Status
	if err := p.MoveTo(to); err != nil {
		return err
	}
	if to != record.PlanArchived {
		p.Outcome = ""
		p.OutcomeReason = ""
		p.Closure = nil
	}
	return tx.SavePlan(p, event.PlanStatusChanged, event.Moved(from, to))
}

func planColumns(row *index.Row, r *record.PlanRow) {
	index.Int(row, &r.ID)
	index.Text(row, &r.Slug)
	index.Text(row, &r.Title)
	index.Text(row, &r.Status)
	index.Text(row, &r.Outcome)
}

func unpackPlan(value string) record.PlanRow { return index.Unpack(value, planColumns) }

func slugKey(slug string) string { return index.Key(planSlugs) + slug }

// AddPlan gives a new plan an id and stores it, unless its slug is taken.
func (tx *Writer) AddPlan(p *record.Plan) (err error) {
	p.ID, err = NextID[record.PlanID](tx, "plan")
	if err != nil {
		return err
	}
	if err := tx.CheckSlugFree(p); err != nil {
		return err
	}
	return tx.SavePlan(p, event.PlanCreated, event.Name(p.Slug))
}

// FreeSlug makes a slug that no plan has from a title, such as "login" or "login-2".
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

// CheckSlugFree refuses a plan whose slug another plan has.
func (v *View) CheckSlugFree(p *record.Plan) error {
	if owner, taken := v.LookupSlug(p.Slug); taken && owner != p.ID {
		return record.Conflict.Errorf("plan %d already has the slug %q", owner, p.Slug).
			WithHint("choose another with --slug")
	}
	return nil
}
