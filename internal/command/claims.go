package command

import (
	"sync"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// Claims remembers the claims that a long-lived caller has made, by their tokens.
// That tells it from another process that claims the same task under the same name.
type Claims struct {
	mutex  sync.Mutex
	tokens map[claimKey]string
}

// A claimKey has the holder too, because agents of several names may share one caller.
type claimKey struct{ taskUID, holder string }

// Add remembers the claim on a task. It does nothing if c is nil.
func (c *Claims) Add(t *record.Task) {
	if c == nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.tokens == nil {
		c.tokens = map[claimKey]string{}
	}
	c.tokens[claimKey{t.UID, t.ClaimedBy}] = t.ClaimToken
}

// tokensOf returns the tokens of a holder's claims, or none if c is nil.
func (c *Claims) tokensOf(holder string) (tokens []string) {
	if c == nil {
		return nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for key, token := range c.tokens {
		if key.holder == holder {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// underClaims makes a rule act under the claims that the call is known to have made, and know git's people.
func (c *Call) underClaims(rule func(*workflow.Tx) error) func(*workflow.Tx) error {
	tokens := c.Claims.tokensOf(c.ActorName())
	if token := c.Env("STINT_CLAIM"); token != "" {
		tokens = append(tokens, token)
	}
	people := c.People()
	caller := c.CallerName()
	return func(tx *workflow.Tx) error {
		tx.CalledBy(caller)
		tx.Consult(people)
		tx.ActUnder(tokens...)
		return rule(tx)
	}
}
