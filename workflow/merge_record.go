package workflow

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/stint/stint/internal/jsonx"
	"github.com/stint/stint/internal/merge3"
)

// How the fields of a record merge, by their JSON names. Any other list is a
// set, and any other text, a command above all, is one value.
var (
	proseFields = []string{"description", "acceptance", "perspective", "body"}
	// In these the published value stays, and nobody needs to be told.
	quietFields = []string{"uid", "created_at", "updated_at", "seq", "version", "author", "heartbeat_at"}

	// Each unit comes whole from one side.
	taskState  = []string{"status", "claimed_by", "claim_token", "claimed_at", "reviewed_by", "review_round", "capped", "hand_off", "work"}
	taskPlace  = []string{"plan_id", "phase_id"}
	phaseState = []string{"status", "review_round", "reviewed_by"}
	planState  = []string{"status", "outcome", "outcome_reason", "closure", "review_round", "approved_at"}
	issueState = []string{"resolved_at", "resolved_by", "resolved_as", "resolution"}
)

// A recordMerge joins two versions of one record.
type recordMerge struct {
	*merge3.Merge
	now     time.Time
	clashes []Clash
}

func (m *merger) mergeVersions(path string, base, ours, theirs record) error {
	r := recordMerge{Merge: merge3.Fields(m.base.object(base), m.ours.object(ours), m.theirs.object(theirs), proseFields), now: m.now}
	if slices.EqualFunc(r.Base, r.Theirs, sameMember) {
		m.copyFrom(m.ours, ours)
		return nil
	}
	r.Settle(quietFields...)
	merged, err := r.join(base, ours, theirs)
	if err == nil {
		err = merged.faults().Err()
	}
	if err != nil { // each change was sound alone
		m.clash(path, Clash{Kind: FieldClash, Message: "the two changes do not fit together (" + err.Error() + "), so the published version stays", Lost: string(r.Ours.Raw())})
		return nil
	}
	for _, field := range r.Lost {
		r.loseField(field.Name, field.Value)
	}
	for _, clash := range r.clashes {
		m.clash(path, clash)
	}
	m.keep(merged, r.Result.Raw())
	return nil
}

func (r *recordMerge) join(base, ours, theirs record) (record, error) {
	switch ours := ours.(type) {
	case *Task:
		return r.task(orZero[Task](base), ours, theirs.(*Task))
	case *Phase:
		return r.phase(orZero[Phase](base), ours, theirs.(*Phase))
	case *Plan:
		return r.plan(orZero[Plan](base), ours, theirs.(*Plan))
	case *Note:
		return r.note(ours, theirs.(*Note))
	case *Artifact:
		return r.artifact(ours, theirs.(*Artifact))
	case *clone:
		r.Settle("ids")
		return theirs.(*clone).joined(ours), nil
	}
	merged := newRecord(ours.path())
	return merged, json.Unmarshal(r.Result.Raw(), merged)
}

func orZero[R any](r any) *R {
	typed, _ := r.(*R)
	return cmp.Or(typed, new(R))
}

func result[R any](r *recordMerge) (*R, error) {
	merged := new(R)
	return merged, json.Unmarshal(r.Result.Raw(), merged)
}

func (r *recordMerge) loseField(name string, value json.RawMessage) {
	clash := clashf(FieldClash, "both changed %s, and the published version stays", name)
	if clash.Field = name; json.Unmarshal(value, &clash.Lost) != nil {
		clash.Lost = string(value)
	}
	r.clashes = append(r.clashes, clash)
}

// state merges the unit that holds a status. The winner's verdicts come last,
// since the last is the one that stands.
func (r *recordMerge) state(unit []string, oursWins bool) (ours, contested bool) {
	if ours, contested = r.Unit(unit, oursWins); !ours && r.Ours.Get("reviews") != nil {
		r.Set("reviews", merge3.Set(r.Base.Get("reviews"), r.Theirs.Get("reviews"), r.Ours.Get("reviews")))
	}
	return ours, contested
}

func winnerFirst[R any](oursWon bool, ours, theirs R) (winner, loser R) {
	if oursWon {
		return ours, theirs
	}
	return theirs, ours
}

func (r *recordMerge) task(base, ours, theirs *Task) (*Task, error) {
	if _, contested := r.Unit(taskPlace, false); contested {
		r.loseField("phase_id", r.Ours.Get("phase_id"))
	}
	oursWon, contested := r.state(taskState, ourTaskStateWins(base, ours, theirs))
	winner, loser := winnerFirst(oursWon, ours, theirs)
	t, err := result[Task](r)
	sameClaim := winner.ClaimToken == loser.ClaimToken
	sameWork := sameClaim && winner.HandOff == loser.HandOff && winner.ReviewRound == loser.ReviewRound
	if t.HeartbeatAt = winner.HeartbeatAt; sameClaim && millis(loser.HeartbeatAt) > millis(t.HeartbeatAt) {
		t.HeartbeatAt = loser.HeartbeatAt
	}
	t.Evidence = mergeEvidence(base.Evidence, winner.Evidence, loser.Evidence, sameWork)
	t.UpdatedAt = later(ours.UpdatedAt, theirs.UpdatedAt)
	if loser.ClaimedBy != "" && !sameClaim {
		t.Fenced = append(t.Fenced, loser.ClaimedBy)
	}
	t.Fenced = sortedSet(without(t.Fenced, t.ClaimedBy))
	if contested && (winner.Status != loser.Status || !sameWork) {
		r.clashes = append(r.clashes, taskClash(winner, loser))
	}
	if t.Held() && winner.Role == Developer && t.Role != Developer {
		clash := clashf(FieldClash, "%s holds it as a developer, and another role would let it skip review", t.ClaimedBy)
		clash.Field, clash.Lost, t.Role = "role", string(t.Role), Developer
		r.clashes = append(r.clashes, clash)
	}
	return t, err
}

// ourTaskStateWins lists the exceptions to the rule that the published side wins.
func ourTaskStateWins(base, ours, theirs *Task) bool {
	if voidsApproval(base, ours, theirs) {
		return true
	}
	onlyReleased := base.Status == InProgress && theirs.Status == Todo && theirs.HandOff == base.HandOff && len(theirs.Fenced) > 0 &&
		len(theirs.Reviews) == len(base.Reviews)
	return onlyReleased && (ours.Status == InReview || ours.Status == Done)
}

// voidsApproval reports whether one side has rejected the work that the other
// approved, or has handed off newer work than the approval saw.
func voidsApproval(base, side, other *Task) bool {
	if other.Status != Done || base.Status == Done || base.ClaimToken == "" || other.ClaimToken != base.ClaimToken {
		return false
	}
	newerWork := side.ClaimToken == base.ClaimToken && side.HandOff != base.HandOff && other.HandOff == base.HandOff && base.Status == InReview
	return side.ReviewRound > other.ReviewRound || newerWork
}

func taskClash(winner, loser *Task) Clash {
	describe := func(t *Task) string {
		if t.ClaimedBy == "" {
			return string(t.Status)
		}
		return string(t.Status) + " with " + t.ClaimedBy
	}
	clash := clashf(StatusClash, "one clone had it %s and another %s; the first stays", describe(winner), describe(loser))
	if clash.Field = "status"; winner.ClaimedBy != "" && loser.ClaimedBy != "" && winner.ClaimToken != loser.ClaimToken {
		clash.Kind, clash.Field = ClaimClash, "claimed_by"
		clash.Message = "both " + winner.ClaimedBy + " and " + loser.ClaimedBy + " claimed it; it stays " + describe(winner)
	}
	if loser.Work != nil && loser.Work.Commit != "" && !sameJSON(loser.Work, winner.Work) {
		clash.Lost = "the work that was handed off is commit " + loser.Work.Commit
	}
	return clash
}

// mergeEvidence never makes evidence stronger. A new failure stands whoever saw
// it, a pass that either side voided is gone, and the loser's passes count only
// if they are about the same work.
func mergeEvidence(base, winner, loser []Evidence, sameWork bool) (merged []Evidence) {
	for _, e := range slices.Concat(winner, loser) {
		b, w, l := latest(base, e.Gate), latest(winner, e.Gate), latest(loser, e.Gate)
		winnerChanged, loserChanged := !sameJSON(b, w), !sameJSON(b, l)
		kept := w
		switch {
		case !loserChanged || winnerChanged && w != nil && !w.Passed:
		case l != nil && !l.Passed, sameWork && !winnerChanged:
			kept = l
		case l == nil && w != nil && w.Passed && (sameWork || !winnerChanged):
			kept = nil
		}
		if kept != nil && latest(merged, e.Gate) == nil {
			merged = append(merged, *kept)
		}
	}
	return merged
}

func (r *recordMerge) phase(base, ours, theirs *Phase) (*Phase, error) {
	oursWon, contested := r.state(phaseState, ourPhaseStateWins(base, ours, theirs))
	winner, loser := winnerFirst(oursWon, ours, theirs)
	p, err := result[Phase](r)
	p.Evidence = mergeEvidence(base.Evidence, winner.Evidence, loser.Evidence, winner.Status == loser.Status && winner.ReviewRound == loser.ReviewRound)
	p.UpdatedAt = later(ours.UpdatedAt, theirs.UpdatedAt)
	if contested && loser.Status == PhaseDone && loser.NeedsReview() && p.Status != PhaseDone {
		r.clashes = append(r.clashes, clashf(StatusClash, "one clone approved it and another sent it back, so it is %s", p.Status))
	}
	if p.Status == PhaseDone && (!slices.Equal(p.Acceptance, winner.Acceptance) || !slices.Equal(p.Gates, winner.Gates)) && p.NeedsReview() {
		p.Status, p.ReviewedBy = PhaseInReview, ""
		r.clashes = append(r.clashes, clashf(StatusClash, "one clone finished it and another changed its terms, so it needs a review"))
	}
	return p, err
}

// ourPhaseStateWins prefers a rejection, then a step back, then the longer step forward.
func ourPhaseStateWins(base, ours, theirs *Phase) bool {
	if ours.ReviewRound != theirs.ReviewRound {
		return ours.ReviewRound > theirs.ReviewRound
	}
	step := func(p *Phase) int { return slices.Index(p.Status.Choices(), string(p.Status)) }
	if min(step(ours), step(theirs)) < step(base) {
		return step(ours) < step(theirs)
	}
	return step(ours) > step(theirs)
}

func (r *recordMerge) plan(base, ours, theirs *Plan) (*Plan, error) {
	oursWon, _ := r.state(planState, ourPlanStateWins(ours, theirs))
	_, loser := winnerFirst(oursWon, ours, theirs)
	p, err := result[Plan](r)
	p.UpdatedAt = later(ours.UpdatedAt, theirs.UpdatedAt)
	for _, side := range []*Plan{ours, theirs} {
		if side.ReviewRound > base.ReviewRound {
			r.keepTerms(p, side)
		}
	}
	r.applyVerdicts(p)
	for _, side := range []*Plan{ours, theirs} {
		overruled := side.ApprovedAt != nil && p.ApprovedAt == nil
		ignored := side == loser && (side.givenUp() || side.Status == PlanRejected) && side.Status != p.Status
		if side.Status != base.Status && (overruled || ignored) {
			clash := clashf(StatusClash, "one clone had it %s, but with the other's changes it is %s", side.Status, p.Status)
			clash.Field, clash.Lost = "status", side.OutcomeReason
			r.clashes = append(r.clashes, clash)
		}
	}
	if loser.OutcomeReason != base.OutcomeReason && loser.OutcomeReason != p.OutcomeReason && loser.Status == p.Status {
		r.loseField("outcome_reason", []byte(loser.OutcomeReason))
	}
	return p, err
}

// givenUp reports that somebody ended the plan before it was complete.
func (p *Plan) givenUp() bool { return p.Status.Ended() && p.Outcome != Completed }

func ourPlanStateWins(ours, theirs *Plan) bool {
	switch {
	case ours.givenUp() || theirs.givenUp():
		return !theirs.givenUp()
	case ours.ReviewRound != theirs.ReviewRound:
		return ours.ReviewRound > theirs.ReviewRound
	}
	return ours.Status == PlanDraft // it was rejected, and then amended
}

// keepTerms undoes whatever would relax the review that one side has begun.
func (r *recordMerge) keepTerms(p, submitted *Plan) {
	before := *p
	p.ReviewPerspectives = tokens(slices.Concat(p.ReviewPerspectives, submitted.ReviewPerspectives))
	if submitted.Strict() {
		p.Evidence = EvidenceStrict
	}
	if submitted.Review == ReviewRequired || p.Strict() {
		p.Review = ReviewRequired
	}
	if !sameJSON(&before, p) {
		r.clashes = append(r.clashes, clashf(FieldClash, "one clone submitted it while another relaxed %s; the stricter terms stay", changedFields(&before, p)))
	}
}

// applyVerdicts puts a submitted plan where the verdicts of both sides, in its present round, put it.
func (r *recordMerge) applyVerdicts(p *Plan) {
	switch gate := p.gateStatus(); {
	case p.Status == PlanDraft:
	case gate != PlanApproved && p.givenUp():
		p.ApprovedAt = nil
	case gate != PlanApproved:
		p.Status, p.Outcome, p.OutcomeReason, p.Closure, p.ApprovedAt = gate, "", "", nil, nil
	case p.Status == PlanInReview:
		p.Status, p.ApprovedAt = gate, &r.now
	}
}

func (r *recordMerge) note(ours, theirs *Note) (*Note, error) {
	if _, contested := r.Unit(issueState, false); contested && (ours.ResolvedAs != theirs.ResolvedAs || ours.Resolution != theirs.Resolution && ours.Resolution != "") {
		clash := clashf(FieldClash, "it was resolved as %s by %s, and also as %s by %s", theirs.ResolvedAs, theirs.ResolvedBy, ours.ResolvedAs, ours.ResolvedBy)
		clash.Field, clash.Lost = "resolution", ours.Resolution
		r.clashes = append(r.clashes, clash)
	}
	return result[Note](r)
}

func (r *recordMerge) artifact(ours, theirs *Artifact) (*Artifact, error) {
	if (ours.Path == "") != (theirs.Path == "") { // it is a path or a text, never a blend
		if _, contested := r.Unit([]string{"path", "body"}, false); contested {
			r.clashes = append(r.clashes, Clash{Kind: FieldClash, Field: "body", Message: "both changed its content, and the published version stays", Lost: ours.Path + ours.Body})
		}
	}
	a, err := result[Artifact](r)
	if a.Version = max(ours.Version, theirs.Version); a.Body != ours.Body && a.Body != theirs.Body {
		a.Version++
	}
	return a, err
}

// later is only for times that are shown. No merge decides by a clock.
func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func sameMember(a, b jsonx.Member) bool { return a.Name == b.Name && bytes.Equal(a.Value, b.Value) }
