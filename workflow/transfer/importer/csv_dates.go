package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/stint/stint/workflow/record"
)

// A DateOrder says how to read a date such as 03/04/2026.
type DateOrder string

// The orders of a date.
const (
	DayFirst   DateOrder = "day-first"
	MonthFirst DateOrder = "month-first"
)

// Choices lists the orders.
func (DateOrder) Choices() []string { return []string{string(DayFirst), string(MonthFirst)} }

// A dateReader reads the dates that trackers export and that spreadsheets save.
type dateReader struct {
	order DateOrder
	// clock matches the time of day that ends a value: hour, minute, seconds, AM or PM, and zone.
	clock *regexp.Regexp
}

func newDateReader(order DateOrder) *dateReader {
	return &dateReader{order: order, clock: regexp.MustCompile(`(?i)(?:T|[\s,]+(?:at )?)(\d\d?):(\d\d)` +
		`(?::(\d\d(?:\.\d+)?))?[\s\pZ]*([ap]m)?\s*(?:GMT|UTC|Z)?(?:([+-]\d\d):?(\d\d)?)?(?: \(.*\))?$`)}
}

// A writtenDate is a value that is meant as a date, with its line.
type writtenDate struct {
	value string
	line  int
}

// settle fixes the order of day and month, if any date needs it, from the dates that can be read only
// one way. It returns a warning that says so, and refuses dates that leave the order open.
func (d *dateReader) settle(dates []writtenDate) (warning string, _ error) {
	if d.order != "" {
		return "", nil
	}
	var open, dayFirst, monthFirst writtenDate
	for _, date := range dates {
		byDay, canBeByDay := d.readAs(DayFirst, date.value)
		byMonth, canBeByMonth := d.readAs(MonthFirst, date.value)
		switch {
		case canBeByDay && canBeByMonth && !byDay.Equal(byMonth):
			open = cmp.Or(open, date)
		case canBeByDay && !canBeByMonth:
			dayFirst = cmp.Or(dayFirst, date)
		case canBeByMonth && !canBeByDay:
			monthFirst = cmp.Or(monthFirst, date)
		}
	}
	if open.line == 0 {
		return "", nil
	}
	if (dayFirst.line == 0) == (monthFirst.line == 0) {
		return "", record.Invalid.Errorf("the date %.40q on line %d may have its day or its month first",
			open.value, open.line).WithHint("add --dates %s or --dates %s", DayFirst, MonthFirst)
	}
	d.order = DayFirst
	if monthFirst.line != 0 {
		d.order = MonthFirst
	}
	proof := cmp.Or(dayFirst, monthFirst)
	return fmt.Sprintf("dates such as %.40q were read %s, as %.40q on line %d must be",
		open.value, d.order, proof.value, proof.line), nil
}

// read returns a time in the zone in which it was written, or else in UTC.
func (d *dateReader) read(value string) (time.Time, bool) {
	if d.order != "" {
		return d.readAs(d.order, value)
	}
	if t, ok := d.readAs(DayFirst, value); ok { // settle found no date that can be read both ways
		return t, true
	}
	return d.readAs(MonthFirst, value)
}

func (d *dateReader) readAs(order DateOrder, value string) (time.Time, bool) {
	clock := "00:00:00 +0000"
	if m := d.clock.FindStringSubmatch(value); m != nil {
		value = strings.TrimSuffix(value, m[0])
		hour, _ := strconv.Atoi(m[1])
		if strings.EqualFold(m[4], "pm") {
			hour = hour%12 + 12
		} else if m[4] != "" {
			hour %= 12
		}
		clock = fmt.Sprintf("%02d:%s:%s %s%s", hour, m[2], cmp.Or(m[3], "00"), cmp.Or(m[5], "+00"), cmp.Or(m[6], "00"))
	}
	layouts := []string{"2006 1 2", "2 Jan 06", "2 Jan 2006", "Jan 2 2006", "Jan 2 06", "2006 Jan 2", "20060102"}
	if order == DayFirst {
		layouts = append(layouts, "2 1 2006", "2 1 06")
	} else {
		layouts = append(layouts, "1 2 2006", "1 2 06")
	}
	plain := dateWords(value) + " " + clock
	for _, layout := range layouts {
		t, err := time.Parse(layout+" 15:04:05 -0700", plain)
		if year := t.UTC().Year(); err == nil && year >= 1 && year <= 9999 { // JSON holds no other
			return t.Truncate(time.Millisecond), true
		}
	}
	return time.Time{}, false
}

// dateWords turns "Tuesday, March 3rd, 2026" into "mar 3 2026".
func dateWords(date string) string {
	words := strings.FieldsFunc(strings.ToLower(date), partsWords)
	if len(words) == 4 && unicode.IsLetter(rune(words[0][0])) {
		words = words[1:] // the weekday
	}
	for i, word := range words {
		if number := strings.TrimRight(word, "stndrh"); isNumeral(number) {
			words[i] = number
		}
		for month := time.January; month <= time.December && len(word) > 3; month++ {
			if strings.HasPrefix(strings.ToLower(month.String()), word) {
				words[i] = word[:3]
			}
		}
	}
	return strings.Join(words, " ")
}
