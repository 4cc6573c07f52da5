package replica

import (
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

const LongestStreak, LongestPause = longestStreak, longestPause

// Streak counts the pushes that a clone has made with no other clone's between them.
func Streak(tracker *workflow.Tracker, remote string) int {
	return lastContact(tracker.State(state.Key{}), record.CloneSettings{Remote: remote}).Streak
}

// Pause returns how long a clone waits, some time after a push that ended its streak.
func Pause(pushTook, since time.Duration) time.Duration {
	last := contact{PushTook: pushTook}
	return last.endStreak(last.SyncedAt.Add(since))
}
