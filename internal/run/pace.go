package run

import (
	"fmt"
	"math"
	"time"

	"github.com/stint/stint/internal/run/client"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

const (
	// mostFailedStarts in a row stop a run. Each but the first is tried alone, after startPause.
	mostFailedStarts = 3
	startPause       = 500 * time.Millisecond

	// A usage limit that names no time pauses a run for limitPause, and twice as long each time
	// up to longestPause. After mostLimits in a row, which takes some hours, the run stops.
	limitPause   = 5 * time.Second
	longestPause = 30 * time.Minute
	mostLimits   = 20
)

// A pace says when agents may start, from how the clients have behaved. It reads no clock.
type pace struct {
	lastStart   time.Time
	pausedUntil time.Time
	// worked is set once any agent has had its chance.
	worked bool
	// Agents that fail together are one failure, so these count only the attempts that began after the
	// last one that was counted, which ended at countedAt.
	failedStarts, limits int
	countedAt            time.Time
	// These add up how long steps took before their agents could start, and how long the agents then took.
	preparing, atWork time.Duration
	// failure is why no agent will start any more.
	failure *steps.Need
}

// start records a start, unless that would be less than gap after the last. Then it returns how long to wait.
func (p *pace) start(gap time.Duration, now time.Time) (wait time.Duration) {
	if wait = p.lastStart.Add(gap).Sub(now); wait <= 0 {
		p.lastStart = now
	}
	return wait
}

// ahead returns how many more steps to prepare, so that no agent's place stands empty while a tree is
// set up. That is none if setting up takes little time beside the agents' work.
func (p *pace) ahead(room int) int {
	if p.atWork == 0 {
		return 0
	}
	return min(int(math.Round(float64(room)*p.preparing.Seconds()/p.atWork.Seconds())), room/2)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// room returns how many agents may be at work. While the client seems broken or limited, one finds out.
func (p *pace) room(jobs int, now time.Time) int {
	switch {
	case p.failure != nil || now.Before(p.pausedUntil):
		return 0
	case p.suspect() || p.limits > 0:
		return 1
	}
	return jobs
}

// suspect reports whether it is more likely the client that fails than a task.
func (p *pace) suspect() bool { return p.failedStarts > 1 || p.failedStarts == 1 && !p.worked }

// ended takes how an attempt ended.
func (p *pace) ended(name client.Name, out client.Outcome, startedAt, now time.Time) {
	fresh := !startedAt.Before(p.countedAt)
	switch {
	case out.Ending.HadChance():
		p.atWork += now.Sub(startedAt)
		p.worked = true
		p.failedStarts = 0
		p.limits = 0
	case out.Ending == record.LoggedOut:
		p.fail("%s cannot be used: %s", name, out.Detail)
	case out.Ending == record.Limited:
		p.pausedUntil = later(p.pausedUntil, out.RetryAt)
		if !fresh {
			return
		}
		p.countedAt = now
		p.limits++
		if !out.RetryAt.After(now) || p.limits > 1 { // a stated time that did not hold is not believed alone
			p.pausedUntil = later(p.pausedUntil, now.Add(min(limitPause<<(p.limits-1), longestPause)))
		}
		if p.limits >= mostLimits {
			p.fail("%s has reported a usage limit %d times in a row: %s", name, p.limits, out.Detail)
		}
	case out.Ending == record.Unstarted && fresh:
		p.countedAt = now
		p.failedStarts++
		if p.suspect() {
			p.pausedUntil = later(p.pausedUntil, now.Add(startPause))
		}
		if p.failedStarts >= mostFailedStarts {
			p.fail("%d attempts in a row failed at their start, in %s: %s", p.failedStarts, name, out.Detail)
		}
	}
}

func (p *pace) fail(format string, args ...any) {
	p.failure = &steps.Need{
		Reason: fmt.Sprintf(format, args...),
		Fix:    remedy.Advice("mend that, and run the same command again; stint run log has what it printed"),
	}
}
