package replica

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

const (
	// verdictsFile holds the verdicts that no reply has shown yet. The last mostVerdicts are kept.
	verdictsFile = "verdicts.json"
	mostVerdicts = 200
	// longestVerdict is how much of its text a verdict keeps.
	longestVerdict = 2000
)

// A Verdict has sent a task, a phase or a plan back, in another clone. Whoever wrote the work last saw it
// in review, and might hand it in again unchanged. So the clone keeps the verdict until a reply has shown it.
type Verdict struct {
	// Path is the record's.
	Path string `json:"path"`
	// Holder is the task's, if it is about one.
	Holder  string `json:"holder,omitempty"`
	Message string `json:"message"`
}

// An UnseenVerdictError stops a change that would pass over a verdict.
type UnseenVerdictError struct{ Verdict }

func (e UnseenVerdictError) Error() string { return e.Message }

// A judged is a record that takes verdicts.
type judged struct {
	reviews []record.Review
	// handedIn is set while it waits for a verdict, or has passed.
	handedIn bool
	holder   string
}

func judgedOf(r record.Record) (j judged) {
	switch r := r.(type) {
	case *record.Task:
		j = judged{reviews: r.Reviews, handedIn: r.Status == record.InReview || r.Status == record.Done}
		j.holder = r.ClaimedBy
	case *record.Phase:
		j = judged{reviews: r.Reviews, handedIn: r.Status == record.PhaseInReview || r.Status == record.PhaseDone}
	case *record.Plan:
		j = judged{reviews: r.Reviews, handedIn: r.Status == record.PlanInReview || r.Status == record.PlanApproved}
	}
	return j
}

// noteVerdicts keeps the verdicts that have arrived since the store was at a commit.
func (x *exchange) noteVerdicts(before gitstore.ID) error {
	var arrived []Verdict
	err := x.View(func(v *state.View) error {
		changes, err := x.ChangedRecords(before, v.Commit())
		if err != nil {
			return err
		}
		changes = slices.DeleteFunc(changes, func(c gitstore.Change) bool { return c.Old == "" || c.New == "" })
		arrived = nil
		return state.EachChange(x.Files(), changes, func(path string, old, next record.Record) {
			now := judgedOf(next)
			if message := rejection(v, record.RefOf(path), judgedOf(old), now); message != "" {
				arrived = append(arrived, Verdict{Path: path, Holder: now.holder, Message: message})
			}
		})
	})
	if err != nil || len(arrived) == 0 {
		return err
	}
	return changeVerdicts(x.Store, func(kept []Verdict) []Verdict {
		kept = append(kept, arrived...)
		return kept[max(0, len(kept)-mostVerdicts):]
	})
}

// rejection tells how a record was rejected between two versions. It returns "" if it was not, or has been
// handed in again.
func rejection(v *state.View, ref record.Ref, was, now judged) string {
	if now.handedIn || len(now.reviews) <= len(was.reviews) || !record.LastRejected(now.reviews) {
		return ""
	}
	review := now.reviews[len(now.reviews)-1]
	if note, err := v.Note(review.Note); err == nil {
		review.Body = note.Body
	}
	return fmt.Sprintf("%s rejected %s: %s", review.By, ref, text.Cut(review.Body, longestVerdict))
}

func unseenVerdicts(t *state.Store) (verdicts []Verdict) {
	data, _ := t.Files().Repo().LocalDir().Read(verdictsFile)
	_ = json.Unmarshal(data, &verdicts) // without the file there are none
	return verdicts
}

func changeVerdicts(t *state.Store, change func([]Verdict) []Verdict) error {
	dir := t.Files().Repo().LocalDir()
	unlock, err := dir.Lock(verdictsFile + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	if verdicts := change(unseenVerdicts(t)); len(verdicts) > 0 {
		return t.SaveLocal(verdictsFile, verdicts)
	}
	return os.RemoveAll(dir.Join(verdictsFile))
}

// TakeVerdicts returns the unseen verdicts that a reply will stand for, and forgets them.
func TakeVerdicts(tracker *workflow.Tracker, seen func(Verdict) bool) (taken []Verdict) {
	t := tracker.State(state.Key{})
	if !slices.ContainsFunc(unseenVerdicts(t), seen) {
		return nil
	}
	_ = changeVerdicts(t, func(verdicts []Verdict) (rest []Verdict) { // at worst they are shown again
		for _, v := range verdicts {
			if seen(v) {
				taken = append(taken, v)
			} else {
				rest = append(rest, v)
			}
		}
		return rest
	})
	return taken
}

// heedingVerdicts stops a rule that hands in again, or is its holder's work on, what an unseen verdict sent back.
func heedingVerdicts(rule func(*state.Writer) error) func(*state.Writer) error {
	return func(tx *state.Writer) error {
		if err := rule(tx); err != nil || weightOf(tx) == heartbeatWeight {
			return err
		}
		for _, v := range slices.Backward(unseenVerdicts(state.StoreOf(tx.View))) {
			if !tx.Changed[v.Path] {
				continue
			}
			stored, err := tx.Before(v.Path)
			if err != nil {
				return err
			}
			was, now := judgedOf(stored), judgedOf(state.Records(tx.View)[v.Path])
			if !was.handedIn && (now.handedIn || was.holder == tx.Actor()) {
				return errUnseen(v)
			}
		}
		return nil
	}
}

func errUnseen(v Verdict) error {
	ref := record.RefOf(v.Path)
	show := remedy.ShowPlan(fmt.Sprint(ref.ID))
	switch ref.Kind {
	case record.TaskRecord:
		show = remedy.ShowTask(ref.ID)
	case record.PhaseRecord:
		show = remedy.ShowPhase(ref.ID)
	}
	return record.Conflict.Errorf("nothing was changed, since you have not seen that %w", UnseenVerdictError{v}).
		WithHint("%s; act on the verdict, and then run this again", show)
}
