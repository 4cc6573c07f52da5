package run

import (
	"fmt"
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
	// failure is why no agent will start any more.
	failure *steps.Need
}

// nextStart reserves a time for a start, at least gap after the last one.
func (p *pace) nextStart(gap time.Duration, now time.Time) time.Time {
	p.lastStart = later(now, p.lastStart.Add(gap))
	return p.lastStart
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

// working takes a sign that a client works.
func (p *pace) working() {
	p.worked = true
	p.failedStarts = 0
	p.limits = 0
}

// ended takes how an attempt ended.
func (p *pace) ended(name client.Name, out client.Outcome, startedAt, now time.Time) {
	fresh := !startedAt.Before(p.countedAt)
	switch {
	case out.Ending.HadChance():
		p.working()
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
