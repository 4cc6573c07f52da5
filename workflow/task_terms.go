package workflow

import (
	"fmt"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
)

// Stale is what a change of requirement has voided, besides its task's own approval and evidence.
type Stale struct {
	// Tasks are those of the testers, which are back at work.
	Tasks []record.TaskID `json:"tasks,omitempty"`
	// PhaseReviews are the phases that must be reviewed again.
	PhaseReviews []record.PhaseID `json:"phase_reviews,omitempty"`
}

// Stale returns what the edits of this transaction have made stale.
func (tx *Tx) Stale() Stale { return tx.stale }

// changeRequirement records that a claimed task has new terms, and voids all
// that was judged on the old ones. What has landed stays as it is.
func (tx *Tx) changeRequirement(t *record.Task, terms []string, reason string) error {
	body := fmt.Sprintf("The %s of task %d changed: %s", strings.Join(terms, " and "), t.ID, reason)
	if t.Status == record.Abandoned || t.Status == record.Done && t.HasLanded() {
		_, err := tx.raw.AddNote(record.NewNote{Task: t.ID, Kind: record.RequirementNote, Body: body})
		return err
	}
	if err := tx.dropEvidence(t, body); err != nil {
		return err
	}
	dependents, err := lists.MapErr(tx.Dependents(t.ID), tx.Task)
	if err != nil {
		return err
	}
	for _, tester := range dependents {
		if tester.Role != record.Tester || tester.ClaimedBy == "" || tester.Status == record.Abandoned {
			continue
		}
		if tester.Status == record.InReview {
			tester.HeartbeatAt = new(tx.Now())
			if err := tx.raw.MoveTask(tester, record.InProgress); err != nil {
				return err
			}
		}
		if err := tx.dropEvidence(tester, body); err != nil {
			return err
		}
		tx.stale.Tasks = append(tx.stale.Tasks, tester.ID)
	}
	return nil
}

// dropEvidence drops a task's evidence and, if it is done, sends it back to work. A note says why.
func (tx *Tx) dropEvidence(t *record.Task, why string) error {
	note, err := tx.raw.AddNote(record.NewNote{Task: t.ID, Kind: record.RequirementNote, Body: why})
	if err != nil {
		return err
	}
	payload := event.NoteChange{Action: event.RequirementChanged, Note: note.ID}
	if t.Status != record.Done {
		t.Evidence = nil
		return tx.raw.SaveTask(t, event.Updated, payload)
	}
	p, err := tx.Phase(t.PhaseID)
	if err != nil {
		return err
	}
	if p.NeedsReview() && t.Role != record.Committer &&
		(p.Status == record.PhaseDone || p.Status == record.PhaseInReview) {
		tx.stale.PhaseReviews = append(tx.stale.PhaseReviews, p.ID)
	}
	return tx.backToWork(t, payload)
}
