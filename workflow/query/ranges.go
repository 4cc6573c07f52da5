package query

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/stint/stint/internal/lib/when"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// A span is all that one value stands for, such as the moments of a day.
type span[T cmp.Ordered] struct{ first, last T }

// An interval is what a comparison or a range admits. A nil end is open.
type interval[T cmp.Ordered] struct {
	low, high *T
	// strict leaves out the ends themselves.
	strict bool
}

func (i interval[T]) contains(x T) bool {
	if i.strict {
		return (i.low == nil || x > *i.low) && (i.high == nil || x < *i.high)
	}
	return (i.low == nil || x >= *i.low) && (i.high == nil || x <= *i.high)
}

// from returns the rest of a value, from a byte on.
func (v value) from(offset int) value {
	return value{column: v.column + utf8.RuneCountInString(v.text[:offset]), text: v.text[offset:]}
}

// readRange reads X, >X, >=X, <X, <=X or X..Y, in which * leaves an end open.
// read is told whether its value stands alone.
func readRange[T cmp.Ordered](v value, read func(v value, alone bool) (span[T], error)) (interval[T], error) {
	operator := v.text[:len(v.text)-len(strings.TrimLeft(v.text, "<>="))]
	if low, _, isRange := strings.Cut(v.text, ".."); isRange && operator == "" {
		return readEnds(value{column: v.column, text: low}, v.from(len(low)+2), read)
	}
	s, err := read(v.from(len(operator)), operator == "" || operator == "=")
	switch operator {
	case "", "=":
		return interval[T]{low: &s.first, high: &s.last}, err
	case ">":
		return interval[T]{low: &s.last, strict: true}, err
	case ">=":
		return interval[T]{low: &s.first}, err
	case "<":
		return interval[T]{high: &s.first, strict: true}, err
	case "<=":
		return interval[T]{high: &s.last}, err
	}
	return interval[T]{}, errorAt(v.column, "%.10q is no comparison; choose from >, >=, < and <=", operator)
}

func readEnds[T cmp.Ordered](low, high value, read func(value, bool) (span[T], error)) (i interval[T], _ error) {
	if low.text != "*" {
		s, err := read(low, false)
		if err != nil {
			return i, err
		}
		i.low = &s.first
	}
	if high.text != "*" {
		s, err := read(high, false)
		if err != nil {
			return i, err
		}
		i.high = &s.last
	}
	if i.low != nil && i.high != nil && *i.low > *i.high {
		return i, errorAt(low.column, "this range ends before it starts; write %.40s..%.40s", high.text, low.text)
	}
	return i, nil
}

// rangeKey reads the values of a key that can be compared. A task without a value is in no range.
func rangeKey(
	column state.Column, read func(*Query, value, bool) (span[string], error),
) func(*Query, value) (condition, error) {
	return func(q *Query, v value) (condition, error) {
		cells, err := readRange(v, func(v value, alone bool) (span[string], error) { return read(q, v, alone) })
		return cellIs(column, func(cell string) bool { return cell != "" && cells.contains(cell) }), err
	}
}

func only(cell string) span[string] { return span[string]{first: cell, last: cell} }

func (q *Query) prioritySpan(v value, _ bool) (span[string], error) {
	var p record.Priority
	if p.UnmarshalFlag(v.text) != nil || p < record.Low || p > record.Urgent {
		return span[string]{}, v.unknown("priority", record.PriorityNames())
	}
	return only(state.PriorityCell(p)), nil
}

func (q *Query) estimateSpan(v value, _ bool) (span[string], error) {
	e := record.Estimate(record.Normalize(v.text))
	if _, ok := e.Hours(); !ok {
		return span[string]{}, errorAt(v.column,
			"%.40q is no estimate; write points, such as 3, or a time, such as 4h", v.text)
	}
	return only(state.EstimateCell(e)), nil
}

func (q *Query) daySpan(v value, _ bool) (span[string], error) {
	day, ok := record.ParseDate(v.text, q.view.Now())
	if !ok {
		return span[string]{}, v.noDate()
	}
	return only(string(day)), nil
}

// pastSpan reads when something happened. A time or a duration is a moment, but alone it stands for its day.
func (q *Query) pastSpan(v value, alone bool) (span[string], error) {
	if d, isDuration := when.Duration(v.text); isDuration && d > 0 {
		return span[string]{}, errorAt(v.column, "%.40s is in the future; for the past write -%.40[1]s", v.text)
	}
	moment, wholeDay, ok := readPast(v.text, q.view.Now())
	if !ok {
		return span[string]{}, v.noDate()
	}
	if !wholeDay && !alone {
		return only(timeCell(moment)), nil
	}
	first := record.DateOf(moment).Start()
	next := record.DateOf(first.Local().Add(36 * time.Hour)).Start() // whether the day has 23 hours or 25
	return span[string]{first: timeCell(first), last: timeCell(next.Add(-time.Millisecond))}, nil
}

// readPast is [when.Day], but a weekday is the latest such day. A date or the name of a day gives its first moment.
func readPast(text string, now time.Time) (moment time.Time, wholeDay, ok bool) {
	moment, ok = when.Day(text, now)
	named := !strings.ContainsAny(text, "0123456789")
	if named && moment.After(now) && !strings.EqualFold(text, "tomorrow") {
		moment = moment.AddDate(0, 0, -7)
	}
	if _, err := time.Parse(time.DateOnly, text); err == nil || named {
		return record.DateOf(moment).Start(), true, ok
	}
	return moment, false, ok
}

// Since reads the start of a period that ends now. It takes what closed: does, and 7d for -7d.
func Since(text string, now time.Time) (time.Time, bool) {
	start, ok := when.Past(text, now)
	if !ok {
		start, _, ok = readPast(text, now)
	}
	return start, ok && !start.After(now)
}

func timeCell(t time.Time) string { return state.NumberCell(t.UnixMilli()) }

func (v value) noDate() error {
	days := strings.Fields("today yesterday tomorrow monday tuesday wednesday thursday friday saturday sunday")
	if nearest, ok := nearestTo(v.text, days); ok {
		return errorAt(v.column, "%.40q is no date; the nearest is %s", v.text, nearest)
	}
	return errorAt(v.column, "%.40q is no date; write one such as 2030-01-31, today, friday or -7d", v.text)
}
