package run

import (
	"testing"
	"time"

	"github.com/stint/stint/internal/run/client"
	"github.com/stint/stint/workflow/record"
)

func at(second int) time.Time { return time.Unix(int64(1e9+second), 0) }

func TestPace(t *testing.T) {
	type ending struct {
		how           record.Ending
		began, ended  int
		statedRetryAt int
	}
	const jobs = 8
	for _, row := range []struct {
		name    string
		endings []ending
		// room is how many agents may work at each of some times.
		room    map[int]int
		stopped bool
	}{
		{"a stated limit holds until its time", []ending{{record.Limited, 0, 1, 7200}}, map[int]int{7199: 0, 7200: 1}, false},
		{"a limit with no time backs off", []ending{{record.Limited, 0, 1, 0}, {record.Limited, 6, 7, 0}}, map[int]int{16: 0, 17: 1}, false},
		{"agents that meet one limit together count once", []ending{{record.Limited, 0, 1, 0}, {record.Limited, 0, 2, 0}}, map[int]int{6: 1}, false},
		{"work ends the caution", []ending{{record.Limited, 0, 1, 0}, {record.Exited, 6, 9, 0}}, map[int]int{9: jobs}, false},
		{"an agent that finishes ends no pause", []ending{{record.Limited, 0, 1, 60}, {record.Exited, 0, 9, 0}}, map[int]int{59: 0}, false},
		{"a lost login stops the run", []ending{{record.LoggedOut, 0, 1, 0}}, map[int]int{9999: 0}, true},
		{
			"three failures at the start stop it",
			[]ending{{record.Unstarted, 0, 1, 0}, {record.Unstarted, 2, 3, 0}, {record.Unstarted, 4, 5, 0}}, map[int]int{9: 0}, true,
		},
		{
			"but not three together",
			[]ending{{record.Unstarted, 0, 1, 0}, {record.Unstarted, 0, 1, 0}, {record.Unstarted, 0, 1, 0}}, map[int]int{1: 0, 2: 1}, false,
		},
		{"one among working agents slows nothing", []ending{{record.Exited, 0, 1, 0}, {record.Unstarted, 2, 3, 0}}, map[int]int{3: jobs}, false},
	} {
		t.Run(row.name, func(t *testing.T) {
			var p pace
			for _, e := range row.endings {
				out := client.Outcome{Ending: e.how}
				if e.statedRetryAt != 0 {
					out.RetryAt = at(e.statedRetryAt)
				}
				p.ended(client.Claude, out, at(e.began), at(e.ended))
			}
			for second, want := range row.room {
				if got := p.room(jobs, at(second)); got != want {
					t.Errorf("room at %d s = %d, want %d", second, got, want)
				}
			}
			if stopped := p.failure != nil; stopped != row.stopped {
				t.Errorf("stopped = %v", stopped)
			}
		})
	}
}

func TestLimitIsNotRetriedForEver(t *testing.T) {
	var p pace
	now := at(0)
	for tries := 0; p.failure == nil; tries++ {
		if tries > mostLimits {
			t.Fatal("the run goes on")
		}
		p.ended(client.Codex, client.Outcome{Ending: record.Limited}, now, now)
		now = p.pausedUntil
	}
	if waited := now.Sub(at(0)); waited < 5*time.Hour {
		t.Errorf("the run gave up after %v, before a limit of five hours would end", waited)
	}
}

func TestStartsAreStaggered(t *testing.T) {
	var p pace
	for _, c := range []struct{ at, wait int }{{0, 0}, {0, 2}, {1, 1}, {2, 0}, {3, 1}} {
		if got := p.start(2*time.Second, at(c.at)); max(got, 0) != time.Duration(c.wait)*time.Second {
			t.Errorf("a start at %d s must wait %v, want %d s", c.at, got, c.wait)
		}
	}
}

func TestStepsArePreparedAheadOnlyIfThatTakesTime(t *testing.T) {
	for preparing, want := range map[time.Duration]int{time.Second: 0, time.Minute: 2, time.Hour: 4} {
		p := pace{preparing: preparing, atWork: 5 * time.Minute}
		if got := p.ahead(8); got != want {
			t.Errorf("with %v of preparing, %d steps are ahead, want %d", preparing, got, want)
		}
	}
}
