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

// runner refuses limits that make no sense, and checks that this clone does not trust.
func (c *Call) runner(f runFlags, checks []workflow.Check) (land.Runner, error) {
	runner := land.Runner{Timeout: f.Timeout, MaxOutput: min(f.MaxOutput, land.MostOutput), Echo: c.Terminal}
	if f.Timeout <= 0 || f.MaxOutput <= 0 {
		return runner, workflow.Invalid.Errorf("--timeout and --max-output must be above zero")
	}
	tracker, err := c.open()
	for _, check := range checks {
		if err == nil && check.Stored() {
			err = tracker.RequireTrust(check.Gate)
		}
	}
	return runner, err
}

// runGates runs gates on the working directory's tree as it stands, and records nothing.
func (c *Call) runGates(f runFlags, gates []workflow.Gate) ([]workflow.Result, error) {
	checks := workflow.Checks(gates)
	runner, err := c.runner(f, checks)
	if err != nil {
		return nil, err
	}
	ws, err := c.workspace()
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

// checkRecordable refuses to start a run whose result the store could not take.
func (c *Call) checkRecordable() error {
	tracker, err := c.open()
	if err != nil {
		return err
	}
	return land.CheckWritable(tracker.Store().Repo())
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
