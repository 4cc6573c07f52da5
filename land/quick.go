package land

import (
	"errors"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A QuickCheck asks whether the change in the work tree is small enough to skip planning.
type QuickCheck struct {
	// Base is the revision that the change is measured from. The default is HEAD.
	Base string
	// MeasureOnly leaves out the project's gates.
	MeasureOnly bool
	Limits      Limits
}

// A QuickReport is what a [QuickCheck] measured, and how the gates came out.
type QuickReport struct {
	Rows    []judge.QuickRow    `json:"rows"`
	Changes []record.FileChange `json:"changes"`
	GateReport
}

// CheckQuick measures the work tree against the project's thresholds, and runs
// the project's gates if it is within them. A refusal has the report as its data.
func (w *Workspace) CheckQuick(check QuickCheck) (QuickReport, error) {
	project, err := read(w, (*workflow.View).Project)
	if err != nil {
		return QuickReport{}, err
	}
	changes, err := w.compareWorkTree(check.Base, "quick check")
	if err != nil {
		return QuickReport{}, err
	}
	report := QuickReport{Rows: judge.MeasureQuick(project.Quick, changes), Changes: changes}
	if refusal := judge.QuickRefusal(report.Rows); refusal != nil {
		return report, refusal.WithData(report)
	}
	if check.MeasureOnly {
		return report, nil
	}
	if !record.Runnable(record.Checks(project.Gates)) {
		w.notify("no gate ran, since the project has none to run: %s", remedy.SetSetting("gates", "KIND:SPEC"))
	}
	report.GateReport, err = w.RunGates(project.Gates, check.Limits)
	if failed, ok := errors.AsType[*record.Error](err); ok && report.Verify != nil {
		failed.Data = report
	}
	return report, err
}
