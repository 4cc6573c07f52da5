package workflow

import (
	"testing"
	"time"
)

func TestABusyClonePausesForTheOthers(t *testing.T) {
	t.Parallel()
	c := newCrew(t, 2, true)
	busy, other := c.clones[0], c.clones[1]
	streakAfterPush := func() int {
		c.must(busy.Update("dev", addTask(NewTask{})))
		c.sync(busy)
		return busy.lastContact(CloneSettings{Remote: c.remote}).Streak
	}
	for i := range longestStreak + 2 {
		if got := streakAfterPush(); got != i%longestStreak+1 {
			t.Fatalf("after %d pushes the streak is %d", i+1, got)
		}
	}
	if c.sync(other); streakAfterPush() != 1 {
		t.Error("another clone's push did not end the streak")
	}

	const s = time.Second
	for _, d := range [][3]time.Duration{{s, 0, 4 * s}, {s, 3 * s, s}, {s, time.Hour, 0}, {time.Minute, 0, longestPause}} { // a push, the time since, the pause
		last := contact{PushTook: d[0]}
		if got := last.endStreak(last.SyncedAt.Add(d[1])); got != d[2] {
			t.Errorf("%s after a push of %s, the pause is %s, want %s", d[1], d[0], got, d[2])
		}
	}
}
