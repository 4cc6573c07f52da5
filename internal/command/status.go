package command

import (
	"cmp"

	"github.com/stint/stint/workflow"
)

func showStatus(c *Call, v *workflow.View, _ *noInput) (workflow.Status, error) {
	status, err := v.Status()
	state, stateErr := c.tracker.SyncState()
	status.Sync = state
	return status, cmp.Or(err, stateErr)
}
