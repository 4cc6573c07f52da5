package record

import (
	"cmp"
	"math"
	"time"
)

// Where phases are stored, and the limits on their fields.
const (
	PhasesDir = "phases"

	maxSeq             = math.MaxInt32
	DefaultPhaseRounds = 3
	MostPhaseRounds    = 5
)

// A Phase is an ordered group of tasks that lands as one commit.
type Phase struct {
	ID          PhaseID     `json:"id"`
	UID         string      `json:"uid"`
	PlanID      PlanID      `json:"plan_id"`
	Seq         int         `json:"seq"`
	Title       string      `json:"title"`
	Description string      `json:"description"`
	Status      PhaseStatus `json:"status"`
	// Start and End are its first and last day, which make it a sprint.
	Start Date `json:"start,omitempty"`
	End   Date `json:"end,omitempty"`
	// DependsOn lists the phases that must be done before this one's tasks are ready.
	DependsOn []PhaseID `json:"depends_on"`

	// Acceptance and Gates, if there are any, put a review before done.
	Acceptance []string   `json:"acceptance"`
	Gates      []Gate     `json:"gates,omitempty"`
	Evidence   []Evidence `json:"evidence,omitempty"`
	// ReviewRound counts the rejections.
	ReviewRound     int      `json:"review_round"`
	MaxReviewRounds int      `json:"max_review_rounds"`
	ReviewedBy      string   `json:"reviewed_by"`
	Reviews         []Review `json:"reviews,omitempty"`

	Attempts []Attempt `json:"attempts,omitempty"`

	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// NeedsReview reports whether the phase must be approved to be done.
func (p *Phase) NeedsReview() bool { return len(p.Acceptance)+len(p.Gates) > 0 }

// Capped reports whether the phase was rejected too often, and waits for a person.
func (p *Phase) Capped() bool { return p.ReviewRound > p.MaxReviewRounds && LastRejected(p.Reviews) }

// LastRejected reports whether the latest verdict is a rejection.
func LastRejected(reviews []Review) bool {
	return len(reviews) > 0 && reviews[len(reviews)-1].Verdict == Rejected
}

// StorePath implements [Record].
func (p *Phase) StorePath() string { return NumberedPath(PhasesDir, p.ID) }

// Faults implements [Record].
func (p *Phase) Faults() (f Faults) {
	f.Required("title", p.Title)
	f.Text("description", p.Description)
	f.Text("acceptance", p.Acceptance...)
	OneOf(&f, "status", p.Status)
	f.between("seq", p.Seq, 0, maxSeq)
	f.between("max_review_rounds", p.MaxReviewRounds, 1, MostPhaseRounds)
	f.date("start", p.Start)
	f.date("end", p.End)
	if p.End != "" && p.End < p.Start {
		f.Add("end", "%s is before the start, %s", p.End, p.Start)
	}
	f.gates(p.Gates)
	f.Reviews(p.Reviews)
	return f
}

// A PhaseRow is a phase in a list.
type PhaseRow struct {
	ID        PhaseID     `json:"id"`
	PlanID    PlanID      `json:"-"`
	Seq       int         `json:"seq"`
	Title     string      `json:"title"`
	Status    PhaseStatus `json:"status"`
	Start     Date        `json:"start,omitempty"`
	End       Date        `json:"end,omitempty"`
	Capped    bool        `json:"capped,omitempty"`
	DependsOn []PhaseID   `json:"depends_on,omitempty"`
}

// IsSprint reports whether the phase has a date.
func (r PhaseRow) IsSprint() bool { return r.Day() != "" }

// Day returns the day by which sprints are ordered: the first, or else the last.
func (r PhaseRow) Day() Date { return cmp.Or(r.Start, r.End) }

// Covers reports whether the phase is a sprint that a day is in.
func (r PhaseRow) Covers(day Date) bool {
	return r.IsSprint() && r.Start <= day && (r.End == "" || day <= r.End)
}

// Row returns the phase as a list shows it.
func (p *Phase) Row() PhaseRow {
	return PhaseRow{
		ID:        p.ID,
		PlanID:    p.PlanID,
		Seq:       p.Seq,
		Title:     p.Title,
		Status:    p.Status,
		Start:     p.Start,
		End:       p.End,
		Capped:    p.Capped(),
		DependsOn: p.DependsOn,
	}
}

// A PhaseEdit holds the fields to set on a phase. A nil field stays as it is.
type PhaseEdit struct {
	Title           *string
	Description     *string
	Seq             *int
	Start, End      *Date
	Acceptance      *[]string
	DependsOn       *[]PhaseID
	MaxReviewRounds *int
	Gates           GateEdit
}

// HasDefaultCap reports whether the phase allows as many rounds of review as a new one.
func (p *Phase) HasDefaultCap() bool { return p.MaxReviewRounds == DefaultPhaseRounds }
