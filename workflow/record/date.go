package record

import (
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/when"
)

// A Date is a day of the calendar, such as 2030-01-31, and the same day in every time zone.
// Dates compare as texts do. The empty date is none.
type Date string

// DateOf returns the day that it is at some moment, in the local time zone.
func DateOf(t time.Time) Date { return Date(t.Local().Format(time.DateOnly)) }

// Start returns the day's first moment in the local time zone, or the zero time for no date.
func (d Date) Start() time.Time {
	t, _ := when.In(time.Local, string(d))
	return t
}

// Plus returns the date some days later.
func (d Date) Plus(days int) Date { return Date(d.utc().AddDate(0, 0, days).Format(time.DateOnly)) }

// DaysSince counts the days from an earlier date.
func (d Date) DaysSince(earlier Date) int { return int(d.utc().Sub(earlier.utc()) / (24 * time.Hour)) }

func (d Date) utc() time.Time {
	t, _ := time.Parse(time.DateOnly, string(d))
	return t
}

// ParseDate reads what a person typed: a date, a time, a duration from now, today, tomorrow, yesterday or a weekday.
func ParseDate(text string, now time.Time) (Date, bool) {
	t, ok := when.Day(text, now)
	_, isDuration := when.Duration(strings.TrimLeft(text, "+-"))
	minutes := isDuration && strings.HasSuffix(text, "m") // which whoever names a day would mean as months
	return DateOf(t), ok && !minutes
}

func (f *Faults) date(place string, d Date) {
	if _, err := time.Parse(time.DateOnly, string(d)); d != "" && err != nil {
		f.Add(place, "must be a date such as 2030-01-31, not %.40q", d)
	}
}
