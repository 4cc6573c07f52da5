// Package when reads the times and durations that people and other trackers write.
// It reads no clock: callers say what time it is.
package when

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// Duration reads a length of time such as 90s, 1h30m, 2d, 1d12h or 2w. A day is 24 hours, and a week 7 days.
func Duration(text string) (time.Duration, bool) {
	at := strings.IndexAny(text, "dw")
	if at < 0 {
		d, err := time.ParseDuration(text)
		return d, err == nil
	}
	unit := day
	if text[at] == 'w' {
		unit = 7 * day
	}
	count, err := strconv.ParseUint(text[:at], 10, 64)
	if err != nil || count > math.MaxInt64/uint64(unit) {
		return 0, false
	}
	whole := time.Duration(count) * unit
	if text[at+1:] == "" {
		return whole, true
	}
	part, err := time.ParseDuration(text[at+1:])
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

// Future reads what a person typed: a local date or time, a duration from now, or a day such as tomorrow.
func Future(text string, now time.Time) (time.Time, bool) {
	if d, ok := Duration(text); ok {
		return now.Add(d).Truncate(time.Second), true
	}
	if day, ok := namedDay(text, now); ok {
		text = day.Format(time.DateOnly)
	}
	return In(time.Local, text)
}

// namedDay reads today, tomorrow, yesterday, and a weekday, which is the next such day from today on.
func namedDay(text string, now time.Time) (time.Time, bool) {
	word := strings.ToLower(strings.TrimSpace(text))
	now = now.Local()
	if at := slices.Index([]string{"yesterday", "today", "tomorrow"}, word); at >= 0 {
		return now.AddDate(0, 0, at-1), true
	}
	for ahead := range 7 {
		then := now.AddDate(0, 0, ahead)
		if name := strings.ToLower(then.Weekday().String()); word == name || word == name[:3] {
			return then, true
		}
	}
	return time.Time{}, false
}

// Day is [Future] for a value of which only the day counts. It also takes a duration back from now, such as -2d.
func Day(text string, now time.Time) (time.Time, bool) {
	word := strings.ToLower(strings.TrimSpace(text))
	now = now.Local()
	if day, ok := namedDay(word, now); ok {
		return day, true
	}
	length, back := strings.CutPrefix(strings.TrimPrefix(word, "+"), "-")
	d, ok := Duration(length)
	if !ok {
		return In(time.Local, strings.TrimSpace(text))
	}
	if back {
		d = -d
	}
	return now.AddDate(0, 0, int(d/day)).Add(d % day), true // a day is one of the calendar, though the clocks change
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
