package command

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// An Envelope is the reply of every command.
type Envelope struct {
	OK    bool        `json:"ok"`
	Error string      `json:"error,omitempty"`
	Code  record.Code `json:"code,omitempty"`
	Hint  string      `json:"hint,omitempty"`
	Data  any         `json:"data,omitempty"`
	Meta  Meta        `json:"meta,omitzero"`
	// Remedy is the hint as a value, for an adapter that words it in its own way.
	Remedy remedy.Remedy `json:"-"`
}

// Meta is what a reply says about its data.
type Meta struct {
	// Truncated is set under a limit, and says whether there is more.
	Truncated *bool `json:"truncated,omitempty"`
	// Plan is the active plan, if the command used it.
	Plan   string `json:"plan,omitempty"`
	DryRun bool   `json:"dry_run,omitempty"`
	// Unpublished counts this clone's commits that the remote lacks.
	Unpublished int `json:"unpublished,omitempty"`
	// AgeSeconds is how old a read is, if the clone has not heard from its remote for over 30 seconds.
	AgeSeconds int `json:"age_seconds,omitempty"`
	// Waiting is what an abandoned task has left waiting.
	Waiting []insight.Waiter `json:"waiting,omitempty"`
	// Stale is what a change of requirement has voided.
	Stale *workflow.Stale `json:"stale,omitempty"`
	// LeftOut is what a bounded reply has no room for.
	LeftOut []insight.Omission `json:"left_out,omitempty"`
	// Notices tell what else the caller should know.
	Notices []string `json:"notices,omitempty"`
}

// Notice adds a notice to the reply, unless it is there already: a transaction may run more than once.
func (c *Call) Notice(format string, args ...any) {
	if notice := fmt.Sprintf(format, args...); !slices.Contains(c.Meta.Notices, notice) {
		c.Meta.Notices = append(c.Meta.Notices, notice)
	}
}

// NoticeSync tells what an exchange with the remote did. That has happened
// even if the call then fails, so a failure reports these notices too.
func (c *Call) NoticeSync(notices []string) {
	c.Meta.Notices = append(c.Meta.Notices, notices...)
	c.syncNotices = append(c.syncNotices, notices...)
}

// Text is data that a terminal gets as it is, outside the envelope.
type Text string

// Streamed is the data of a command that has sent all it had through [Call.Emit].
type Streamed struct{}

// Failure wraps an error. cmd may be nil.
func Failure(err error, cmd *Command) Envelope {
	cause, _ := errors.AsType[*record.Error](record.Internal.Wrap(err))
	e := Envelope{Error: err.Error(), Code: cause.Code, Hint: cause.Hint, Remedy: cause.Remedy, Data: cause.Data}
	if e.Code == record.Usage && e.Hint == "" {
		e.Hint = "stint --help"
		if cmd != nil {
			e.Hint = "stint " + cmd.Path + " --help"
		}
	}
	return e
}

// A Limit caps the length of a list. Zero is no cap.
type Limit int

// UnmarshalFlag refuses a negative limit.
func (l *Limit) UnmarshalFlag(value string) error {
	n, err := strconv.Atoi(value)
	if err != nil {
		return record.Usage.Errorf("a limit must be a whole number, not %q", value)
	}
	if n < 0 {
		return record.Invalid.Errorf("a limit must not be negative; 0 means none")
	}
	*l = Limit(n)
	return nil
}

// Take collects a list up to a limit, and says in the reply whether there is more.
func Take[T any](c *Call, limit Limit, items iter.Seq[T]) []T {
	return TakeInto([]T{}, c, limit, items)
}

// TakeInto is [Take] into a slice that the caller has sized.
func TakeInto[T any](taken []T, c *Call, limit Limit, items iter.Seq[T]) []T {
	more := false
	for item := range items {
		if limit > 0 && len(taken) == int(limit) {
			more = true
			break
		}
		taken = append(taken, item)
	}
	c.SetTruncated(limit, more)
	return taken
}

// SetTruncated says in the reply whether a limit, if there is one, left anything out.
func (c *Call) SetTruncated(limit Limit, more bool) {
	if limit > 0 {
		c.Meta.Truncated = &more
	}
}
