package workflow

import (
	"errors"

	"github.com/stint/stint/gitstore"
)

// An incoming history is one that is to join the store's.
type incoming struct {
	tip gitstore.ID
	// own is set if this clone has just made it, so that it needs no check.
	own bool
	// adopt lets a later epoch take the place of ours. published is then the
	// last commit of ours that the remote is known to have had.
	adopt     bool
	published gitstore.ID
	// pushing is set if a push follows, which will settle who owns a block of ids.
	pushing bool
	dryRun  bool
	// pending lists this clone's claims that got no answer.
	pending []pendingClaim
}

// merged is what came of an arrival.
type merged struct {
	commits    int
	conflicts  []MergeConflict
	renumbered []Renumbering
	withdrawn  []TaskID
	adopted    bool
}

var errRehearsed = errors.New("nothing is to be written")

// integrate checks a history and merges it into the store. If it is refused, nothing changes.
func (t *Tracker) integrate(actor string, a incoming) (result merged, err error) {
	err = t.write(actor, a.tip, func(files *gitstore.Tx) (*View, error) {
		sides, adopted, err := t.join(files, a)
		if result = (merged{adopted: adopted}); err != nil || sides == nil {
			return nil, err
		}
		sound := false
		v, err := t.apply(files, actor, CloneSettings{Pulled: true}, func(tx *Tx) error {
			if !a.own {
				if err := tx.checkAdvance(sides.Base.ID()); err != nil {
					return err
				}
			}
			sound = true
			return result.merge(newMerger(tx, files, sides), sides, a)
		})
		if !sound {
			err = errRefused(err)
		}
		return v, err
	})
	if errors.Is(err, errRehearsed) {
		err = nil
	}
	return result, err
}

func (result *merged) merge(m *merger, sides *gitstore.Merge, a incoming) (err error) {
	m.adopting, m.lowestBlocks = result.adopted, a.pushing
	if result.withdrawn, err = m.withdrawUnanswered(sides.Arrived, a.pending); err != nil {
		return err
	}
	if err := m.run(sides); err != nil {
		return err
	}
	result.commits, result.renumbered = len(sides.Arrived), m.renumbered
	if result.conflicts, err = m.openConflicts(); err == nil && a.dryRun {
		return errRehearsed
	}
	switch {
	case result.adopted:
		m.describe("carry unpublished changes over to the new history")
	case len(result.withdrawn) > 0:
		m.describe("merge the published state, and release unanswered claims: %s", List(result.withdrawn))
	default:
		m.describe("merge the published state")
	}
	return err
}

// checkAdvance checks what has come from elsewhere since a commit that was sound.
func (v *View) checkAdvance(sound gitstore.ID) error {
	if sound == v.Commit() {
		return nil
	}
	known, err := v.tracker.store.At(sound)
	if err != nil {
		return err
	}
	if _, err := v.Project(); err != nil {
		return err
	}
	faults, err := v.checkSince(known)
	return errors.Join(err, faults.Err())
}

func errRefused(cause error) error {
	refusal := Invalid.Errorf("the fetched state is refused, and the store is unchanged: %w", cause)
	if inner, ok := errors.AsType[*Error](cause); ok {
		refusal.Hint, refusal.Data = inner.Hint, inner.Data
	}
	return refusal
}

// join returns nil if the store already has the arrival.
func (t *Tracker) join(files *gitstore.Tx, a incoming) (sides *gitstore.Merge, adopted bool, err error) {
	if a.tip == "" || a.tip == files.Base().ID() {
		return nil, false, nil
	}
	theirs, err := t.store.At(a.tip)
	if err != nil {
		return nil, false, errRefused(err)
	}
	theirEpoch, err := newView(t, theirs).epoch()
	if err != nil {
		return nil, false, errRefused(err)
	}
	ourEpoch, err := newView(t, files.Base()).epoch()
	switch {
	case err != nil:
		return nil, false, err
	case files.Base().ID() == "" || ourEpoch == theirEpoch && !t.resetApart(ourEpoch, files.Base().ID(), a.tip):
		sides, err = files.Merge(a.tip)
		return sides, false, err
	case theirEpoch < ourEpoch:
		return nil, false, Conflict.Errorf("%w", errOlderEpoch).
			WithHint("stint history reset --yes replaces it again; in a clone that is not shared, git push --force REMOTE %s does", gitstore.Ref)
	case !a.adopt:
		return nil, false, Conflict.Errorf("the history on the remote was reset, and this clone pushes nothing until stint sync --adopt").WithHint("stint sync --adopt")
	}
	base, err := t.lastBeforeReset(files.Base(), theirs, a.published)
	if err == nil {
		sides, err = files.Adopt(a.tip, base)
	}
	return sides, true, err
}

// resetApart reports that two histories have one epoch only by its number. Each
// comes from a reset of its own, so either may hold what the other removed.
func (t *Tracker) resetApart(epoch int, ours, theirs gitstore.ID) bool {
	if epoch < 2 {
		return false
	}
	fork, err := t.store.Compare(ours, theirs)
	return err == nil && fork.Base == "" // the merge reports an error
}

// A strayError interrupts a write that has found another history under the store's ref.
type strayError struct{ commit gitstore.ID }

func (strayError) Error() string { return gitstore.Ref + " was replaced" }

// checkRef keeps a write from building unawares on what another program, such as
// a plain git fetch, has put under the ref. expected is a stray that it will merge.
func (t *Tracker) checkRef(files *gitstore.Tx, expected gitstore.ID) error {
	if stray := files.Stray(); stray != "" && stray != expected {
		return strayError{stray}
	}
	acknowledged := files.Acknowledged()
	if acknowledged == files.Base().ID() {
		return nil
	}
	v, err := t.withView(files.Base(), func(v *View) error { return v.checkAdvance(acknowledged) })
	if v.close(); err == nil {
		return nil
	}
	refusal := CodeOf(Invalid.Wrap(err)).Errorf("another program moved %s to a state that stint will not build on: %w", gitstore.Ref, err)
	if hint := HintOf(err); hint != "" {
		return refusal.WithHint("%s", hint)
	}
	if acknowledged == "" {
		return refusal.WithHint("stint doctor --fix")
	}
	return refusal.WithHint("stint doctor --fix, or go back with git update-ref %s %s", gitstore.Ref, acknowledged)
}

// mending runs a write, and if that meets a stray history, merges it and runs
// the write again. One that is malformed or of another epoch is let go.
func (t *Tracker) mending(actor string, write func() error) error {
	for {
		err := write()
		stray, ok := errors.AsType[strayError](err)
		if !ok {
			return err
		}
		if _, err = t.integrate(actor, incoming{tip: stray.commit}); CodeOf(err) == Invalid || CodeOf(err) == Conflict {
			_, err = t.store.Update(func(*gitstore.Tx) error { return nil })
		}
		if err != nil {
			return err
		}
	}
}
