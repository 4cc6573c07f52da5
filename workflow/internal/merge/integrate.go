package merge

import (
	"errors"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// An Incoming history is one that is to join the store's.
type Incoming struct {
	Tip gitstore.ID
	// Own is set if this clone has just made it, so that it needs no check.
	Own bool
	// Adopt lets a later epoch take the place of ours. published is then the
	// last commit of ours that the remote is known to have had.
	Adopt     bool
	Published gitstore.ID
	// Pushing is set if a push follows, which will settle who owns a block of ids.
	Pushing bool
	DryRun  bool
	// Pending lists this clone's claims that got no answer.
	Pending []PendingClaim
}

// merged is what came of an arrival.
type merged struct {
	Commits    int
	Conflicts  []record.MergeConflict
	Renumbered []record.Renumbering
	Withdrawn  []record.TaskID
	Adopted    bool
}

var errRehearsed = errors.New("nothing is to be written")

// Stray merges a history that another program, such as a plain git fetch, has put under the store's ref.
func Stray(t *state.Store, actor string, commit gitstore.ID) error {
	_, err := Integrate(t, actor, Incoming{Tip: commit})
	return err
}

// Integrate checks a history and merges it into the store. If it is refused, nothing changes.
func Integrate(t *state.Store, actor string, a Incoming) (result merged, err error) {
	err = t.Write(actor, a.Tip, func(files *gitstore.Tx) (*state.View, error) {
		sides, adopted, err := join(t, files, a)
		if result = (merged{Adopted: adopted}); err != nil || sides == nil {
			return nil, err
		}
		sound := false
		v, err := t.Apply(files, actor, record.CloneSettings{Pulled: true}, func(tx *state.Writer) error {
			if !a.Own {
				if err := tx.CheckAdvance(sides.Base.ID()); err != nil {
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

func (result *merged) merge(m *merger, sides *gitstore.Merge, a Incoming) (err error) {
	m.adopting, m.LowestBlocks = result.Adopted, a.Pushing
	if result.Withdrawn, err = m.withdrawUnanswered(sides.Arrived, a.Pending); err != nil {
		return err
	}
	if err := m.run(sides); err != nil {
		return err
	}
	result.Commits, result.Renumbered = len(sides.Arrived), m.renumbered
	if result.Conflicts, err = m.openConflicts(); err == nil && a.DryRun {
		return errRehearsed
	}
	switch {
	case result.Adopted:
		m.Describe("carry unpublished changes over to the new history")
	case len(result.Withdrawn) > 0:
		m.Describe("merge the published state, and release unanswered claims: %s", record.List(result.Withdrawn))
	default:
		m.Describe("merge the published state")
	}
	return err
}

func errRefused(cause error) error {
	refusal := record.Invalid.Errorf("the fetched state is refused, and the store is unchanged: %w", cause)
	if inner, ok := errors.AsType[*record.Error](cause); ok {
		refusal.Hint, refusal.Data = inner.Hint, inner.Data
	}
	return refusal
}

// join returns nil if the store already has the arrival.
func join(t *state.Store, files *gitstore.Tx, a Incoming) (sides *gitstore.Merge, adopted bool, err error) {
	if a.Tip == "" || a.Tip == files.Base().ID() {
		return nil, false, nil
	}
	theirs, err := t.Files().At(a.Tip)
	if err != nil {
		return nil, false, errRefused(err)
	}
	theirEpoch, err := state.NewView(t, theirs).Epoch()
	if err != nil {
		return nil, false, errRefused(err)
	}
	ourEpoch, err := state.NewView(t, files.Base()).Epoch()
	switch {
	case err != nil:
		return nil, false, err
	case files.Base().ID() == "" || ourEpoch == theirEpoch && !resetApart(t, ourEpoch, files.Base().ID(), a.Tip):
		sides, err = files.Merge(a.Tip)
		return sides, false, err
	case theirEpoch < ourEpoch:
		return nil, false, record.Conflict.Errorf("%w", ErrOlderEpoch).
			WithHint("stint history reset --yes replaces it again; in a clone that is not shared, git push --force REMOTE %s does", gitstore.Ref)
	case !a.Adopt:
		return nil, false, record.Conflict.Errorf("the history on the remote was reset, and this clone pushes nothing until stint sync --adopt").WithHint("stint sync --adopt")
	}
	base, err := lastBeforeReset(t, files.Base(), theirs, a.Published)
	if err == nil {
		sides, err = files.Adopt(a.Tip, base)
	}
	return sides, true, err
}

// resetApart reports that two histories have one epoch only by its number. Each
// comes from a reset of its own, so either may hold what the other removed.
func resetApart(t *state.Store, epoch int, ours, theirs gitstore.ID) bool {
	if epoch < 2 {
		return false
	}
	fork, err := t.Files().Compare(ours, theirs)
	return err == nil && fork.Base == "" // the merge reports an error
}
