// Package when reads the times and durations that people and other trackers write.
// It reads no clock: callers say what time it is.
package when

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// Duration reads a length of time such as 90s, 1h30m, 2d or 1d12h. A day is 24 hours.
func Duration(text string) (time.Duration, bool) {
	number, rest, hasDays := strings.Cut(text, "d")
	if !hasDays {
		d, err := time.ParseDuration(text)
		return d, err == nil
	}
	days, err := strconv.ParseUint(number, 10, 64)
	if err != nil || days > math.MaxInt64/uint64(day) {
		return 0, false
	}
	whole := time.Duration(days) * day
	if rest == "" {
		return whole, true
	}
	part, err := time.ParseDuration(rest)
	return whole + part, err == nil && part >= 0 && whole+part >= whole
}

var layouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05",
	"2006-01-02T15:04Z07:00", "2006-01-02T15:04Z0700", "2006-01-02T15:04Z07", "2006-01-02T15:04", time.DateOnly,
}

// In reads an ISO 8601 date or time, with a T or a space between the two. One that
// names no zone is taken in the given one, and a date is its first moment.
func In(zone *time.Location, text string) (time.Time, bool) {
	text = strings.Replace(text, " ", "T", 1)
	for _, layout := range layouts {
		t, err := time.ParseInLocation(layout, text, zone)
		if err == nil && layout == time.DateOnly && t.Format(layout) != text {
			_, t = t.ZoneBounds() // the clocks skipped midnight, so the day starts when they change
		}
		if year := t.UTC().Year(); err == nil && year >= 1 && year <= 9999 { // JSON holds no other
			return t.UTC(), true
		}
	}
	return time.Time{}, false
}

// Future reads what a person typed: a local date or time, or a duration from now.
func Future(text string, now time.Time) (time.Time, bool) {
	if d, ok := Duration(text); ok {
		return now.Add(d).Truncate(time.Second), true
	}
	return In(time.Local, text)
}

// Past reads what a person typed: a local date or time, or a duration before now.
func Past(text string, now time.Time) (time.Time, bool) {
	if d, ok := Duration(text); ok && d >= 0 {
		return now.Add(-d), true
	}
	return In(time.Local, text)
}

// Written is a time in a file that a person writes. It is read as a local date or time.
type Written time.Time

// ErrMalformed says what a [Written] must look like.
var ErrMalformed = errors.New("a date such as 2030-12-31 or an RFC 3339 time")

// UnmarshalText implements [encoding.TextUnmarshaler].
func (w *Written) UnmarshalText(text []byte) error {
	t, ok := In(time.Local, string(text))
	if !ok {
		return ErrMalformed
	}
	*w = Written(t)
	return nil
}

// MarshalText writes the time with its zone, so that it means the same everywhere.
func (w Written) MarshalText() ([]byte, error) { return time.Time(w).MarshalText() }

// Equal reports whether two times are the same moment.
func (w Written) Equal(other Written) bool { return time.Time(w).Equal(time.Time(other)) }
