package merge

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

func (r *recordMerge) task(base, ours, theirs *record.Task) (*record.Task, error) {
	if _, contested := r.Unit(taskPlace, false); contested {
		r.loseField("phase_id", asText(r.Ours.Get("phase_id")))
	}
	oursWon, contested := r.mergeStatus(taskState, ourTaskStateWins(base, ours, theirs))
	winner, loser := winnerFirst(oursWon, ours, theirs)
	if winner.Status != loser.Status { // these go with the status, and otherwise merge as any field does
		side, _ := winnerFirst(oursWon, r.Ours, r.Theirs)
		r.Take(side, "closed_at", "duplicate_of")
	}
	t, err := result[record.Task](r)
	if t.ClosedAt == nil || !t.Status.Finished() { // as a version without closed_at leaves it
		t.ClosedAt = winner.Closed()
	}
	sameClaim := winner.ClaimToken == loser.ClaimToken
	sameWork := sameClaim && winner.HandOff == loser.HandOff && winner.ReviewRound == loser.ReviewRound
	t.HeartbeatAt = winner.HeartbeatAt
	if sameClaim && record.Millis(loser.HeartbeatAt) > record.Millis(t.HeartbeatAt) {
		t.HeartbeatAt = loser.HeartbeatAt
	}
	t.Evidence = mergeEvidence(t.AllGates(), base.EvidenceFor(t), winner.EvidenceFor(t), loser.EvidenceFor(t), sameWork)
	t.UpdatedAt = later(ours.UpdatedAt, theirs.UpdatedAt)
	if loser.ClaimedBy != "" && !sameClaim {
		t.Fenced = append(t.Fenced, loser.ClaimedBy)
	}
	t.Fenced = lists.SortedSet(lists.Without(t.Fenced, t.ClaimedBy))
	if contested && (winner.Status != loser.Status || !sameWork) {
		r.clashes = append(r.clashes, taskClash(winner, loser))
	}
	if t.Held() && winner.Role == record.Developer && t.Role != record.Developer && !loser.EverClaimed() {
		r.lose(record.FieldClash, "role", string(t.Role),
			"%s holds it as a developer, and another role would let it skip review", t.ClaimedBy)
		t.Role = record.Developer
	}
	r.reportLabels(base, ours, theirs)
	return t, err
}

// reportLabels tells of each link's label that gives way, which a merge of sets lets go in silence.
func (r *recordMerge) reportLabels(base, ours, theirs *record.Task) {
	our, their := labelsByUID(ours), labelsByUID(theirs)
	for _, was := range base.Links {
		ourLabel, weHave := our[was.UID]
		theirLabel, theyHave := their[was.UID]
		weChanged, theyChanged := weHave && ourLabel != was.Label, theyHave && theirLabel != was.Label
		switch {
		case weChanged && theyChanged && ourLabel != theirLabel:
			r.lose(record.FieldClash, "links", ourLabel,
				"both changed the label of link %d, and the published version stays", was.ID)
		case weChanged && !theyHave, theyChanged && !weHave:
			r.lose(record.DeletedClash, "links", ourLabel+theirLabel,
				"one clone removed link %d and another changed its label; it stays removed", was.ID)
		}
	}
}

func labelsByUID(t *record.Task) map[string]string {
	labels := make(map[string]string, len(t.Links))
	for _, link := range t.Links {
		labels[link.UID] = link.Label
	}
	return labels
}

// ourTaskStateWins lists the exceptions to the rule that the published side wins.
func ourTaskStateWins(base, ours, theirs *record.Task) bool {
	if voidsApproval(base, ours, theirs) {
		return true
	}
	onlyReleased := base.Status == record.InProgress && theirs.Status == record.Todo &&
		theirs.HandOff == base.HandOff && len(theirs.Fenced) > 0 &&
		len(theirs.Reviews) == len(base.Reviews)
	return onlyReleased && (ours.Status == record.InReview || ours.Status == record.Done)
}

// voidsApproval reports whether one side has rejected the work that the other
// approved, has reopened it, or has handed off newer work than the approval saw.
func voidsApproval(base, side, other *record.Task) bool {
	if other.Status != record.Done || base.Status == record.Done || base.ClaimToken == "" ||
		other.ClaimToken != base.ClaimToken {
		return false
	}
	newerWork := side.ClaimToken == base.ClaimToken && side.HandOff != base.HandOff && other.HandOff == base.HandOff &&
		base.Status == record.InReview
	approvedSince := slices.ContainsFunc(side.Reviews, func(r record.Review) bool {
		return r.Verdict == record.Approved && !slices.Contains(base.Reviews, r)
	})
	reopened := approvedSince && side.ClaimToken != base.ClaimToken
	return side.ReviewRound > other.ReviewRound || newerWork || reopened
}

func taskClash(winner, loser *record.Task) record.Clash {
	describe := func(t *record.Task) string {
		if t.ClaimedBy == "" {
			return string(t.Status)
		}
		return string(t.Status) + " with " + t.ClaimedBy
	}
	clash := clashf(record.StatusClash, "one clone had it %s and another %s; the first stays", describe(winner),
		describe(loser))
	clash.Field = "status"
	if winner.ClaimedBy != "" && loser.ClaimedBy != "" && winner.ClaimToken != loser.ClaimToken {
		clash.Kind = record.ClaimClash
		clash.Field = "claimed_by"
		clash.Message = "both " + winner.ClaimedBy + " and " + loser.ClaimedBy + " claimed it; it stays " + describe(winner)
	}
	if loser.Work != nil && loser.Work.Commit != "" && !record.SameJSON(loser.Work, winner.Work) {
		clash.Lost = "the work that was handed off is commit " + loser.Work.Commit
	}
	return clash
}
