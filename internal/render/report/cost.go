package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/stint/stint/workflow/record"
)

// Cost words the tokens and the money of a cost, as far as a client has reported them.
func Cost(c record.Cost) string {
	var parts []string
	if c.Tokens() > 0 {
		parts = append(parts, fmt.Sprintf("%d tokens", c.Tokens()))
	}
	if c.USD > 0 {
		parts = append(parts, fmt.Sprintf("$%.2f", c.USD))
	}
	return strings.Join(parts, ", ")
}

// Totals words what some attempts took.
func Totals(t record.Totals) string {
	attempts := fmt.Sprintf("%d attempts", t.Attempts)
	if t.Attempts == 1 {
		attempts = "1 attempt"
	}
	took := (time.Duration(t.DurationMS) * time.Millisecond).Round(time.Second)
	return strings.TrimSuffix(fmt.Sprintf("%s, %s, %s", attempts, took, Cost(t.Cost)), ", ")
}
