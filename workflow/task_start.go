package workflow

import (
	"github.com/stint/stint/workflow/record"
)

// WorkIn says which checkout the caller is in. A claim or a link of a file then records the task's start there.
func (tx *Tx) WorkIn(start *record.Start) { tx.start = start }

func (tx *Tx) recordStart(t *record.Task) {
	if tx.start != nil && t.StartIn(tx.start.Checkout) == nil {
		t.Starts = append(t.Starts, *tx.start)
	}
}

// recordLinking notes the checkout in which a task's files are linked, and reports whether that
// changed the task.
func (tx *Tx) recordLinking(t *record.Task) bool {
	if tx.start == nil || t.Frozen() || t.LinkedIn == tx.start.Checkout {
		return false
	}
	tx.recordStart(t)
	t.LinkedIn = tx.start.Checkout
	return true
}
