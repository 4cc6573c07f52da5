package workflow

func (r *recordMerge) task(base, ours, theirs *Task) (*Task, error) {
	if _, contested := r.Unit(taskPlace, false); contested {
		r.loseField("phase_id", asText(r.Ours.Get("phase_id")))
	}
	oursWon, contested := r.state(taskState, ourTaskStateWins(base, ours, theirs))
	winner, loser := winnerFirst(oursWon, ours, theirs)
	t, err := result[Task](r)
	sameClaim := winner.ClaimToken == loser.ClaimToken
	sameWork := sameClaim && winner.HandOff == loser.HandOff && winner.ReviewRound == loser.ReviewRound
	if t.HeartbeatAt = winner.HeartbeatAt; sameClaim && millis(loser.HeartbeatAt) > millis(t.HeartbeatAt) {
		t.HeartbeatAt = loser.HeartbeatAt
	}
	t.Evidence = mergeEvidence(t.AllGates(), base.evidenceFor(t), winner.evidenceFor(t), loser.evidenceFor(t), sameWork)
	t.UpdatedAt = later(ours.UpdatedAt, theirs.UpdatedAt)
	if loser.ClaimedBy != "" && !sameClaim {
		t.Fenced = append(t.Fenced, loser.ClaimedBy)
	}
	t.Fenced = sortedSet(without(t.Fenced, t.ClaimedBy))
	if contested && (winner.Status != loser.Status || !sameWork) {
		r.clashes = append(r.clashes, taskClash(winner, loser))
	}
	if t.Held() && winner.Role == Developer && t.Role != Developer && !loser.everClaimed() {
		r.lose(FieldClash, "role", string(t.Role), "%s holds it as a developer, and another role would let it skip review", t.ClaimedBy)
		t.Role = Developer
	}
	r.reportLabels(base, ours, theirs)
	return t, err
}

// reportLabels tells of each link's label that gives way, which a merge of sets lets go in silence.
func (r *recordMerge) reportLabels(base, ours, theirs *Task) {
	our, their := labelsByUID(ours), labelsByUID(theirs)
	for _, was := range base.Links {
		ourLabel, weHave := our[was.UID]
		theirLabel, theyHave := their[was.UID]
		weChanged, theyChanged := weHave && ourLabel != was.Label, theyHave && theirLabel != was.Label
		switch {
		case weChanged && theyChanged && ourLabel != theirLabel:
			r.lose(FieldClash, "links", ourLabel, "both changed the label of link %d, and the published version stays", was.ID)
		case weChanged && !theyHave, theyChanged && !weHave:
			r.lose(DeletedClash, "links", ourLabel+theirLabel, "one clone removed link %d and another changed its label; it stays removed", was.ID)
		}
	}
}

func labelsByUID(t *Task) map[string]string {
	labels := make(map[string]string, len(t.Links))
	for _, link := range t.Links {
		labels[link.UID] = link.Label
	}
	return labels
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
// if they are about the same work. It repeats its gate's text, so it goes with the gate.
func mergeEvidence(gates []Gate, base, winner, loser []Evidence, sameWork bool) (merged []Evidence) {
	for _, g := range gates {
		b, w, l := latest(base, g), latest(winner, g), latest(loser, g)
		winnerChanged, loserChanged := !sameJSON(b, w), !sameJSON(b, l)
		kept := w
		switch {
		case !loserChanged || winnerChanged && w != nil && !w.Passed:
		case l != nil && !l.Passed, sameWork && !winnerChanged:
			kept = l
		case l == nil && w != nil && w.Passed && (sameWork || !winnerChanged):
			kept = nil
		}
		if kept != nil && latest(merged, g) == nil {
			merged = append(merged, *kept)
		}
	}
	return merged
}
