package when

import (
	"testing"
	"time"
	_ "time/tzdata"
)

func TestDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{"90s": 90 * time.Second, "2d": 48 * time.Hour, "1d12h": 36 * time.Hour, "0d": 0} {
		if got, ok := Duration(text); !ok || got != want {
			t.Errorf("%s is %s, %t; want %s", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "d", "-1d", "1.5d", "1d-1h", "1d1d", "106752d", "106751d24h", "monday", "2"} {
		if got, ok := Duration(text); ok {
			t.Errorf("%q is read as %s", text, got)
		}
	}
}

func TestATimeWithNoZoneIsInTheGivenOne(t *testing.T) {
	east := time.FixedZone("", 2*60*60)
	for text, want := range map[string]string{
		"2030-01-31":                "2030-01-30T22:00:00Z",
		"2030-01-31 09:30":          "2030-01-31T07:30:00Z",
		"2030-01-31T10:00Z":         "2030-01-31T10:00:00Z",
		"2030-01-31T10:00:00+05":    "2030-01-31T05:00:00Z",
		"2030-01-31T09:00:00Z":      "2030-01-31T09:00:00Z",
		"2030-01-31T09:00:00-01:00": "2030-01-31T10:00:00Z",
	} {
		if got, ok := In(east, text); !ok || got.Format(time.RFC3339) != want {
			t.Errorf("%s is %s, %t; want %s", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "2030-02-30", "31/01/2030", "0001-01-01"} {
		if got, ok := In(east, text); ok {
			t.Errorf("%q is read as %s", text, got)
		}
	}
}

func TestADayWithoutAMidnightStartsWhenTheClocksChange(t *testing.T) {
	santiago, err := time.LoadLocation("America/Santiago")
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := In(santiago, "2022-09-11"); got.Format(time.RFC3339) != "2022-09-11T04:00:00Z" {
		t.Errorf("the day starts at %s", got)
	}
}

func TestANamedDayIsItsStart(t *testing.T) {
	wednesday := time.Date(2030, 1, 30, 15, 0, 0, 0, time.Local)
	for text, day := range map[string]int{"tomorrow": 31, "Fri": 32} {
		if got, ok := Future(text, wednesday); !ok || !got.Equal(time.Date(2030, 1, day, 0, 0, 0, 0, time.Local)) {
			t.Errorf("%s is %s, %t", text, got, ok)
		}
	}
}
