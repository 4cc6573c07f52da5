package record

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

// Apply sets every field but the status.
func (e PlanEdit) Apply(p *Plan) {
	Assign(&p.Title, e.Title)
	Assign(&p.Slug, e.Slug)
	Assign(&p.Description, e.Description)
	Assign(&p.Perspective, e.Perspective)
	AssignTokens(&p.ReviewPerspectives, e.ReviewPerspectives)
	Assign(&p.Review, e.Review)
	Assign(&p.Evidence, e.Evidence)
	Assign(&p.Stamp, e.Stamp)
	AssignTokens(&p.Reads, e.Reads)
	p.Slug = FoldSlug(p.Slug)
	p.Review = Normalize(p.Review)
	p.Evidence = Normalize(p.Evidence)
}
