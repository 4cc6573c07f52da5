package land

import (
	"errors"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/replica"
)

// PurgeOptions say how [Workspace.Purge] deletes a store.
type PurgeOptions struct {
	// Force deletes it even if it holds work that exists nowhere else.
	Force bool
	// DryRun only checks that it could be deleted.
	DryRun bool
}

// Purge deletes this clone's store. It refuses while the store has writes that
// the remote lacks, or a change that has not landed. It never touches the remote.
func (w *Workspace) Purge(options PurgeOptions) error {
	allow := func() error {
		if options.Force {
			return nil
		}
		return w.checkNothingToLose()
	}
	if err := allow(); err != nil || options.DryRun {
		return record.Unavailable.Wrap(err)
	}
	store := w.Tracker.Store()
	// Destroy asks again, since another process may have written meanwhile.
	if err := store.Destroy(allow); err != nil {
		return record.Unavailable.Wrap(err)
	}
	if store.Repo().PreciousObjects() {
		w.notify("the store's objects are not deleted, and its text can still be read: " +
			"git prunes nothing while extensions.preciousObjects is set")
	}
	return nil
}

func (w *Workspace) checkNothingToLose() error {
	forced := remedy.ForcePurge()
	store := w.Tracker.Store()
	_, commits, lenErr := store.Len()
	state, stateErr := replica.SyncStateOf(w.Tracker)
	changes, refsErr := store.Repo().Refs(checkout.WorkRefs)
	if err := errors.Join(lenErr, stateErr, refsErr); err != nil {
		return err
	}
	switch {
	case state == nil && commits > 0:
		return record.Invalid.Errorf("the store is unpublished: it has never been synced, so this is its only copy").
			WithHint("%s, or keep a copy with %s and then run %s", remedy.Sync(), remedy.ExportAll(), forced)
	case state != nil && state.Unpublished > 0:
		return record.Invalid.Errorf("the store has unpublished writes (%d)", state.Unpublished).
			WithHint("%s, or %s", remedy.Sync(), forced)
	case len(changes) > 0:
		const message = "work that was handed off has not landed, and sync does not publish it: %s"
		return record.Invalid.Errorf(message, record.List(changes)).WithHint("%s, or %s", remedy.LandAnyPhase(), forced)
	}
	return nil
}
