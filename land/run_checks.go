package land

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/shell"
	"github.com/stint/stint/land/worktree"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/trust"
)

// A location is where checks run: a checkout as it stands, or a commit in a landing tree.
type location struct {
	// place and files are set for a checkout.
	place *checkout.Checkout
	files checkout.Files
	// commit is set for a landing tree.
	commit string
}

func (at location) tree(s *checkout.Session) string {
	if at.place == nil {
		return s.TreeOf(at.commit)
	}
	return at.files.Tree
}

// runAt runs every check, even after one fails. heartbeat, if set, is called now and then while they run.
func (w *Workspace) runAt(
	s *checkout.Session, at location, limits Limits, checks []record.Check, heartbeat func(),
) ([]record.Result, error) {
	where := shell.Location{Tree: at.tree(s)}
	if at.place != nil {
		where.Root = at.place.Root()
		where.Bare = w.Side != nil && s.In(at.place).HasOnly(at.files)
	}
	runner, err := w.runner(limits, checks, where.Root)
	if err != nil {
		return nil, err
	}
	if s.Err() != nil {
		return nil, s.Err()
	}
	runner.Heartbeat = heartbeat
	if at.place == nil {
		tree, err := w.landingTree(s, runner, at.commit)
		if err != nil {
			return nil, err
		}
		defer tree.Release()
		where.Root = tree.Root()
		where.Temporary = true
		where.Reset = tree.Reset
	}
	return runner.Run(w.Access.Context, where, checks)
}

// runUnproven is runAt for the checks that have not passed on the same files, as some evidence says. The
// others get the run that they passed by.
func (w *Workspace) runUnproven(
	s *checkout.Session, at location, limits Limits, checks []record.Check, evidence []record.Evidence, heartbeat func(),
) ([]record.Result, error) {
	results := make([]record.Result, len(checks))
	var unproven []record.Check
	for i, check := range checks {
		if e := record.PassedOn(evidence, at.tree(s), check.Gate); e != nil && check.Number > 0 && check.Dir == check.Cwd {
			results[i] = record.Result{Check: check, Passed: true, Run: e.Run, Earlier: e}
		} else {
			unproven = append(unproven, check)
		}
	}
	if len(unproven) == 0 {
		return results, nil
	}
	fresh, err := w.runAt(s, at, limits, unproven, heartbeat)
	if err != nil {
		return nil, err
	}
	for i := range results {
		if results[i].Earlier == nil {
			results[i], fresh = fresh[0], fresh[1:]
		}
	}
	return results, nil
}

// landingTree checks a commit out in a tree of stint's own. Release it afterwards.
func (w *Workspace) landingTree(s *checkout.Session, runner shell.Runner, commit string) (*worktree.LandingTree, error) {
	return w.temporaryTree(s, (*worktree.Manager).LandingTree, runner, commit)
}

// A treeMaker is a method that checks a commit out in a tree of stint's own.
type treeMaker func(*worktree.Manager, context.Context, shell.Runner, string) (*worktree.LandingTree, error)

func (w *Workspace) temporaryTree(
	s *checkout.Session, makeTree treeMaker, runner shell.Runner, commit string,
) (*worktree.LandingTree, error) {
	worktrees, err := w.trustedWorktrees()
	if err != nil {
		return nil, err
	}
	s.Save()
	if s.Err() != nil {
		return nil, s.Err()
	}
	tree, err := makeTree(worktrees, w.Access.Context, runner, commit)
	if err != nil {
		return nil, err
	}
	w.notifyOf(tree.MissingSubmodules,
		"the landing tree lacks these submodules, because this clone does not have their commits")
	return tree, nil
}

// trustedWorktrees returns the worktree manager. It refuses if the policy has a setup command that this clone
// has not accepted.
func (w *Workspace) trustedWorktrees() (*worktree.Manager, error) {
	worktrees, err := w.Farm()
	if err != nil {
		return nil, err
	}
	for _, command := range worktrees.Commands() {
		if err := trust.RequireFile(w.Tracker, command); err != nil {
			return nil, err
		}
	}
	return worktrees, nil
}

// A GateReport is how some checks came out.
type GateReport struct {
	// Verify is the first run that failed, or else the last. The JSON of Results does not repeat its output.
	Verify  *record.Run     `json:"verify"`
	Results []record.Result `json:"results"`
}

// reportGates sums up results. attested says whether a manual gate is signed.
func reportGates(results []record.Result, attested func(record.Gate) bool) (report GateReport) {
	report.Results = slices.Clone(results)
	var shown *record.Result
	for i := range report.Results {
		switch r := &report.Results[i]; {
		case r.Run == nil:
			r.Passed = attested(r.Gate)
		case shown == nil || shown.Run.Passed():
			shown = r
		}
	}
	if shown != nil {
		report.Verify = shown.ReplyRun()
		shown.Shown = true
	}
	return report
}

// failure returns the error for the runs that failed, or nil if none did.
func failure(results []record.Result, what string) *record.Error {
	var failed []string
	var hint string
	for _, result := range results {
		if !result.Failed() {
			continue
		}
		failed = append(failed, fmt.Sprintf("%q (%s)", text.Cut(result.Run.Command, 200), result.Run.Outcome()))
		hint = cmp.Or(hint, mendHint(result.Run))
		if result.Run.Temporary && !strings.HasSuffix(hint, landingTreeHint) {
			hint += landingTreeHint
		}
	}
	if failed == nil {
		return nil
	}
	return record.Invalid.Errorf("%s failed: %s", what, record.List(failed)).WithHint("%s", hint)
}

func mendHint(run *record.Run) string {
	if run.Log == "" {
		return "mend that, and try again"
	}
	return "mend that, and try again; its output is in " + run.Log
}

const landingTreeHint = "; it ran in a landing tree, which has no unlinked or ignored file but what " +
	worktree.PolicyFile + " places or its setup installs, " +
	"and only the submodules that this clone has"
