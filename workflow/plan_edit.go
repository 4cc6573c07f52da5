package workflow

import (
	"cmp"
	"slices"

	"github.com/stint/stint/internal/lib/index"
)

// A PlanEdit holds the fields to set on a plan. A nil field stays as it is.
type PlanEdit struct {
	Title              *string
	Slug               *string
	Description        *string
	Perspective        *string
	ReviewPerspectives *[]string
	Review             *ReviewPolicy
	Evidence           *EvidencePolicy
	Stamp              *string
	Reads              *[]string
	Status             *PlanStatus
}

// apply sets every field but the status.
func (e PlanEdit) apply(p *Plan) {
	assign(&p.Title, e.Title)
	assign(&p.Slug, e.Slug)
	assign(&p.Description, e.Description)
	assign(&p.Perspective, e.Perspective)
	assignTokens(&p.ReviewPerspectives, e.ReviewPerspectives)
	assign(&p.Review, e.Review)
	assign(&p.Evidence, e.Evidence)
	assign(&p.Stamp, e.Stamp)
	assignTokens(&p.Reads, e.Reads)
	p.Slug, p.Review, p.Evidence = foldSlug(p.Slug), Normalize(p.Review), Normalize(p.Evidence)
}

// draftPlan builds a plan that has no id yet.
func (tx *Tx) draftPlan(edit PlanEdit, by string) *Plan {
	p := &Plan{
		UID: newToken(), Status: PlanDraft, ReviewPerspectives: []string{}, Review: ReviewRequired, Evidence: EvidenceStandard,
		CreatedBy: cmp.Or(by, tx.actor), CreatedAt: tx.now,
	}
	if edit.apply(p); p.Slug == "" {
		p.Slug = tx.freeSlug(p.Title)
	}
	return p
}

func (tx *Tx) addPlan(p *Plan) (err error) {
	if p.ID, err = nextID[PlanID](tx, "plan"); err != nil {
		return err
	}
	if err := tx.checkSlugFree(p); err != nil {
		return err
	}
	return tx.savePlan(p, PlanCreated, p.Slug)
}

// CreatePlan adds a draft plan, written by the actor unless by names another.
func (tx *Tx) CreatePlan(edit PlanEdit, by string) (*Plan, error) {
	p := tx.draftPlan(edit, by)
	if err := tx.addPlan(p); err != nil {
		return nil, err
	}
	err := tx.setPlanStatus(p, edit.Status)
	tx.describe("create plan %s: %s", p.Slug, p.Title)
	return p, err
}

// UpdatePlan changes a plan. It cannot take a plan round its review.
func (tx *Tx) UpdatePlan(id PlanID, edit PlanEdit) (*Plan, error) {
	p, err := tx.Plan(id)
	if err != nil {
		return nil, err
	}
	before := *p
	if edit.apply(p); !sameJSON(&before, p) {
		if err := cmp.Or(checkPolicyChange(&before, p), tx.checkSlugFree(p)); err != nil {
			return nil, err
		}
		if err := tx.savePlan(p, PlanUpdated, changedFields(&before, p)); err != nil {
			return nil, err
		}
	}
	err = tx.setPlanStatus(p, edit.Status)
	if p.Status == PlanApproved && before.Status != PlanApproved && len(before.ReviewPerspectives) > 0 {
		return nil, errNeedsReview(&before) // the same edit dropped its perspectives
	}
	tx.describe("update plan %s: %s", p.Slug, p.Title)
	return p, err
}

// checkPolicyChange keeps the terms of a review fixed once the review has begun.
func checkPolicyChange(before, p *Plan) error {
	if p.Status.Ended() && p.Strict() && !before.Strict() {
		return Invalid.Errorf("plan %s is %s, and cannot be made strict after the fact", p.Slug, p.Status)
	}
	loosened := p.Review == ReviewNone && before.Review != ReviewNone || before.Strict() && !p.Strict()
	if p.Status == PlanDraft || !loosened && slices.Equal(before.ReviewPerspectives, p.ReviewPerspectives) {
		return nil
	}
	return Invalid.Errorf("plan %s is %s; its review perspectives can change, and its review or evidence be relaxed, only while it is a draft", p.Slug, p.Status)
}

func (tx *Tx) setPlanStatus(p *Plan, status *PlanStatus) error {
	if status == nil || *status == p.Status {
		return nil
	}
	var f Faults
	oneOf(&f, "status", *status)
	switch to := *status; {
	case f != nil:
		return f.Err()
	case p.Status.Ended():
		return Invalid.Errorf("plan %s is %s, which is final", p.Slug, p.Status).WithHint("stint plan create --title TITLE")
	case to == PlanArchived:
		return tx.archivePlan(p, "")
	case to == PlanAbandoned:
		return tx.movePlan(p, to)
	case to == PlanApproved && len(p.ReviewPerspectives) > 0:
		return errNeedsReview(p)
	case to == PlanApproved || to == PlanInReview:
		return tx.submitPlan(p)
	case to == PlanRejected:
		return Invalid.Errorf("only a reviewer's verdict rejects a plan").WithHint("stint plan reject --help")
	}
	return Invalid.Errorf("plan %s is %s; a plan returns to draft only by amending it after a rejection", p.Slug, p.Status).WithHint("%s", p.Row().step())
}

func errNeedsReview(p *Plan) error {
	return Invalid.Errorf("plan %s is approved only when each of its perspectives (%s) has approved it", p.Slug, List(p.ReviewPerspectives)).
		WithHint("%s", p.Row().step())
}

// ArchivePlan ends a plan that was not completed, and records why.
func (tx *Tx) ArchivePlan(id PlanID, reason string) (*Plan, error) {
	p, err := tx.Plan(id)
	if err := cmp.Or(err, requireText("reason", reason)); err != nil {
		return nil, err
	}
	if p.Status.Ended() {
		return nil, Invalid.Errorf("plan %s is already %s", p.Slug, p.Status)
	}
	tx.describe("archive plan %s: %s", p.Slug, p.Title)
	return p, tx.archivePlan(p, reason)
}

func (tx *Tx) archivePlan(p *Plan, reason string) error {
	if p.Strict() && reason == "" {
		return Invalid.Errorf("plan %s is strict, so it ends by being closed, or by being archived with a reason (plan archive --reason)", p.Slug).
			WithHint("stint plan close %s", p.Slug)
	}
	p.Outcome, p.OutcomeReason = OnlyArchived, reason
	return tx.movePlan(p, PlanArchived)
}

// resumePlan lets a plan take new or reopened work. A finished plan returns to
// approved, or the work could never be claimed.
func (tx *Tx) resumePlan(id PlanID) error {
	if row, _ := tx.catalog.plan(id); !row.Status.Ended() {
		return nil
	}
	p, err := tx.Plan(id)
	if err != nil {
		return err
	}
	if err := p.checkTakesWork(); err != nil {
		return err
	}
	return tx.movePlan(p, PlanApproved)
}

func (p *Plan) checkTakesWork() error {
	if p.Status == PlanAbandoned || p.Status == PlanArchived && p.ApprovedAt == nil {
		return Invalid.Errorf("plan %s was %s, and takes no more work", p.Slug, p.Status).WithHint("stint plan create --title TITLE")
	}
	return nil
}

// DeletePlan removes a plan and all that it holds. A plan with phases needs force.
func (tx *Tx) DeletePlan(id PlanID, force bool) (*Plan, error) {
	p, err := tx.Plan(id)
	if err != nil {
		return nil, err
	}
	phases := collect(tx.Phases(id))
	if len(phases) > 0 && !force {
		return nil, Invalid.Errorf("plan %s holds %d phases and %d tasks", p.Slug, len(phases), tx.PlanCounts(id, "").Total()).
			WithHint("stint plan delete %s --force", p.Slug)
	}
	if err := tx.removePhases(phases); err != nil {
		return nil, err
	}
	notes, err := loadEach(slices.AppendSeq(tx.noteIDs(0), ids[NoteID](tx.catalog, index.Key(planRuns, int64(id)))), tx.Note)
	for _, n := range notes {
		if n.PlanID == id {
			tx.remove(n)
		}
	}
	tx.remove(p)
	tx.emit(storedEvent{Kind: PlanDeleted, Plan: id, Payload: p.Slug})
	tx.describe("delete plan %s: %s", p.Slug, p.Title)
	return p, cmp.Or(err, tx.removeArtifacts(Owner{Plan: id}))
}
