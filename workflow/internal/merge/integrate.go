package merge

import (
	"errors"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// An Incoming history is one that is to join the store's.
type Incoming struct {
	Tip gitstore.ID
	// Own is set if this clone has just made it, so that it needs no check.
	Own bool
	// Adopt lets a later epoch take the place of ours.
	Adopt bool
	// Published is, for Adopt, the last commit of ours that the remote is known to have had.
	Published gitstore.ID
	// Pushing is set if a push follows, which will settle who owns a block of ids.
	Pushing bool
	// DryRun works out the result and writes nothing.
	DryRun bool
	// Pending lists this clone's claims that got no answer.
	Pending []PendingClaim
}

// A Result says what [Integrate] did.
type Result struct {
	// Commits counts those that arrived.
	Commits    int
	Conflicts  []record.MergeConflict
	Renumbered []record.Renumbering
	// Withdrawn lists the tasks whose unanswered claims were released.
	Withdrawn []record.TaskID
	// Adopted is set if a later epoch replaced ours.
	Adopted bool
}

var errDryRun = errors.New("nothing is to be written")

// Stray merges a history that another program, such as a plain git fetch, has put under the store's ref.
func Stray(t *state.Store, actor string, commit gitstore.ID) error {
	_, err := Integrate(t, actor, Incoming{Tip: commit})
	return err
}

// Integrate checks a history and merges it into the store. If it is refused, nothing changes.
func Integrate(t *state.Store, actor string, in Incoming) (result Result, err error) {
	err = t.Write(actor, in.Tip, func(files *gitstore.Tx) (*state.View, error) {
		sides, adopted, err := join(t, files, in)
		result = Result{Adopted: adopted}
		if err != nil || sides == nil {
			return nil, err
		}
		sound := false
		v, err := t.Apply(files, actor, record.CloneSettings{Pulled: true}, func(tx *state.Writer) error {
			if !in.Own {
				if err := tx.CheckAdvance(sides.Base.ID()); err != nil {
					return err
				}
			}
			sound = true
			return result.merge(newMerger(tx, files, sides), sides, in)
		})
		if !sound {
			err = errRefused(err)
		}
		return v, err
	})
	if errors.Is(err, errDryRun) {
		err = nil
	}
	return result, err
}

func (result *Result) merge(m *merger, sides *gitstore.Merge, in Incoming) error {
	m.adopting = result.Adopted
	m.LowestBlocks = in.Pushing
	arrived, err := sides.Arrived()
	if err != nil {
		return err
	}
	result.Withdrawn, err = m.withdrawUnanswered(arrived, in.Pending)
	if err != nil {
		return err
	}
	if err := m.run(sides); err != nil {
		return err
	}
	result.Commits = len(arrived)
	result.Renumbered = m.renumbered
	result.Conflicts, err = m.openConflicts()
	if err == nil && in.DryRun {
		return errDryRun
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
		refusal = refusal.WithRemedy(record.RemedyOf(inner))
		refusal.Data = inner.Data
	}
	return refusal
}

// join finds the sides of the merge. They are nil if the store already has the incoming history.
func join(t *state.Store, files *gitstore.Tx, in Incoming) (sides *gitstore.Merge, adopted bool, err error) {
	if in.Tip == "" || in.Tip == files.Base().ID() {
		return nil, false, nil
	}
	theirs, err := t.Files().At(in.Tip)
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
	case files.Base().ID() == "" || ourEpoch == theirEpoch && !resetApart(t, ourEpoch, files.Base().ID(), in.Tip):
		sides, err = files.Merge(in.Tip)
		return sides, false, err
	case theirEpoch < ourEpoch:
		return nil, false, record.Conflict.Errorf("%w", ErrOlderEpoch).
			WithHint("%s replaces it again; in a clone that is not shared, git push --force REMOTE %s does",
				remedy.ResetHistory(), gitstore.Ref)
	case !in.Adopt:
		return nil, false, record.Conflict.
			Errorf("the history on the remote was reset, and this clone pushes nothing until stint sync --adopt").
			WithRemedy(remedy.AdoptHistory())
	}
	base, err := lastBeforeReset(t, files.Base(), theirs, in.Published)
	if err == nil {
		sides, err = files.Adopt(in.Tip, base)
	}
	return sides, true, err
}

// resetApart reports that two histories have the same epoch number because each
// was reset separately. Either may then hold what the other removed.
func resetApart(t *state.Store, epoch int, ours, theirs gitstore.ID) bool {
	if epoch < 2 {
		return false
	}
	fork, err := t.Files().Compare(ours, theirs)
	return err == nil && fork.Base == "" // the merge reports an error
}
