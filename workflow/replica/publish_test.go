package replica_test

import (
	"testing"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/replica"
)

func TestABusyClonePausesForTheOthers(t *testing.T) {
	t.Parallel()
	c := newCrew(t, 2, true)
	busy, other := c.Clones[0], c.Clones[1]
	streakAfterPush := func() int {
		c.Must(busy.Update("dev", addTask(workflow.NewTask{})))
		c.Sync(busy)
		return replica.Streak(busy, c.Remote)
	}
	for i := range replica.LongestStreak + 2 {
		if got := streakAfterPush(); got != i%replica.LongestStreak+1 {
			t.Fatalf("after %d pushes the streak is %d", i+1, got)
		}
	}
	if c.Sync(other); streakAfterPush() != 1 {
		t.Error("another clone's push did not end the streak")
	}

	const s = time.Second
	for _, d := range [][3]time.Duration{{s, 0, 4 * s}, {s, 3 * s, s}, {s, time.Hour, 0}, {time.Minute, 0, replica.LongestPause}} { // a push, the time since, the pause
		if got := replica.Pause(d[0], d[1]); got != d[2] {
			t.Errorf("%s after a push of %s, the pause is %s, want %s", d[1], d[0], got, d[2])
		}
	}
}
