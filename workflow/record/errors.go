package record

import (
	"errors"
	"fmt"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/remedy"
)

// A Code says what kind of failure an [Error] is. Codes are public interface.
type Code string

// The error codes.
const (
	NotFound        Code = "not_found"
	Conflict        Code = "conflict"
	Invalid         Code = "invalid"
	PlanNotApproved Code = "plan_not_approved"
	Unavailable     Code = "unavailable"
	Usage           Code = "usage"
	Internal        Code = "internal"
)

// An Error is a failure with its cause and, where there is one, the next step.
type Error struct {
	Code    Code
	Message string
	Hint    string // the next step, in words
	// Remedy is the next step as a value, if [Error.WithRemedy] set it.
	Remedy remedy.Remedy
	Data   any // details for a program, as a JSON-encodable record
	cause  error
}

// Errorf returns an error with this code. %w wraps a cause.
func (c Code) Errorf(format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: c, Message: err.Error(), cause: errors.Unwrap(err)}
}

// Wrap gives this code to an error that has none. It returns nil for nil.
func (c Code) Wrap(err error) error {
	if _, coded := errors.AsType[*Error](err); coded || err == nil {
		return err
	}
	return c.Errorf("%w", err)
}

// CodeOf returns the code of an error: [Internal] if it has none, "" for nil.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](Internal.Wrap(err)); ok {
		return e.Code
	}
	return ""
}

// HintOf returns the next step that an error names, or "".
func HintOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Hint
	}
	return ""
}

// RemedyOf returns the next step that an error names.
func RemedyOf(err error) remedy.Remedy {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Remedy
	}
	return remedy.Remedy{}
}

// WithRemedy sets the next step.
func (e *Error) WithRemedy(r remedy.Remedy) *Error {
	e.Remedy = r
	e.Hint = r.String()
	return e
}

// WithHint sets a next step that is advice in words. For one command of stint, use [Error.WithRemedy].
func (e *Error) WithHint(format string, args ...any) *Error {
	return e.WithRemedy(remedy.Advice(format, args...))
}

// WithData sets the details.
func (e *Error) WithData(data any) *Error {
	e.Data = data
	return e
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// List names the first few items for a message, and counts the rest.
func List[T any](items []T) string { return lists.Join(items, ", ", 20) }

// Gist is as much of a text as a message quotes.
func Gist(body string) string { return text.Cut(text.Line(body), 160) }

// ErrNoStore is the cause of the error for a repository that has no store yet.
var ErrNoStore = errors.New("this repository has no stint store")

// NoStore returns the error for a repository that has no store yet.
func NoStore() error {
	return NotFound.Errorf("%w", ErrNoStore).
		WithHint("%s, or if the store is on another remote, %s", remedy.Init(), remedy.SyncWithRemote())
}
