package command

import (
	"fmt"
	"time"

	"github.com/stint/stint/internal/text"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
)

// runFlags are the limits of every command that runs checks.
type runFlags struct {
	Timeout   time.Duration `in:"timeout" default:"10m" help:"stop a command, and all that it started, after this long"`
	MaxOutput int           `in:"max-output" default:"4096" help:"keep this many bytes from the end of a command's output"`
}

// prepareRun refuses limits that make no sense, checks that this clone does not
// trust, and, if the result is to be recorded, a store that could not take it.
func (c *Call) prepareRun(f runFlags, checks []workflow.Check, recorded bool) (runner land.Runner, ws *land.Workspace, err error) {
	if f.Timeout <= 0 || f.MaxOutput <= 0 {
		return runner, nil, workflow.Invalid.Errorf("--timeout and --max-output must be above zero")
	}
	tracker, err := c.open()
	if err == nil && recorded {
		err = land.CheckWritable(tracker.Store().Repo())
	}
	for _, check := range checks {
		if err == nil && check.Stored() {
			err = tracker.RequireTrust(check.Gate)
		}
	}
	if err == nil {
		ws, err = c.workspace()
	}
	return land.Runner{Timeout: f.Timeout, MaxOutput: min(f.MaxOutput, land.MostOutput), Echo: c.Terminal}, ws, err
}

// runGates runs gates on the working directory's tree as it stands, and records nothing.
func (c *Call) runGates(f runFlags, gates []workflow.Gate) ([]workflow.Result, error) {
	checks := workflow.Checks(gates)
	runner, ws, err := c.prepareRun(f, checks, false)
	if err != nil {
		return nil, err
	}
	site, err := ws.Here()
	if err != nil {
		return nil, err
	}
	return runner.Run(c.Context, site, checks)
}

// workspace returns the worktree of the working directory.
func (c *Call) workspace() (*land.Workspace, error) {
	repo, err := c.codeRepo()
	if err != nil {
		return nil, err
	}
	return land.Open(repo), nil
}

// A gateReport is how some checks came out.
type gateReport struct {
	// Verify is the first run that failed, or else the last.
	Verify  *workflow.Run     `json:"verify"`
	Results []workflow.Result `json:"results"`
}

// reportGates sums up results. attested says whether a manual gate is signed.
func reportGates(results []workflow.Result, attested func(workflow.Gate) bool) (report gateReport) {
	for _, r := range results {
		switch {
		case r.Run == nil:
			r.Passed = attested(r.Gate)
		case report.Verify == nil || report.Verify.Passed():
			report.Verify = r.Run
		}
		report.Results = append(report.Results, r)
	}
	return report
}

// failure returns the error for the runs that failed, if any did, with data as its details.
func (r gateReport) failure(data any) error {
	var failed []string
	for _, result := range r.Results {
		if result.Failed() {
			failed = append(failed, fmt.Sprintf("%q (%s)", text.Cut(result.Run.Command, 200), result.Run.Outcome()))
		}
	}
	if failed == nil {
		return nil
	}
	return workflow.Invalid.Errorf("verification failed: %s", workflow.List(failed)).WithHint("data.verify.output has the end of what it printed").WithData(data)
}
