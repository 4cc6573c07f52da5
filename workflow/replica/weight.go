package replica

import (
	"slices"

	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// A weight says how much a change needs the remote in live mode.
type weight int

const (
	heartbeatWeight weight = iota // it is written at once, and rides with a later push
	plainWeight                   // it is published before its reply, if the remote can be reached
	decisionWeight                // so is this, and it is never made on a copy that may be behind
	claimWeight                   // it is decided on the remote's tip or not at all
)

func weightOf(tx *state.Writer) weight {
	if len(tx.Events) == 0 {
		return plainWeight
	}
	creates := slices.ContainsFunc(tx.Events, func(e event.Line) bool { return e.Kind == event.Created })
	heaviest := heartbeatWeight
	if tx.Decides {
		heaviest = decisionWeight
	}
	for _, e := range tx.Events {
		heaviest = max(heaviest, eventWeight(tx, e, creates))
	}
	return heaviest
}

func eventWeight(tx *state.Writer, e event.Line, creates bool) weight {
	switch e.Kind {
	case event.Claimed:
		if leavesHeld(tx, e) {
			return claimWeight
		}
		return decisionWeight
	case event.Reclaimed, event.PlanClaimed:
		return claimWeight
	case event.Released, event.StatusChanged, event.PlanSubmitted, event.PlanApproval, event.PlanRejection,
		event.PlanAmended, event.PlanReleased:
		return decisionWeight
	case event.LinkAdded:
		if link, _ := e.Payload().(event.Link); link.Kind == record.CommitLink { // a landing
			return decisionWeight
		}
	case event.PhaseStatusChanged, event.PlanStatusChanged:
		if !creates { // making room for a new task decides nothing
			return decisionWeight
		}
	case event.Updated:
		if _, beats := e.Payload().(event.Heartbeat); beats {
			return heartbeatWeight
		}
	}
	return plainWeight
}

// leavesHeld reports whether a claim outlasts its transaction. The one that "task done" makes on its way does not.
func leavesHeld(tx *state.Writer, claim event.Line) bool {
	for n := range claim.More + 1 {
		if t, err := tx.Task(claim.Nth(n).Task); err != nil || t.Held() {
			return true
		}
	}
	return false
}
