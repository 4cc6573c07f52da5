package client

import (
	"testing"
	"time"

	"github.com/stint/stint/workflow/record"
)

func TestStatedTime(t *testing.T) {
	now := time.Date(2026, 12, 30, 14, 0, 30, 0, time.UTC)
	for message, want := range map[string]string{
		"Too many requests.":                          "",
		"2026-12-30T13:00:00Z limit reached":          "",
		"limit reached|1798650000":                    "2026-12-30T17:00:00Z",
		"until 2026-12-30T18:00:00+01:00":             "2026-12-30T17:00:00Z",
		"Try again at 7:50 AM.":                       "2026-12-31T07:50:00Z",
		"Try again at 2:00 PM.":                       "2026-12-30T14:00:00Z",
		"try again at Jan 3rd, 2027 12:05 AM.":        "2027-01-03T00:05:00Z",
		"You've hit your limit · resets 3pm (UTC)":    "2026-12-30T15:00:00Z",
		"resets Dec 31 at 9am":                        "2026-12-31T09:00:00Z",
		"try again in 2 days 3 hours and 10 minutes.": "2027-01-01T17:10:30Z",
		"Your quota will reset after 1m30s.":          "2026-12-30T14:02:00Z",
	} {
		got := ""
		if at := statedTime(message, now); !at.IsZero() {
			got = at.UTC().Format(time.RFC3339)
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}

func TestAProblemsEnding(t *testing.T) {
	const quota = "You exceeded your current quota, please check your plan and billing details."
	for p, want := range map[problem]record.Ending{
		{500, "Internal server error"}:      "",
		{0, "cannot read line 429"}:         "",
		{0, "EDQUOT: disk quota exceeded"}:  "",
		{529, ""}:                           record.Limited,
		{429, quota}:                        record.LoggedOut,
		{429, quota + " See /rate-limits."}: record.Limited,
		{0, "Authentication required"}:      record.LoggedOut,
	} {
		if got := p.ending(); got != want {
			t.Errorf("%v gives %q, want %q", p, got, want)
		}
	}
}
