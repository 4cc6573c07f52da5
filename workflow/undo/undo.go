package undo

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/parallel"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A Result tells which commit was taken back, and what that changed.
type Result struct {
	Commit  string                 `json:"commit"`
	Subject string                 `json:"subject"`
	Actor   string                 `json:"actor"`
	At      time.Time              `json:"at"`
	Changes []history.RecordChange `json:"changes"`
}

// A reversal takes one record back. A nil record does not exist.
type reversal struct {
	file gitstore.Change
	// now is the record as the commit left it, and next as the commit found it.
	now, next record.Record
}

// reversals is empty for a merge, for the first commit, and for one that changed nothing of substance.
func reversals(t *state.Store, commit *gitstore.Commit) ([]reversal, error) {
	if len(commit.Parents) != 1 {
		return nil, nil
	}
	files, err := t.ChangedRecords(commit.Parents[0], commit.ID)
	if err != nil {
		return nil, err
	}
	reversals, err := parallel.Map(files, func(file gitstore.Change) (reversal, error) {
		now, err := state.ReadRecord(t.Files(), file.Path, file.New)
		if err != nil {
			return reversal{}, err
		}
		next, err := state.ReadRecord(t.Files(), file.Path, file.Old)
		if err != nil || sameSubstance(now, next) {
			return reversal{}, err
		}
		return reversal{file, now, next}, nil
	})
	return slices.DeleteFunc(reversals, func(r reversal) bool { return r.file.Path == "" }), err
}

// sameSubstance compares two versions of a record, but for the fields that only
// ever move forward, in an undo too.
func sameSubstance(a, b record.Record) bool {
	if a == nil || b == nil {
		return a == b
	}
	forward := []string{"updated_at", "closed_at", "heartbeat_at", "fenced", "helpers", "version", "author"}
	return !slices.ContainsFunc(jsonx.Changed(jsonx.ObjectOf(a), jsonx.ObjectOf(b)), func(field string) bool {
		return !slices.Contains(forward, field)
	})
}

// Commit puts the records that a commit changed back as it found them. It is
// refused if one has changed since, if a later record needs one that would go,
// or if the result would be a way round a gate. IDs that the commit gave out
// stay used, and commands that it brings back gain no trust.
func Commit(rules *workflow.Tx, id gitstore.ID) (Result, error) {
	tx := rules.State(state.Key{})
	commit, err := state.StoreOf(tx.View).Files().Commit(id)
	if err != nil {
		return Result{}, record.Unavailable.Wrap(err)
	}
	reversals, err := reversals(state.StoreOf(tx.View), commit)
	if err != nil {
		return Result{}, record.Unavailable.Wrap(err)
	}
	if len(reversals) == 0 {
		return Result{}, errNothingToUndo(commit)
	}
	tx.Emit(event.New(event.Undone, record.Owner{}, event.TakenBack{Commit: id}))
	// Each step needs the one before to have been taken for every record.
	for _, step := range []func(*state.Writer, *reversal) error{
		checkUnchanged, checkNoGateSkipped, reverse, checkStillFits, settleReversal, checkStanding,
	} {
		for i := range reversals {
			if err := step(tx, &reversals[i]); err != nil {
				return Result{}, explainUndo(commit, err)
			}
		}
	}
	if faults := tx.CheckChanges(); faults != nil {
		return Result{}, explainUndo(commit, record.Conflict.Errorf("%s: %s", record.RefOf(faults[0].Place), faults[0].Problem))
	}
	tx.Describe("undo %.10s: %s", id, commit.Subject)
	undo := Result{Commit: id.String(), Subject: commit.Subject, Actor: commit.Author, At: commit.At}
	undo.Changes, err = parallel.Map(reversals, func(r reversal) (history.RecordChange, error) {
		return history.CompareRecords(r.file.Path, r.now, r.next), nil
	})
	return undo, err
}

func errNothingToUndo(commit *gitstore.Commit) error {
	why := "changed nothing but heartbeats or the store's own bookkeeping"
	if len(commit.Parents) == 0 {
		why = "starts the history"
	} else if len(commit.Parents) > 1 {
		why = "is a merge; undo the commits that it brought"
	}
	return record.Invalid.Errorf("commit %.10s (%s) %s", commit.ID, commit.Subject, why).WithHint("git log refs/stint")
}

func explainUndo(commit *gitstore.Commit, cause error) error {
	refusal := *record.Internal.Wrap(cause).(*record.Error) //nolint:errorlint // the rules do not wrap their refusals
	return refusal.Code.Errorf("cannot undo %.10s (%s): %s", commit.ID, commit.Subject, refusal.Message).
		WithRemedy(cmp.Or(refusal.Remedy, remedy.DiffSince(commit.ID.String()[:10])))
}

// checkUnchanged first tries the quick comparison, which is enough for most records.
func checkUnchanged(tx *state.Writer, r *reversal) error {
	present, err := state.Load[record.Record](tx.View, r.file.Path)
	if err == nil && !reflect.DeepEqual(present, r.now) && !sameSubstance(present, r.now) {
		err = record.Conflict.Errorf("%s has changed since", record.RefOf(r.file.Path))
	}
	r.now = present
	return err
}

// reverse stores the earlier record, and logs that as the rules would have.
func reverse(tx *state.Writer, r *reversal) error {
	logReversal(tx, r)
	if r.next == nil {
		tx.Remove(r.now)
		return nil
	}
	stored, err := state.StoreOf(tx.View).Files().Blob(r.file.Old)
	if err != nil {
		return record.Unavailable.Wrap(err)
	}
	if hasUnknown, _ := record.Decode(r.file.Path, stored, record.New(r.file.Path)); hasUnknown { // it has been decoded once
		state.Stored(tx.View)[r.file.Path] = stored
	}
	if r.now != nil {
		state.CatalogOf(tx.View).Drop(r.now) // it may go back to another parent
	}
	carryForward(tx, r)
	return tx.Put(r.next)
}

// carryForward sets the fields that an undo does not take back.
func carryForward(tx *state.Writer, r *reversal) {
	switch next := r.next.(type) {
	case *record.Plan:
		next.UpdatedAt = tx.Now()
	case *record.Phase:
		next.UpdatedAt = tx.Now()
	case *record.Task:
		keepClosedAt(r, next)
		next.UpdatedAt = tx.Now()
		if r.now != nil {
			now := r.now.(*record.Task)
			fenced := lists.SortedSet(append(slices.Concat(next.Fenced, now.Fenced), now.ClaimedBy))
			next.Fenced = lists.Without(lists.Without(fenced, next.ClaimedBy), "")
			next.Helpers = now.Helpers
			if next.Held() && next.Status == now.Status && next.ClaimToken == now.ClaimToken {
				next.HeartbeatAt = now.HeartbeatAt
				return
			}
		}
		if next.Held() {
			next.HeartbeatAt = new(tx.Now())
		}
	case *record.Artifact:
		if now, exists := r.now.(*record.Artifact); exists {
			next.Version = now.Version
			next.Author = now.Author
			next.UpdatedAt = tx.Now()
			if next.Path != now.Path || next.Body != now.Body {
				next.Version = now.Version + 1
				next.Author = tx.Actor()
			}
		}
	}
}

// keepClosedAt sees to it that a task stays finished since when it was. One from
// a store without closed_at would otherwise count as finished by the undo.
func keepClosedAt(r *reversal, next *record.Task) {
	closed := next.Closed()
	if now, exists := r.now.(*record.Task); exists && now.Status == next.Status && now.ClosedAt != nil {
		closed = now.Closed()
	}
	next.ClosedAt = nil
	if closed != nil {
		next.ClosedAt = new(*closed)
	}
}
