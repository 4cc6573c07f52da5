package state

import (
	"github.com/stint/stint/workflow/record"
)

func (c Catalog) indexClash(n *record.Note) {
	if n.Conflict != nil && n.ResolvedAt == nil {
		c.Set(clashKey(n), "")
	} else if n.Conflict != nil {
		c.Delete(clashKey(n))
	}
}
