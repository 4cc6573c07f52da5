package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A QuickRow is one of the quick lane's thresholds, with what a change measures against it.
type QuickRow struct {
	Row      string `json:"row"`
	Measured int    `json:"measured"`
	Limit    int    `json:"limit"`
	Passed   bool   `json:"passed"`
	// Paths are the changed files that a path rule matched.
	Paths []string `json:"paths,omitempty"`
}

// MeasureQuick holds a change against the five thresholds.
func MeasureQuick(s record.QuickSettings, changes []record.FileChange) []QuickRow {
	s = s.OrDefaults()
	var lines record.LineCounts
	for _, change := range changes {
		lines.Add(change.LineCounts)
	}
	rows := []QuickRow{
		{Row: "files", Measured: len(changes), Limit: s.MaxFiles},
		{Row: "lines", Measured: lines.Churn(), Limit: s.MaxLines},
		pathRow("dependencies", s.Dependencies, changes),
		pathRow("contracts", s.Contracts, changes),
		pathRow("security", s.Security, changes),
	}
	for i := range rows {
		rows[i].Passed = rows[i].Measured <= rows[i].Limit
	}
	return rows
}

func pathRow(name string, globs []string, changes []record.FileChange) QuickRow {
	row, folded := QuickRow{Row: name}, lists.Map(globs, strings.ToLower)
	for _, change := range changes {
		paths := change.Paths()
		if at := slices.IndexFunc(paths, func(path string) bool {
			return record.InScope(folded, strings.ToLower(path))
		}); at >= 0 {
			row.Measured++
			row.Paths = append(row.Paths, paths[at])
		}
	}
	return row
}

// QuickRefusal names every row that fired and what it measured. It returns nil if none did.
func QuickRefusal(rows []QuickRow) *record.Error {
	var fired []string
	for _, row := range rows {
		switch {
		case row.Passed:
		case row.Paths != nil:
			fired = append(fired, fmt.Sprintf("%s: %d changed (%s), and the limit is 0",
				row.Row, row.Measured, lists.Join(row.Paths, ", ", 5)))
		default:
			fired = append(fired, fmt.Sprintf("%s: %d changed, and the limit is %d", row.Row, row.Measured, row.Limit))
		}
	}
	if fired == nil {
		return nil
	}
	return record.Invalid.Errorf("the change is not for the quick lane: %s", strings.Join(fired, "; ")).
		WithHint("plan it and have it reviewed: %s", remedy.CreatePlan())
}
