package client

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The ways in which clients say when a limit ends.
var (
	statedInstant = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\|(\d{10})\b|\b(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d))`)
	})
	statedWait = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:again|retry|retrying|resets?) (?:in|after) ` +
			`((?:[\d.]+ ?[dhms][a-z]*,? ?(?:and )?)+)`)
	})
	waitPart    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\d.]+) ?(ms|milli|[dhms])`) })
	statedClock = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:again at|resets?(?: at)?) ` +
			`(?:([a-z]{3} \d+)[a-z]*,? (?:\d{4},? )?(?:at )?)?` +
			`(\d\d?)(?::(\d\d))? ?([ap])m(?: \(([\w/+-]+)\))?`)
	})
)

// statedTime returns the time at which a message says to try again, or the zero time.
func statedTime(message string, now time.Time) time.Time {
	if m := statedInstant().FindStringSubmatch(message); m != nil {
		if seconds, err := strconv.ParseInt(m[1], 10, 64); err == nil {
			return time.Unix(seconds, 0)
		}
		if at, _ := time.Parse(time.RFC3339, m[2]); at.After(now) { // an earlier one is a log's timestamp
			return at
		}
	}
	if m := statedWait().FindStringSubmatch(message); m != nil {
		return now.Add(waitOf(m[1]))
	}
	if m := statedClock().FindStringSubmatch(message); m != nil {
		if zone, err := time.LoadLocation(m[5]); m[5] != "" && err == nil {
			now = now.In(zone)
		}
		hour, _ := strconv.Atoi(m[2])
		minute, _ := strconv.Atoi(m[3])
		if hour %= 12; strings.EqualFold(m[4], "p") {
			hour += 12
		}
		return nextTime(now, m[1], hour, minute)
	}
	return time.Time{}
}

// waitOf reads a wait such as "2 days 3 hours" or "1m30.5s".
func waitOf(words string) (wait time.Duration) {
	for _, part := range waitPart().FindAllStringSubmatch(strings.ToLower(words), -1) {
		unit := strings.NewReplacer("milli", "ms", "d", "h").Replace(part[2])
		length, _ := time.ParseDuration(part[1] + unit)
		if part[2] == "d" {
			length *= 24
		}
		wait += length
	}
	return wait
}

// nextTime returns the next time of day, on a date such as "Jan 2" if there is one.
// A time that has only just passed is meant as it is, since messages leave out the seconds.
func nextTime(now time.Time, date string, hour, minute int) time.Time {
	recent := now.Add(-5 * time.Minute)
	if day, err := time.Parse("Jan 2", date); err == nil {
		at := time.Date(recent.Year(), day.Month(), day.Day(), hour, minute, 0, 0, now.Location())
		if at.Before(recent.AddDate(0, -1, 0)) {
			return at.AddDate(1, 0, 0)
		}
		return at
	}
	at := time.Date(recent.Year(), recent.Month(), recent.Day(), hour, minute, 0, 0, now.Location())
	if at.Before(recent) {
		return at.AddDate(0, 0, 1)
	}
	return at
}
