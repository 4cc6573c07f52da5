// Package doctor examines a repository's store and what surrounds it, and
// repairs what it safely can. It works on a store that does not open.
package doctor

import (
	"cmp"
	"fmt"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
)

// A Doctor examines one repository. Unless Fix is set it writes nothing and uses no network.
type Doctor struct {
	replica.Access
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
	// repair says what it did, if anything. Its error is the advice for whatever is
	// left afterwards. It is nil where only a person can decide.
	repair func() (did string, _ error)
	// layered marks the checks of the store itself, each of which needs those before it to have no error.
	layered bool
}

// Run makes every check.
func (d *Doctor) Run() Report {
	unwritable := d.store().CheckWriteLock()
	mayRepair := d.Fix && unwritable == nil // every repair would wait for that lock
	report, layerBroken := Report{Healthy: true}, false
	for _, c := range []check{
		{name: "locks", examine: func() []Finding { return d.locks(unwritable) }, repair: d.breakLocks},
		{name: "objects", examine: d.objects, repair: d.recoverObjects, layered: true},
		{name: "ref", examine: d.ref, repair: d.restoreRef, layered: true},
		{name: "journal", examine: d.journal, repair: d.rebuildJournal, layered: true},
		{name: "invariants", examine: d.invariants, repair: d.repairRecords, layered: true},
		{name: "index", examine: d.indexes, repair: d.rebuildIndexes, layered: true},
		{name: "settings", examine: d.settings},
		{name: "refspecs", examine: d.refspecs},
		{name: "scaffold", examine: d.scaffold, repair: d.renewScaffold},
	} {
		if c.layered && layerBroken {
			report.Checks = append(report.Checks, Outcome{c.name, Skipped})
			continue
		}
		findings := c.examine()
		if mayRepair && c.repair != nil && len(findings) > 0 {
			findings = c.repairAndRecheck(findings)
		}
		if report.add(c.name, findings) == Broken && c.layered {
			layerBroken = true
		}
	}
	return report
}

// repairAndRecheck runs the repair and then the check again, so that only what has really gone is reported as
// fixed.
func (c check) repairAndRecheck(before []Finding) []Finding {
	did, err := c.repair()
	left := c.examine()
	remains := map[string]bool{}
	for i, f := range left {
		remains[f.Problem] = true
		if err != nil {
			left[i].Fix = cmp.Or(record.HintOf(err), err.Error())
		}
	}
	var fixed []Finding
	for _, f := range before {
		if did != "" && !remains[f.Problem] {
			fixed = append(fixed, Finding{Status: Fixed, Problem: f.Problem, Fix: did})
		}
	}
	return append(fixed, left...)
}

func (d *Doctor) store() *gitstore.Store { return d.Tracker.Store() }

// found turns an error into a finding. It returns none for nil.
func found(status Status, err error, fix string) []Finding {
	if err == nil {
		return nil
	}
	return []Finding{{Status: status, Problem: err.Error(), Fix: fix}}
}

// each makes a finding of each problem.
func each[P any](status Status, problems []P, fix string) (findings []Finding) {
	for _, problem := range problems {
		findings = append(findings, Finding{Status: status, Problem: fmt.Sprint(problem), Fix: fix})
	}
	return findings
}
