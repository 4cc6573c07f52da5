package presence

import (
	"context"
	"time"

	"github.com/stint/stint/workflow/record"
)

const lookInterval = 100 * time.Millisecond

// AskToStop asks a run or one attempt to end. No token is used twice, so a request can reach no other.
func (c Clone) AskToStop(token, by string) error {
	return record.Unavailable.Wrap(c.dir.Replace(token+stopSuffix, []byte(by)))
}

// WhoStops returns who has asked a run or an attempt to end, or "".
func (c Clone) WhoStops(token string) string {
	by, _ := c.dir.Read(token + stopSuffix) // the next look tries again
	return string(by)
}

// Stoppable returns a context that also ends when someone asks a run or an attempt to stop. finish ends the
// watch, and returns who has asked, or "".
func (c Clone) Stoppable(parent context.Context, token string) (_ context.Context, finish func() (by string)) {
	ctx, cancel := context.WithCancel(parent)
	go func() {
		defer cancel()
		for ctx.Err() == nil && c.WhoStops(token) == "" {
			time.Sleep(lookInterval)
		}
	}()
	return ctx, func() string {
		cancel()
		defer c.forgetRequest(token)
		return c.WhoStops(token)
	}
}
