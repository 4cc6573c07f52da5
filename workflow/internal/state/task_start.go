package state

import (
	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/workflow/record"
)

// indexCheckout notes where a task last left a change, if anywhere.
func (c Catalog) indexCheckout(t *record.Task) {
	key := index.Key(leftChanges, int64(t.ID))
	if works := t.LeftInCheckout(); len(works) > 0 {
		c.Set(key, works[len(works)-1].Origin)
	} else if _, listed := c.Get(key); listed {
		c.Delete(key)
	}
}
