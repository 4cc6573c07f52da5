package trunk

import "testing"

func TestASubjectNumbersAPhaseOnce(t *testing.T) {
	for title, want := range map[string]string{
		"Tables":                  "Land phase 2: Tables",
		"Phase 2: Tables":         "Land phase 2: Tables",
		"phase 3.1 — Tables":      "Land phase 2: Tables",
		"Phase 2":                 "Land phase 2",
		"Phase 2 of the rollout":  "Land phase 2: Phase 2 of the rollout",
		"Phase out the old table": "Land phase 2: Phase out the old table",
	} {
		if got := subjectOf("phase", 2, title); got != want {
			t.Errorf("%q lands as %q, want %q", title, got, want)
		}
	}
}
