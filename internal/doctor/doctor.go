// Package doctor examines a repository's store and what surrounds it, and
// repairs what it safely can. It works on a store that does not open.
package doctor

import (
	"fmt"
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
)

// Status is how a check came out.
type Status string

// The statuses. A finding has one of the middle three.
const (
	OK      Status = "ok"
	Fixed   Status = "fixed"
	Warning Status = "warning" // nothing is lost, and commands work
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

// A Doctor examines one repository. Unless Fix is set it writes nothing and uses no network.
type Doctor struct {
	workflow.Access
	Tracker *workflow.Tracker
	// WorkTree holds the scaffold. It is empty if there is none.
	WorkTree string
	Actor    string

	Fix bool
	// Rewind lets a repair drop commits that can be read, if they need objects that are lost for good.
	Rewind bool
}

const fixIt = "stint doctor --fix"

// A check finds one kind of trouble.
type check struct {
	name    string
	examine func() []Finding
	// repair says what it did. It is nil where only a person can decide.
	repair func() (string, error)
	// onStore marks a check that cannot run once an earlier one of its kind has an error.
	onStore bool
}

// Run makes every check, each after those that it relies on.
func (d *Doctor) Run() Report {
	var report Report
	storeBroken := false
	for _, c := range []check{
		{"locks", d.locks, d.breakLocks, false},
		{"objects", d.objects, d.recoverObjects, true},
		{"ref", d.ref, d.restoreRef, true},
		{"journal", d.journal, d.rebuildJournal, true},
		{"invariants", d.invariants, d.repairRecords, true},
		{"index", d.indexes, d.rebuildIndexes, true},
		{"settings", d.settings, nil, false},
		{"refspecs", d.refspecs, nil, false},
		{"scaffold", d.scaffold, d.renewScaffold, false},
	} {
		if c.onStore && storeBroken {
			report.Checks = append(report.Checks, Outcome{c.name, Skipped})
			continue
		}
		findings := d.treat(c)
		outcome := Outcome{c.name, worst(findings)}
		storeBroken = storeBroken || c.onStore && outcome.Status == Broken
		report.Checks, report.Findings = append(report.Checks, outcome), append(report.Findings, findings...)
	}
	report.Healthy = worst(report.Findings) == OK || worst(report.Findings) == Fixed
	return report
}

// treat examines again after a repair, so only what has really gone counts as fixed.
func (d *Doctor) treat(c check) []Finding {
	findings := c.examine()
	if d.Fix && c.repair != nil && len(findings) > 0 {
		did, err := c.repair()
		left := c.examine()
		findings = slices.DeleteFunc(findings, func(f Finding) bool {
			return did == "" || slices.ContainsFunc(left, func(l Finding) bool { return l.Problem == f.Problem })
		})
		for i := range findings {
			findings[i].Status, findings[i].Fix = Fixed, did
		}
		for i := 0; err != nil && i < len(left); i++ {
			left[i].Fix = err.Error()
		}
		findings = append(findings, left...)
	}
	for i := range findings {
		findings[i].Check = c.name
	}
	return findings
}

func worst(findings []Finding) Status {
	for _, status := range []Status{Broken, Warning, Fixed} {
		if slices.ContainsFunc(findings, func(f Finding) bool { return f.Status == status }) {
			return status
		}
	}
	return OK
}

func (d *Doctor) store() *gitstore.Store { return d.Tracker.Store() }

// found makes a finding of an error, and none of nil.
func found(status Status, err error, fix string) []Finding {
	if err == nil {
		return nil
	}
	return []Finding{{Status: status, Problem: err.Error(), Fix: fix}}
}

// each makes a finding of each of the first problems, and one that counts the rest.
func each[P any](status Status, problems []P, fix string) (findings []Finding) {
	const most = 20
	for _, problem := range problems[:min(len(problems), most)] {
		findings = append(findings, Finding{Status: status, Problem: fmt.Sprint(problem), Fix: fix})
	}
	if more := len(problems) - most; more > 0 {
		findings = append(findings, Finding{Status: status, Problem: fmt.Sprintf("and %d more", more), Fix: fix})
	}
	return findings
}
