package client

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/stint/stint/workflow/record"
)

// The clients' own messages, from the start of a line. They are tight, since a task may be about limits or logins.
var (
	limitMessage = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(ERROR: |Error: )?(` +
			`You['’]ve (hit|reached) your ([\w-]+ ){0,2}limit($|\.| ·| [∙•])` +
			`|Claude (AI )?usage limit reached($|[|.])` +
			`|(5-hour|Weekly|Session|Opus weekly) limit reached [·∙•]` +
			`|API Error: (429|529|Request rejected \(429\)|Repeated 529|Rate limit reached)` +
			`|exceeded retry limit, last status: 429` +
			`|(\[API Error: )?You have exhausted your (daily quota|capacity) on this model)`)
	})
	loginMessage = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(ERROR: |Error: )?(` +
			`(Not logged in|Invalid API key|OAuth token (revoked|has expired)|Login expired) · ` +
			`|(Failed to authenticate\. |Please run /login · )?API Error: 401` +
			`|Credit balance is too low$` +
			`|unexpected status 401 Unauthorized` +
			`|Quota exceeded\. Check your plan and billing details` +
			`|Your access token could not be refreshed` +
			`|Please set an Auth method in your ` +
			`|No authentication information found)`)
	})
)

// wellKnown returns the ending that a line stands for, if it is a real client's message of a limit or a lost login.
func wellKnown(line string) record.Ending {
	switch {
	case line == "":
	case limitMessage().MatchString(line):
		return record.Limited
	case loginMessage().MatchString(line):
		return record.LoggedOut
	}
	return ""
}

// fail records that the vendor would not serve the agent, in the client's words.
func (t *turn) fail(ending record.Ending, cause string) {
	if t.outcome.Ending != "" {
		return
	}
	switch ending {
	case record.Limited:
		t.end(ending, "%s", withCause("a usage limit was reached", cause))
		if t.outcome.RetryAt.IsZero() {
			t.outcome.RetryAt = statedTime(cause, time.Now())
		}
	case record.LoggedOut:
		t.end(ending, "%s\n%s", withCause("the agent has no access", cause), t.config.Name.cure())
	default:
		t.end(ending, "%s", withCause("the model declined", cause))
	}
}

// cure says how a person gets a client its access back.
func (n Name) cure() string {
	login := "log in to the client that the command starts"
	switch n {
	case Claude:
		login = "run `claude auth login`"
	case Codex, Copilot:
		login = "run `" + string(n) + " login`"
	case Gemini:
		login = "run `gemini` and sign in with /auth"
	case Opencode:
		login = "run `opencode auth login`"
	}
	return login + ", or check the key and the account's credit"
}

// The ways in which clients say when a limit ends.
var (
	statedInstant = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\|(\d{10})\b|\b(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d))`)
	})
	statedWait = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:again|retry|retrying|resets?) (?:in|after) ((?:[\d.]+ ?[dhms][a-z]*,? ?(?:and )?)+)`)
	})
	waitPart    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\d.]+) ?(ms|milli|[dhms])`) })
	statedClock = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:again at|resets?(?: at)?) (?:([a-z]{3} \d+)[a-z]*,? (?:\d{4},? )?(?:at )?)?` +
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
