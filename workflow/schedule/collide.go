package schedule

import (
	"fmt"
	"strings"

	"github.com/stint/stint/workflow/record"
)

// Collides reports whether two tasks must not run side by side. An empty scope
// is an unknown footprint, which collides with everything.
func Collides(a, b *record.TaskRow) bool {
	return len(a.Scope) == 0 || len(b.Scope) == 0 || record.ScopesOverlap(a.Scope, b.Scope) ||
		len(record.SharedLocks(a, b)) > 0
}

func whyCollide(a, b *record.TaskRow) string {
	var reasons []string
	for _, row := range []*record.TaskRow{a, b} {
		if len(row.Scope) == 0 {
			reasons = append(reasons, fmt.Sprintf("task %d has an empty scope", row.ID))
		}
	}
	if x, y, found := record.FirstOverlap(a.Scope, b.Scope); found {
		reasons = append(reasons, fmt.Sprintf("scope %q overlaps %q", x, y))
	}
	for _, lock := range record.SharedLocks(a, b) {
		reasons = append(reasons, fmt.Sprintf("shared lock %q", lock))
	}
	return strings.Join(reasons, "; ")
}
