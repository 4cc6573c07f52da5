package workflow

import (
	"iter"
	"math"
	"time"

	"github.com/stint/stint/internal/lib/index"
)

const (
	phasesDir = "phases"

	maxSeq             = math.MaxInt32
	defaultPhaseRounds = 3
	mostPhaseRounds    = 5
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

	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// NeedsReview reports whether the phase must be approved to be done.
func (p *Phase) NeedsReview() bool { return len(p.Acceptance)+len(p.Gates) > 0 }

// Capped reports whether the phase was rejected too often, and waits for a person.
func (p *Phase) Capped() bool { return p.ReviewRound > p.MaxReviewRounds && lastRejected(p.Reviews) }

func lastRejected(reviews []Review) bool {
	return len(reviews) > 0 && reviews[len(reviews)-1].Verdict == Rejected
}

func (p *Phase) path() string { return numberedPath(phasesDir, p.ID) }

func (p *Phase) faults() (f Faults) {
	f.required("title", p.Title)
	f.text("description", p.Description)
	f.text("acceptance", p.Acceptance...)
	oneOf(&f, "status", p.Status)
	f.between("seq", p.Seq, 0, maxSeq)
	f.between("max_review_rounds", p.MaxReviewRounds, 1, mostPhaseRounds)
	f.gates(p.Gates)
	f.reviews(p.Reviews)
	return f
}

// A PhaseRow is a phase in a list.
type PhaseRow struct {
	ID        PhaseID     `json:"id"`
	PlanID    PlanID      `json:"-"`
	Seq       int         `json:"seq"`
	Title     string      `json:"title"`
	Status    PhaseStatus `json:"status"`
	Capped    bool        `json:"capped,omitempty"`
	DependsOn []PhaseID   `json:"depends_on,omitempty"`
}

// Row returns the phase as a list shows it.
func (p *Phase) Row() PhaseRow {
	return PhaseRow{p.ID, p.PlanID, p.Seq, p.Title, p.Status, p.Capped(), p.DependsOn}
}

// keys lists where the catalog holds the row.
func (r PhaseRow) keys() []string {
	keys := []string{index.Key(phaseRows, int64(r.ID)), index.Key(planPhases, int64(r.PlanID), int64(r.Seq), int64(r.ID))}
	for _, dep := range r.DependsOn {
		keys = append(keys, index.Key(phaseWaiters, int64(dep), int64(r.ID)))
	}
	return keys
}

func (r PhaseRow) pack() string {
	var w index.Writer
	w.Int(int64(r.ID))
	w.Int(int64(r.PlanID))
	w.Int(int64(r.Seq))
	w.Text(r.Title)
	w.Text(string(r.Status))
	w.Bool(r.Capped)
	index.WriteInts(&w, r.DependsOn)
	return string(w)
}

func unpackPhase(value string) PhaseRow {
	r := index.Reader(value)
	return PhaseRow{PhaseID(r.Int()), PlanID(r.Int()), int(r.Int()), r.Text(), PhaseStatus(r.Text()), r.Bool(), index.ReadInts[PhaseID](&r)}
}

func (p *Phase) index(c catalog) {
	old, known := c.phase(p.ID)
	p.unindex(c)
	row := p.Row()
	for _, key := range row.keys() {
		c.Set(key, row.pack())
	}
	if len(p.Gates) > 0 {
		c.Set(index.Key(withCommands, 0, int64(p.ID)), p.path())
	}
	if known && old.Seq == p.Seq {
		return
	}
	// The phase's seq is part of its tasks' turn.
	for _, task := range collect(c.tasksOf(p.ID)) {
		if task.phaseSeq != p.Seq {
			c.putRow(&task)
		}
	}
}

func (p *Phase) unindex(c catalog) {
	c.Delete(index.Key(withCommands, 0, int64(p.ID)))
	if old, ok := c.phase(p.ID); ok {
		for _, key := range old.keys() {
			c.Delete(key)
		}
	}
}

func (c catalog) phase(id PhaseID) (PhaseRow, bool) {
	return lookup(c, index.Key(phaseRows, int64(id)), unpackPhase)
}

// Phase returns one phase.
func (v *View) Phase(id PhaseID) (*Phase, error) {
	return loadNumbered[*Phase](v, "phase", phasesDir, id)
}

// PhaseRow returns one phase as a list shows it. It is much cheaper than [View.Phase].
func (v *View) PhaseRow(id PhaseID) (PhaseRow, error) {
	row, ok := v.catalog.phase(id)
	if !ok {
		return row, missing("phase", id)
	}
	return row, nil
}

// Phases yields a plan's phases in order, or those of every plan if id is zero.
func (v *View) Phases(id PlanID) iter.Seq[PhaseRow] {
	if id == 0 {
		return values(v.catalog, index.Key(planPhases), unpackPhase)
	}
	return values(v.catalog, index.Key(planPhases, int64(id)), unpackPhase)
}

func (tx *Tx) savePhase(p *Phase, kind EventKind, payload string) error {
	p.UpdatedAt = tx.now
	tx.emit(storedEvent{Kind: kind, Phase: p.ID, Payload: payload})
	return tx.put(p)
}

func (tx *Tx) movePhase(p *Phase, to PhaseStatus) error {
	from := p.Status
	p.Status = to
	return tx.savePhase(p, PhaseStatusChanged, edge(from, to))
}
