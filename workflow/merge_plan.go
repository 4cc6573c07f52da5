package workflow

import "slices"

func (r *recordMerge) phase(base, ours, theirs *Phase) (*Phase, error) {
	oursWon, contested := r.state(phaseState, ourPhaseStateWins(base, ours, theirs))
	winner, loser := winnerFirst(oursWon, ours, theirs)
	p, err := result[Phase](r)
	p.Evidence = mergeEvidence(p.Gates, base.Evidence, winner.Evidence, loser.Evidence, winner.Status == loser.Status && winner.ReviewRound == loser.ReviewRound)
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
		closedInVain := side == loser && side.Closure != nil && base.Closure == nil && p.Closure == nil
		if side.Status != base.Status && (overruled || ignored) || closedInVain {
			r.lose(StatusClash, "status", side.OutcomeReason, "one clone had it %s, but with the other's changes it is %s", side.Status, p.Status)
		}
	}
	if loser.OutcomeReason != base.OutcomeReason && loser.OutcomeReason != p.OutcomeReason && loser.Status == p.Status {
		r.loseField("outcome_reason", loser.OutcomeReason)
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
