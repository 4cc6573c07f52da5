package workflow

import (
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// A Tx is one change in the making. Its methods are the rules, and its queries
// see what it has changed. After any error, return it: the change is dropped.
type Tx struct {
	*View
	raw *state.Writer
	// claims are the tokens of the claims that the caller acts under; see [Tx.ActUnder].
	claims []string
	// standing is whose claims the caller may end; see [Tx.ActFor].
	standing Standing
	// start is where the caller stands; see [Tx.WorkIn].
	start *record.Start
	stale Stale
	// postponed is not nil during a batch; see [Tx.afterBatch].
	postponed []func() error
}

// Rules returns the rules over a raw writer. Only the packages below workflow have one.
func Rules(w *state.Writer) *Tx { return &Tx{View: w.View, raw: w} }

// State returns the raw writer. Only the packages below workflow have the key.
func (tx *Tx) State(state.Key) *state.Writer { return tx.raw }

// Actor returns who makes the change.
func (tx *Tx) Actor() string { return tx.raw.Actor() }

// CalledBy records who asked for the change, which makes it theirs to undo. That is not the actor if
// they act in an agent's name.
func (tx *Tx) CalledBy(name string) { tx.raw.Caller = name }
