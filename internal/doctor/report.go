package doctor

import (
	"fmt"
	"slices"
)

// Status is how a check came out.
type Status string

// The statuses. OK and Skipped are of a whole check, never of a finding.
const (
	OK      Status = "ok"
	Fixed   Status = "fixed"
	Warning Status = "warning" // nothing is lost, and the store can be read
	Broken  Status = "error"
	Skipped Status = "skipped" // it needs something that is broken or absent
)

// A Report is the outcome of every check.
type Report struct {
	// Healthy says that no error or warning is left.
	Healthy  bool      `json:"healthy"`
	Checks   []Outcome `json:"checks"`
	Findings []Finding `json:"findings"`
}

// An Outcome is one check's worst finding.
type Outcome struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
}

// A Finding is one thing that is wrong, or that was.
type Finding struct {
	Check   string `json:"check"`
	Status  Status `json:"status"`
	Problem string `json:"problem"`
	// Fix is the next step, or what the repair did.
	Fix string `json:"fix"`
}

// FirstError returns the finding to deal with first, if any is an error.
func (r Report) FirstError() (Finding, bool) {
	if at := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Status == Broken }); at >= 0 {
		return r.Findings[at], true
	}
	return Finding{}, false
}

// add records a check that has run, and returns how it came out.
func (r *Report) add(check string, findings []Finding) Status {
	status := worst(findings)
	r.Checks = append(r.Checks, Outcome{check, status})
	r.Healthy = r.Healthy && (status == OK || status == Fixed)
	for _, f := range abridge(findings) {
		f.Check = check
		r.Findings = append(r.Findings, f)
	}
	return status
}

func worst(findings []Finding) Status {
	for _, status := range []Status{Broken, Warning, Fixed} {
		if slices.ContainsFunc(findings, func(f Finding) bool { return f.Status == status }) {
			return status
		}
	}
	return OK
}

// abridge keeps the first findings of each status, and counts the rest in one more.
func abridge(findings []Finding) (kept []Finding) {
	const most = 20
	for _, status := range []Status{Fixed, Broken, Warning} {
		alike := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Status != status })
		if more := len(alike) - most; more > 0 {
			alike = append(alike[:most], Finding{
				Status:  status,
				Problem: fmt.Sprintf("and %d more", more),
				Fix:     alike[most].Fix,
			})
		}
		kept = append(kept, alike...)
	}
	return kept
}
