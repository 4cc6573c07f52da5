package record

import (
	"time"
)

// A Closure records what was true when a plan was closed.
type Closure struct {
	// Commit is the one that the gates ran on.
	Commit string `json:"commit"`
	// Evidence covers the gates of the project, the phases and the tasks.
	Evidence []Evidence `json:"evidence"`
	// Coverage is nil if NoCoverage says why there is none.
	Coverage   *Coverage `json:"coverage,omitempty"`
	NoCoverage string    `json:"no_coverage,omitempty"`
	By         string    `json:"by"`
	At         time.Time `json:"at"`
}

// Coverage sums up a coverage report.
type Coverage struct {
	File string `json:"file"`
	// Format is "lcov", which counts lines, or "go", which counts statements.
	Format  string  `json:"format"`
	Covered int     `json:"covered"`
	Total   int     `json:"total"`
	Percent float64 `json:"percent"`
}
