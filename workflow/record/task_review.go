package record

import (
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/remedy"
)

// JudgedWork returns the change that a task's verdict and evidence must name.
func (t *Task) JudgedWork() *Work {
	if t.Status == Done {
		return t.LastWork()
	}
	return t.Work
}

// ApproveCommand returns the command that approves the change that the task has now, and no other.
func (t *Task) ApproveCommand() remedy.Remedy {
	if t.Work == nil || !t.Frozen() {
		return remedy.ApproveTask(t.ID)
	}
	return remedy.ApproveChange(t.ID, fmt.Sprintf("%.12s", t.Work.Commit))
}

// RejectCommand returns the command that rejects the change that the task has now, and no other.
func (t *Task) RejectCommand() remedy.Remedy {
	if t.Work == nil || !t.Frozen() {
		return remedy.RejectTask(t.ID)
	}
	return remedy.RejectChange(t.ID, fmt.Sprintf("%.12s", t.Work.Commit))
}

// Approval returns the verdict that accepted the task's present change, or nil.
func (t *Task) Approval() *Review {
	if t.ReviewedBy == "" || !slices.ContainsFunc(t.Reviews, func(r Review) bool {
		return r.By == t.ReviewedBy && r.Verdict == Approved
	}) {
		return nil
	}
	last, work := &t.Reviews[len(t.Reviews)-1], t.JudgedWork()
	named := work == nil || last.Commit == work.Commit || last.Commit == "" && (work.format1() || t.Work == nil)
	if last.Verdict != Approved || !named {
		return nil
	}
	return last
}

// Waived reports whether a person approved the task's present change without its gates.
func (t *Task) Waived() bool {
	approval := t.Approval()
	return approval != nil && approval.Waiver != ""
}

// Authors lists who may have had a hand in the task's work, and so cannot approve it: its
// holder, and if it has a change, whoever has ever held the task or handed it off.
func (t *Task) Authors() []string {
	names := []string{t.ClaimedBy}
	if t.Work != nil {
		names = slices.Concat(names, []string{t.HandedOffBy}, t.Helpers, t.Fenced)
	}
	return lists.Without(lists.SortedSet(names), "")
}

// WroteIt reports whether an actor is one of [Task.Authors].
func (t *Task) WroteIt(actor string) bool { return slices.Contains(t.Authors(), actor) }

// ErrCapped returns the error for a task that was rejected more often than its cap allows.
func ErrCapped(t *Task) error {
	return Invalid.Errorf(
		"task %d was rejected %d times, past its cap, and a person must decide: raise the cap or approve the task",
		t.ID, t.ReviewRound).
		WithRemedy(RaiseCap(t))
}

// RaiseCap returns the step that allows a capped task another round of review.
func RaiseCap(t *Task) remedy.Remedy {
	return remedy.RaiseTaskCap(t.ID, t.ReviewRound)
}

// ChangedTerms names what differs in the terms on which a task is judged.
func ChangedTerms(before, t *Task) (terms []string) {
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

// EverClaimed reports whether anyone holds the task or has held it.
func (t *Task) EverClaimed() bool { return t.ClaimedBy != "" || len(t.Fenced) > 0 }

// EvidenceFor returns the task's evidence, unless another version of the task has other terms, which voids it.
func (t *Task) EvidenceFor(merged *Task) []Evidence {
	if len(ChangedTerms(t, merged)) > 0 && t.EverClaimed() && !t.HasLanded() {
		return nil
	}
	return t.Evidence
}

// HasLanded reports whether a commit is known to hold all that the task did.
func (t *Task) HasLanded() bool { return !t.Unlanded() && len(t.Linked(CommitLink)) > 0 }
