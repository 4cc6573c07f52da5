package workflow

import (
	"fmt"
	"slices"
	"strings"
)

// changedTerms names what differs in the terms on which a task is judged.
func changedTerms(before, t *Task) (terms []string) {
	if before.Acceptance != t.Acceptance {
		terms = append(terms, "acceptance")
	}
	if !slices.Equal(before.AllGates(), t.AllGates()) {
		terms = append(terms, "gates")
	}
	if before.Role != t.Role {
		terms = append(terms, "role")
	}
	return terms
}

func (t *Task) everClaimed() bool { return t.ClaimedBy != "" || len(t.Fenced) > 0 }

// evidenceFor returns the task's evidence, unless another version of the task has other terms, which voids it.
func (t *Task) evidenceFor(merged *Task) []Evidence {
	if len(changedTerms(t, merged)) > 0 && t.everClaimed() && !t.landed() {
		return nil
	}
	return t.Evidence
}

// landed reports whether a commit is known to hold all that the task did.
func (t *Task) landed() bool { return !t.Unlanded() && len(t.Linked(CommitLink)) > 0 }

// checkTermsKept keeps an edit from being a silent way round a task's review or its gates.
func (v *View) checkTermsKept(before, t *Task, reason string) error {
	terms := changedTerms(before, t)
	if len(terms) == 0 || strings.TrimSpace(reason) != "" {
		return nil
	}
	if before.everClaimed() {
		return Invalid.Errorf("task %d has been claimed, so changing its %s needs a reason, and voids its approval and evidence", t.ID, List(terms)).
			WithHint("add --reason TEXT")
	}
	plan, err := v.Plan(before.PlanID)
	if err == nil && plan.Strict() && before.AcceptanceCheck != "" && before.AcceptanceCheck != t.AcceptanceCheck {
		return errGateNeedsReason(before.AllGates()[0])
	}
	return err
}

// Stale is what a change of requirement has voided, besides its task's own approval and evidence.
type Stale struct {
	// Tasks are those of the testers, which are back at work.
	Tasks []TaskID `json:"tasks,omitempty"`
	// PhaseReviews are the phases that must be reviewed again.
	PhaseReviews []PhaseID `json:"phase_reviews,omitempty"`
}

// Stale returns what the edits of this transaction have made stale.
func (tx *Tx) Stale() Stale { return tx.stale }

// changeRequirement records that a claimed task has new terms, and voids all
// that was judged on the old ones. What has landed stays as it is.
func (tx *Tx) changeRequirement(t *Task, terms []string, reason string) error {
	body := fmt.Sprintf("The %s of task %d changed: %s", strings.Join(terms, " and "), t.ID, reason)
	if t.Status == Abandoned || t.Status == Done && t.landed() {
		_, err := tx.addNote(NewNote{Task: t.ID, Kind: RequirementNote, Body: body})
		return err
	}
	if err := tx.voidJudgement(t, body); err != nil {
		return err
	}
	dependents, err := loadEach(tx.Dependents(t.ID), tx.Task)
	if err != nil {
		return err
	}
	for _, tester := range dependents {
		if tester.Role != Tester || tester.ClaimedBy == "" || tester.Status == Abandoned {
			continue
		}
		if tester.Status == InReview {
			tester.HeartbeatAt = new(tx.now)
			if err := tx.moveTask(tester, InProgress); err != nil {
				return err
			}
		}
		if err := tx.voidJudgement(tester, body); err != nil {
			return err
		}
		tx.stale.Tasks = append(tx.stale.Tasks, tester.ID)
	}
	return nil
}

// voidJudgement drops a task's evidence and, if it is done, sends it back to work. A note says why.
func (tx *Tx) voidJudgement(t *Task, why string) error {
	note, err := tx.addNote(NewNote{Task: t.ID, Kind: RequirementNote, Body: why})
	if err != nil {
		return err
	}
	payload := fmt.Sprintf("requirement:%d", note.ID)
	if t.Status != Done {
		t.Evidence = nil
		return tx.saveTask(t, Updated, payload)
	}
	p, err := tx.Phase(t.PhaseID)
	if err != nil {
		return err
	}
	if p.NeedsReview() && t.Role != Committer && (p.Status == PhaseDone || p.Status == PhaseInReview) {
		tx.stale.PhaseReviews = append(tx.stale.PhaseReviews, p.ID)
	}
	return tx.backToWork(t, payload)
}
