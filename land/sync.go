package land

import (
	"github.com/stint/stint/workflow/replica"
)

// Sync exchanges the store with the remote, and then publishes this clone's
// unlanded changes if it shares its work. A pull or a dry run publishes nothing.
//
// arrived is given the notices of the exchange as soon as that ends, even if it failed.
func (w *Workspace) Sync(
	actor string, options replica.SyncOptions, arrived func(notices []string),
) (replica.SyncResult, error) {
	result, err := replica.Sync(w.Tracker, actor, options)
	arrived(result.Notices)
	if err != nil || options.Pull || options.DryRun {
		return result, err
	}
	return result, w.PublishChanges()
}
