package land

import (
	"slices"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A VerifiedPhase is a phase after its gates ran.
type VerifiedPhase struct {
	*record.Phase
	GateReport
}

// VerifyPhase runs a phase's gates on what it would land on HEAD, and records them.
func (w *Workspace) VerifyPhase(id record.PhaseID, limits Limits) (out VerifiedPhase, err error) {
	w.Records.CatchUp()
	work, err := read(w, func(v *workflow.View) (*judge.PhaseWork, error) { return judge.PhaseWorkOf(v, id) })
	if err != nil {
		return out, err
	}
	checks := record.Checks(work.Phase.Gates)
	if !record.Runnable(checks) {
		return out, record.Invalid.Errorf("nothing to run: phase %d has no gate that is a command", id).
			WithHint("%s; stint phase attest signs a manual gate", remedy.AddPhaseGate(id))
	}
	if err := w.checkRecordable(); err != nil {
		return out, err
	}
	s := w.here.Begin()
	defer s.End(&err)
	at, err := w.phaseLocation(s, work)
	if err != nil {
		return out, err
	}
	results, err := w.runAt(s, at, limits, checks, nil)
	if err != nil {
		return out, err
	}
	if at.place != nil && len(editedFiles(s, at.files)) > 0 {
		for _, r := range results {
			if r.Run != nil {
				r.Run.Tree = "" // so a landing does not take it for a run on its own files
			}
		}
	}
	err = w.Records.Update(func(tx *workflow.Tx) (err error) {
		out.Phase, err = tx.RecordPhaseRuns(work, results)
		return err
	})
	if err != nil {
		return out, err
	}
	out.GateReport = reportGates(results, record.Attested(out.Evidence, nil))
	if failed := failure(results, "verification"); failed != nil {
		return out, failed.WithData(out)
	}
	return out, nil
}

// editedFiles lists the files that have changed or gone since a capture.
func editedFiles(s *checkout.Session, before checkout.Files) []string {
	now := s.Capture(func(file string) bool { return !s.Exists(before.Tree, file) })
	return s.Diff(before.Tree, now.Tree).OfOldFiles().Paths()
}

// phaseLocation returns where to test a phase. One whose tasks have no changes has nothing
// that could land, and is tested on the checkout as it stands.
func (w *Workspace) phaseLocation(s *checkout.Session, work *judge.PhaseWork) (location, error) {
	hasFiles := slices.ContainsFunc(work.Tasks, func(t *record.Task) bool { return t.LastWork().HasFiles() })
	if !hasFiles && w.Side == nil {
		return location{place: w.here, files: s.Capture(nil)}, s.Err()
	}
	tip, tree, err := w.combine(s, work)
	if err != nil {
		return location{}, err
	}
	if w.here.Root() == "" || w.Side != nil {
		return location{commit: s.Extend(tip, tree, landingDraftMessage)}, s.Err()
	}
	return exactLocation(s, s.Capture(nil), tip, tree), s.Err()
}

// combine returns the tip that a phase would land on, and that with all its work.
func (w *Workspace) combine(s *checkout.Session, work *judge.PhaseWork) (tip, tree string, err error) {
	now, head, err := readAtHead(w, s, work.Reread) // the work that it builds on may have landed since
	if err != nil {
		return "", "", err
	}
	tasks := slices.Concat(now.Outside, work.Tasks)
	if err := checkWork(tasks); err != nil {
		return "", "", err
	}
	changes, _ := history.Of(s, head.Trunk, head.Start).Lacks(tasks)
	tree, err = w.applyChanges(s, head.Start, changes)
	return head.Start, tree, err
}

const landingDraftMessage = "What would land"

// exactLocation returns the session's checkout if its files are exactly a tree, and else a landing tree.
func exactLocation(s *checkout.Session, files checkout.Files, tip, tree string) location {
	if s.Matches(files, tree) && len(s.Hidden()) == 0 {
		return location{place: s.Checkout, files: files}
	}
	return location{commit: s.Extend(tip, tree, landingDraftMessage)}
}

// VerifyProject runs the project's gates on the checkout as it stands, and records nothing.
func (w *Workspace) VerifyProject(limits Limits) (report GateReport, err error) {
	project, err := read(w, (*workflow.View).Project)
	if err != nil {
		return report, err
	}
	if !record.Runnable(record.Checks(project.Gates)) {
		return report, record.Invalid.Errorf("nothing to run: the project has no gate that is a command").
			WithHint(`stint config set gates "test:COMMAND"`)
	}
	return w.RunGates(project.Gates, limits)
}

// RunGates runs gates on the checkout as it stands, and records nothing.
// If any fails, the error has the report as its data.
func (w *Workspace) RunGates(gates []record.Gate, limits Limits) (report GateReport, err error) {
	s := w.here.Begin()
	defer s.End(&err)
	results, err := w.runAt(s, location{place: w.here, files: s.Capture(nil)}, limits, record.Checks(gates), nil)
	if err != nil {
		return report, err
	}
	report = reportGates(results, record.Attested(nil, nil))
	if failed := failure(results, "verification"); failed != nil {
		return report, failed.WithData(report)
	}
	return report, nil
}
