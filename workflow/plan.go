package workflow

import (
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/index"
)

const plansDir = "plans"

// A Plan is a body of work that passes one review gate before any of it can be claimed.
type Plan struct {
	ID          PlanID     `json:"id"`
	UID         string     `json:"uid"`
	Slug        string     `json:"slug"`
	Title       string     `json:"title"`
	Description string     `json:"description"`
	Perspective string     `json:"perspective"`
	Status      PlanStatus `json:"status"`
	// Outcome tells a plan that was completed from one that was only archived.
	Outcome       PlanOutcome `json:"outcome,omitempty"`
	OutcomeReason string      `json:"outcome_reason,omitempty"`
	// Closure is set once the plan has been closed.
	Closure *Closure `json:"closure,omitempty"`

	// ReviewPerspectives must each approve the plan.
	ReviewPerspectives []string `json:"review_perspectives"`
	// ReviewRound counts the submissions.
	ReviewRound int        `json:"review_round"`
	Reviews     []Review   `json:"reviews,omitempty"`
	ApprovedAt  *time.Time `json:"approved_at"`

	Review   ReviewPolicy   `json:"review"`
	Evidence EvidencePolicy `json:"evidence"`

	// Stamp is the commit that the plan was written against, and Reads the paths that it relied on.
	Stamp string   `json:"stamp,omitempty"`
	Reads []string `json:"reads,omitempty"`

	CreatedBy string    `json:"created_by"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// PlanOutcome says how an archived plan ended.
type PlanOutcome string

// The outcomes.
const (
	Completed    PlanOutcome = "completed"
	OnlyArchived PlanOutcome = "archived"
)

// A Review is one verdict on a plan, a phase or a task.
type Review struct {
	Round       int     `json:"round"`
	Perspective string  `json:"perspective,omitempty"`
	Verdict     Verdict `json:"verdict"`
	By          string  `json:"by"`
	Body        string  `json:"body,omitempty"`
	// Note holds the body of a verdict on a task.
	Note NoteID `json:"note_id,omitempty"`
	// Commit is the change that a verdict on a task is about, if the task had one.
	Commit string `json:"commit,omitempty"`
	// Waiver is why a person approved that change without its gates.
	Waiver string    `json:"waiver,omitempty"`
	At     time.Time `json:"at"`
}

// Strict reports whether the plan's tasks must be complete at their hand-off, and the plan be closed by hand.
func (p *Plan) Strict() bool { return p.Evidence == EvidenceStrict }

func (p *Plan) path() string { return numberedPath(plansDir, p.ID) }

func (p *Plan) faults() (f Faults) {
	f.required("title", p.Title)
	f.slug(p.Slug)
	f.text("description", p.Description)
	f.text("perspective", p.Perspective)
	f.name("review_perspectives", p.ReviewPerspectives...)
	f.name("by", p.CreatedBy)
	f.name("stamp", p.Stamp)
	oneOf(&f, "status", p.Status)
	oneOf(&f, "review", p.Review)
	oneOf(&f, "evidence", p.Evidence)
	if p.Strict() && p.Review == ReviewNone {
		f.Add("evidence", "a strict plan needs its tasks reviewed")
	}
	for _, read := range p.Reads {
		f.inside("reads", read)
	}
	f.text("reason", p.OutcomeReason)
	f.reviews(p.Reviews)
	return f
}

func (f *Faults) reviews(reviews []Review) {
	for _, r := range reviews {
		f.text("body", r.Body)
	}
}

// A PlanRow is a plan in a list.
type PlanRow struct {
	ID      PlanID      `json:"id"`
	Slug    string      `json:"slug"`
	Title   string      `json:"title"`
	Status  PlanStatus  `json:"status"`
	Outcome PlanOutcome `json:"outcome,omitempty"`
}

// Row returns the plan as a list shows it.
func (p *Plan) Row() PlanRow { return PlanRow{p.ID, p.Slug, p.Title, p.Status, p.Outcome} }

func (p *Plan) index(c catalog) {
	p.unindex(c)
	var w index.Writer
	w.Int(int64(p.ID))
	w.Text(p.Slug)
	w.Text(p.Title)
	w.Text(string(p.Status))
	w.Text(string(p.Outcome))
	c.Set(index.Key(planRows, int64(p.ID)), string(w))
	c.Set(slugKey(p.Slug), packInt(p.ID))
}

func (p *Plan) unindex(c catalog) {
	if old, ok := c.plan(p.ID); ok {
		c.Delete(index.Key(planRows, int64(p.ID)))
		if owner, _ := c.planWithSlug(old.Slug); owner == p.ID {
			c.Delete(slugKey(old.Slug))
		}
	}
}

func unpackPlan(value string) PlanRow {
	r := index.Reader(value)
	return PlanRow{PlanID(r.Int()), r.Text(), r.Text(), PlanStatus(r.Text()), PlanOutcome(r.Text())}
}

func slugKey(slug string) string { return index.Key(planSlugs) + slug }

func (c catalog) plan(id PlanID) (PlanRow, bool) {
	return lookup(c, index.Key(planRows, int64(id)), unpackPlan)
}

func (c catalog) planWithSlug(slug string) (PlanID, bool) {
	return lookup(c, slugKey(slug), unpackInt[PlanID])
}

// Plan returns one plan.
func (v *View) Plan(id PlanID) (*Plan, error) { return loadNumbered[*Plan](v, "plan", plansDir, id) }

// PlanRow returns one plan as a list shows it. It is much cheaper than [View.Plan].
func (v *View) PlanRow(id PlanID) (PlanRow, error) {
	row, ok := v.catalog.plan(id)
	if !ok {
		return row, missing("plan", id)
	}
	return row, nil
}

// FindPlan returns the id of the plan that an id or a slug names.
func (v *View) FindPlan(ref string) (PlanID, error) {
	ref = strings.TrimSpace(ref)
	if n, err := strconv.ParseInt(ref, 10, 64); err == nil {
		row, err := v.PlanRow(PlanID(n))
		return row.ID, err
	}
	if id, ok := v.catalog.planWithSlug(foldSlug(ref)); ok {
		return id, nil
	}
	return 0, NotFound.Errorf("no plan has the slug %q", ref).WithHint("stint plan list")
}

// Plans yields every plan, oldest first.
func (v *View) Plans() iter.Seq[PlanRow] { return values(v.catalog, index.Key(planRows), unpackPlan) }

// plansIn yields one plan, or every plan if id is zero.
func (v *View) plansIn(id PlanID) iter.Seq[PlanRow] {
	if id == 0 {
		return v.Plans()
	}
	return values(v.catalog, index.Key(planRows, int64(id)), unpackPlan)
}

func (tx *Tx) savePlan(p *Plan, kind EventKind, payload string) error {
	p.UpdatedAt = tx.now
	tx.emit(storedEvent{Kind: kind, Plan: p.ID, Payload: payload})
	return tx.put(p)
}

func (tx *Tx) movePlan(p *Plan, to PlanStatus) error {
	from := p.Status
	if p.Status = to; to != PlanArchived {
		p.Outcome, p.OutcomeReason, p.Closure = "", "", nil
	}
	return tx.savePlan(p, PlanStatusChanged, edge(from, to))
}

// edge is the payload of a change of status.
func edge[S ~string](from, to S) string { return string(from) + "->" + string(to) }
