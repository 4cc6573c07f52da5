package merge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

func (r *recordMerge) phase(base, ours, theirs *record.Phase) (*record.Phase, error) {
	oursWon, contested := r.mergeStatus(phaseState, ourPhaseStateWins(base, ours, theirs))
	winner, loser := winnerFirst(oursWon, ours, theirs)
	p, err := result[record.Phase](r)
	if p.End != "" && p.End < p.Start {
		r.Take(r.Theirs, "start", "end")
		p.Start = theirs.Start
		p.End = theirs.End
		lost := fmt.Sprintf("start %s, end %s", cmp.Or(ours.Start, "none"), cmp.Or(ours.End, "none"))
		r.lose(record.FieldClash, "end", lost,
			"with both changes it would end before it starts, so the published dates stay")
	}
	p.Evidence = mergeEvidence(p.Gates, base.Evidence, winner.Evidence, loser.Evidence,
		winner.Status == loser.Status && winner.ReviewRound == loser.ReviewRound)
	p.UpdatedAt = later(ours.UpdatedAt, theirs.UpdatedAt)
	if contested && loser.Status == record.PhaseDone && loser.NeedsReview() && p.Status != record.PhaseDone {
		r.clashes = append(r.clashes, clashf(record.StatusClash,
			"one clone approved it and another sent it back, so it is %s", p.Status))
	}
	termsChanged := !slices.Equal(p.Acceptance, winner.Acceptance) || !slices.Equal(p.Gates, winner.Gates)
	if p.Status == record.PhaseDone && termsChanged && p.NeedsReview() {
		p.Status = record.PhaseInReview
		p.ReviewedBy = ""
		r.clashes = append(r.clashes, clashf(record.StatusClash,
			"one clone finished it and another changed its terms, so it needs a review"))
	}
	return p, err
}

// ourPhaseStateWins prefers a rejection, then a step back, then the longer step forward.
func ourPhaseStateWins(base, ours, theirs *record.Phase) bool {
	if ours.ReviewRound != theirs.ReviewRound {
		return ours.ReviewRound > theirs.ReviewRound
	}
	step := func(p *record.Phase) int { return slices.Index(p.Status.Choices(), string(p.Status)) }
	if min(step(ours), step(theirs)) < step(base) {
		return step(ours) < step(theirs)
	}
	return step(ours) > step(theirs)
}

func (r *recordMerge) plan(base, ours, theirs *record.Plan) (*record.Plan, error) {
	oursWon, _ := r.mergeStatus(planState, ourPlanStateWins(ours, theirs))
	_, loser := winnerFirst(oursWon, ours, theirs)
	r.Unit([]string{"lead"}, false) // a change of lead is decided on the remote, so ours is only a heartbeat
	r.Settle("pull_requests")       // both sides only report what the host has
	p, err := result[record.Plan](r)
	keepMerges(p, ours)
	p.UpdatedAt = later(ours.UpdatedAt, theirs.UpdatedAt)
	for _, side := range []*record.Plan{ours, theirs} {
		if side.ReviewRound > base.ReviewRound {
			r.keepTerms(p, side)
		}
	}
	r.applyVerdicts(p)
	for _, side := range []*record.Plan{ours, theirs} {
		overruled := side.ApprovedAt != nil && p.ApprovedAt == nil
		ignored := side == loser && (side.GivenUp() || side.Status == record.PlanRejected) && side.Status != p.Status
		closedInVain := side == loser && side.Closure != nil && base.Closure == nil && p.Closure == nil
		if side.Status != base.Status && (overruled || ignored) || closedInVain {
			r.lose(record.StatusClash, "status", side.OutcomeReason,
				"one clone had it %s, but with the other's changes it is %s", side.Status, p.Status)
		}
	}
	if loser.OutcomeReason != base.OutcomeReason && loser.OutcomeReason != p.OutcomeReason && loser.Status == p.Status {
		r.loseField("outcome_reason", loser.OutcomeReason)
	}
	return p, err
}

func ourPlanStateWins(ours, theirs *record.Plan) bool {
	switch {
	case ours.GivenUp() || theirs.GivenUp():
		return !theirs.GivenUp()
	case ours.ReviewRound != theirs.ReviewRound:
		return ours.ReviewRound > theirs.ReviewRound
	}
	return ours.Status == record.PlanDraft // it was rejected, and then amended
}

// keepTerms undoes whatever would relax the review that one side has begun.
func (r *recordMerge) keepTerms(p, submitted *record.Plan) {
	before := *p
	p.ReviewPerspectives = lists.Tokens(slices.Concat(p.ReviewPerspectives, submitted.ReviewPerspectives))
	if submitted.Strict() {
		p.Evidence = record.EvidenceStrict
	}
	if submitted.Review == record.ReviewRequired || p.Strict() {
		p.Review = record.ReviewRequired
	}
	if !record.SameJSON(&before, p) {
		r.clashes = append(r.clashes, clashf(record.FieldClash,
			"one clone submitted it while another relaxed %s; the stricter terms stay",
			strings.Join(record.ChangedFields(&before, p), ",")))
	}
}

// applyVerdicts puts a submitted plan where the verdicts of both sides, in its present round, put it.
func (r *recordMerge) applyVerdicts(p *record.Plan) {
	switch gate := p.GateStatus(); {
	case p.Status == record.PlanDraft:
	case gate != record.PlanApproved && p.GivenUp():
		p.ApprovedAt = nil
	case gate != record.PlanApproved:
		p.Status = gate
		p.Outcome = ""
		p.OutcomeReason = ""
		p.Closure = nil
		p.ApprovedAt = nil
	case p.Status == record.PlanInReview:
		p.Status = gate
		p.ApprovedAt = &r.now
	}
}
