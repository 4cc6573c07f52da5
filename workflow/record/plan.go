package record

import (
	"time"
)

// PlansDir is the directory of the store that holds the plans.
const PlansDir = "plans"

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

	// File is what it was imported from: its path from the root of the repository, if it is inside.
	File string `json:"file,omitempty"`

	// Goal is what a run was asked for, if a run's planner wrote the plan.
	Goal     string    `json:"goal,omitempty"`
	Attempts []Attempt `json:"attempts,omitempty"`
	Lead     *Lead     `json:"lead,omitempty"`

	// Source names the tracker whose backlog the plan holds. Dropped has the keys of the
	// tasks that were deleted or moved out since, which no import brings back.
	Source  string   `json:"source,omitempty"`
	Dropped []string `json:"dropped,omitempty"`

	PullRequests []PullRequest `json:"pull_requests,omitempty"`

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

const (
	// BacklogPhase is the title of the phase that takes a backlog's new tasks.
	BacklogPhase = "Backlog"
	// SkippedRecords is the type of the artifacts that keep, for an export, what an import made no task of.
	SkippedRecords = "skipped-records"
)

// IsBacklog reports whether the plan was imported from a tracker. Such a plan does not end with its last task.
func (p *Plan) IsBacklog() bool { return p.Source != "" }

// StorePath implements [Record].
func (p *Plan) StorePath() string { return NumberedPath(PlansDir, p.ID) }

// Faults implements [Record].
func (p *Plan) Faults() (f Faults) {
	f.Required("title", p.Title)
	f.slug(p.Slug)
	f.Text("description", p.Description)
	f.Text("perspective", p.Perspective)
	f.Text("goal", p.Goal)
	f.Text("file", p.File)
	f.Name("review_perspectives", p.ReviewPerspectives...)
	f.Name("by", p.CreatedBy)
	f.Name("stamp", p.Stamp)
	OneOf(&f, "status", p.Status)
	OneOf(&f, "review", p.Review)
	OneOf(&f, "evidence", p.Evidence)
	if p.Strict() && p.Review == ReviewNone {
		f.Add("evidence", "a strict plan needs its tasks reviewed")
	}
	for _, read := range p.Reads {
		f.inside("reads", read)
	}
	f.Text("reason", p.OutcomeReason)
	f.Reviews(p.Reviews)
	f.pullRequests(p.PullRequests)
	return f
}

// Reviews checks the text of each verdict.
func (f *Faults) Reviews(reviews []Review) {
	for _, r := range reviews {
		f.Text("body", r.Body)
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
func (p *Plan) Row() PlanRow {
	return PlanRow{ID: p.ID, Slug: p.Slug, Title: p.Title, Status: p.Status, Outcome: p.Outcome}
}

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
