package land

import (
	"errors"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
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
	const forced = "stint uninstall --purge --force"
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
			WithHint("stint sync, or keep a copy with stint export all and then run %s", forced)
	case state != nil && state.Unpublished > 0:
		return record.Invalid.Errorf("the store has unpublished writes (%d)", state.Unpublished).
			WithHint("stint sync, or %s", forced)
	case len(changes) > 0:
		const message = "work that was handed off has not landed, and sync does not publish it: %s"
		return record.Invalid.Errorf(message, record.List(changes)).WithHint("stint phase land PHASE, or %s", forced)
	}
	return nil
}
