package command

import (
	"maps"
	"slices"
	"sync"

	"github.com/stint/stint/workflow"
)

// Claims remembers the claims that a long-lived caller has made, by their tokens.
// That tells it from another process that claims the same task under the same name.
type Claims struct {
	mutex  sync.Mutex
	tokens map[string]string // by the uid of the task
}

// add does nothing on nil, as does list.
func (c *Claims) add(t *workflow.Task) {
	if c == nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.tokens == nil {
		c.tokens = map[string]string{}
	}
	c.tokens[t.UID] = t.ClaimToken
}

func (c *Claims) list() []string {
	if c == nil {
		return nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Collect(maps.Values(c.tokens))
}

// underClaims makes a rule act under the claims that the call is known to have made.
func (c *Call) underClaims(rule func(*workflow.Tx) error) func(*workflow.Tx) error {
	tokens := c.Claims.list()
	if token := c.env("STINT_CLAIM"); token != "" {
		tokens = append(tokens, token)
	}
	return func(tx *workflow.Tx) error {
		tx.ActUnder(tokens...)
		return rule(tx)
	}
}
