package workflow

import (
	"cmp"
	"slices"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
)

// Undone is the first event of an undo. Its payload is the commit that it took back.
const Undone EventKind = "undone"

// An Undo tells which commit was taken back, and what that changed.
type Undo struct {
	Commit  string         `json:"commit"`
	Subject string         `json:"subject"`
	Actor   string         `json:"actor"`
	At      time.Time      `json:"at"`
	Changes []RecordChange `json:"changes"`
}

// A reversal takes one record back. A nil record does not exist.
type reversal struct {
	file gitstore.Change
	// now is the record as the commit left it, and next as the commit found it.
	now, next record
}

// LatestChange returns the last commit that there is anything to undo in. It
// passes over heartbeats, and over the merges and bookkeeping of a sync.
func (t *Tracker) LatestChange() (*gitstore.Commit, error) {
	for commit, err := range t.commitsBackward() {
		if err != nil {
			return nil, Unavailable.Wrap(err)
		}
		if reversals, err := t.reversals(commit); err != nil || len(reversals) > 0 {
			return commit, Unavailable.Wrap(err)
		}
	}
	return nil, Invalid.Errorf("there is no change to undo")
}

// reversals is empty for a merge, for the first commit, and for one that changed nothing of substance.
func (t *Tracker) reversals(commit *gitstore.Commit) ([]reversal, error) {
	if len(commit.Parents) != 1 {
		return nil, nil
	}
	files, err := t.changedRecords(commit.Parents[0], commit.ID)
	if err != nil {
		return nil, err
	}
	reversals, err := loadEach(files, func(file gitstore.Change) (reversal, error) {
		now, nowErr := readRecord(t.store, file.Path, file.New)
		next, err := readRecord(t.store, file.Path, file.Old)
		return reversal{file, now, next}, cmp.Or(nowErr, err)
	})
	return slices.DeleteFunc(reversals, func(r reversal) bool { return sameSubstance(r.now, r.next) }), err
}

// sameSubstance compares two versions of a record, but for the fields that only
// ever move forward, in an undo too.
func sameSubstance(a, b record) bool {
	if a == nil || b == nil {
		return a == b
	}
	return !slices.ContainsFunc(jsonx.Changed(jsonx.ObjectOf(a), jsonx.ObjectOf(b)), func(field string) bool {
		return !slices.Contains([]string{"updated_at", "heartbeat_at", "fenced", "helpers", "version", "author"}, field)
	})
}

// Undo puts the records that a commit changed back as it found them. It is
// refused if one has changed since, if a later record needs one that would go,
// or if the result would be a way round a gate. Ids that the commit gave out
// stay used, and commands that it brings back gain no trust.
func (tx *Tx) Undo(id gitstore.ID) (Undo, error) {
	commit, err := tx.tracker.store.Commit(id)
	if err != nil {
		return Undo{}, Unavailable.Wrap(err)
	}
	reversals, err := tx.tracker.reversals(commit)
	if err != nil {
		return Undo{}, Unavailable.Wrap(err)
	}
	if len(reversals) == 0 {
		return Undo{}, errNothingToUndo(commit)
	}
	tx.emit(storedEvent{Kind: Undone, Payload: id.String()})
	// Each step needs the one before to have been taken for every record.
	for _, step := range []func(*reversal) error{tx.checkUnchanged, tx.checkNoGateSkipped, tx.reverse, tx.checkStillFits, tx.settleReversal, tx.checkStanding} {
		for i := range reversals {
			if err := step(&reversals[i]); err != nil {
				return Undo{}, explainUndo(commit, err)
			}
		}
	}
	if faults := tx.CheckChanges(); faults != nil {
		return Undo{}, explainUndo(commit, Conflict.Errorf("%s: %s", refOf(faults[0].Place), faults[0].Problem))
	}
	tx.describe("undo %.10s: %s", id, commit.Subject)
	undo := Undo{Commit: id.String(), Subject: commit.Subject, Actor: commit.Author, At: commit.At}
	for _, r := range reversals {
		undo.Changes = append(undo.Changes, compareRecords(r.file.Path, r.now, r.next))
	}
	return undo, nil
}

func errNothingToUndo(commit *gitstore.Commit) error {
	why := "changed nothing but heartbeats or the store's own bookkeeping"
	if len(commit.Parents) == 0 {
		why = "starts the history"
	} else if len(commit.Parents) > 1 {
		why = "is a merge; undo the commits that it brought"
	}
	return Invalid.Errorf("commit %.10s (%s) %s", commit.ID, commit.Subject, why).WithHint("git log refs/stint")
}

func explainUndo(commit *gitstore.Commit, cause error) error {
	refusal := *Internal.Wrap(cause).(*Error) //nolint:errorlint // the rules do not wrap their refusals
	return refusal.Code.Errorf("cannot undo %.10s (%s): %s", commit.ID, commit.Subject, refusal.Message).
		WithHint("%s", cmp.Or(refusal.Hint, "stint diff "+commit.ID.String()[:10]))
}

func (tx *Tx) checkUnchanged(r *reversal) error {
	present, err := load[record](tx.View, r.file.Path)
	if err == nil && !sameSubstance(present, r.now) {
		err = Conflict.Errorf("%s has changed since", refOf(r.file.Path))
	}
	r.now = present
	return err
}

// reverse stores the earlier record, and logs that as the rules would have.
func (tx *Tx) reverse(r *reversal) error {
	if tx.logReversal(r); r.next == nil {
		tx.remove(r.now)
		return nil
	}
	stored, err := tx.tracker.store.Blob(r.file.Old)
	if err != nil {
		return Unavailable.Wrap(err)
	}
	if hasUnknown, _ := decodeRecord(r.file.Path, stored, newRecord(r.file.Path)); hasUnknown { // it has been decoded once
		tx.stored[r.file.Path] = stored
	}
	if r.now != nil {
		r.now.unindex(tx.catalog) // it may go back to another parent
	}
	tx.carryForward(r)
	return tx.put(r.next)
}

// carryForward sets the fields that an undo does not take back.
func (tx *Tx) carryForward(r *reversal) {
	switch next := r.next.(type) {
	case *Plan:
		next.UpdatedAt = tx.now
	case *Phase:
		next.UpdatedAt = tx.now
	case *Task:
		if next.UpdatedAt = tx.now; r.now != nil {
			now := r.now.(*Task)
			next.Fenced = without(without(sortedSet(append(slices.Concat(next.Fenced, now.Fenced), now.ClaimedBy)), next.ClaimedBy), "")
			next.Helpers = now.Helpers
			if next.Held() && next.Status == now.Status && next.ClaimToken == now.ClaimToken {
				next.HeartbeatAt = now.HeartbeatAt
				return
			}
		}
		if next.Held() {
			next.HeartbeatAt = new(tx.now)
		}
	case *Artifact:
		if now, exists := r.now.(*Artifact); exists {
			next.Version, next.Author, next.UpdatedAt = now.Version, now.Author, tx.now
			if next.Path != now.Path || next.Body != now.Body {
				next.Version, next.Author = now.Version+1, tx.actor
			}
		}
	}
}

// MadeBy reports whether a commit is an actor's. Its events have the name whole, and its header may not.
func MadeBy(commit *gitstore.Commit, actor string) bool {
	return commit.Author == actor || slices.ContainsFunc(eventsOf(commit), func(e storedEvent) bool { return e.Actor == actor })
}
