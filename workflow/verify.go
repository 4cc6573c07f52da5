package workflow

import (
	"slices"
	"strings"
)

// A Check is a gate that is about to be judged.
type Check struct {
	// Number is the gate's place among its owner's, from 1. It is zero for a
	// command that only stands in for the gates.
	Number int `json:"gate,omitempty"`
	Gate
	Source RunSource `json:"source"`
	// Command and Dir are what runs and where. A manual gate has no command.
	Command string `json:"-"`
	Dir     string `json:"-"`
}

// Stored reports whether the command comes from the store, and so needs trust.
func (c Check) Stored() bool { return c.Command != "" && c.Source != FromFlag && c.Source != FromLand }

// Checks returns the checks of a list of gates.
func Checks(gates []Gate) []Check {
	checks := make([]Check, len(gates))
	for i, g := range gates {
		if checks[i] = (Check{Number: i + 1, Gate: g, Source: FromGate, Dir: g.Cwd}); g.Kind != ManualGate {
			checks[i].Command = g.Spec
		}
	}
	return checks
}

// AdHoc returns the check of a command that was given for one run.
func AdHoc(command string, source RunSource) Check {
	return Check{Gate: Gate{Kind: CommandGate, Spec: command}, Source: source, Command: command}
}

// Runnable reports whether any of the checks has a command.
func Runnable(checks []Check) bool {
	return slices.ContainsFunc(checks, func(c Check) bool { return c.Command != "" })
}

// A Result is how a check came out. A manual gate has no run, and has passed if it was attested.
type Result struct {
	Check
	Passed bool `json:"passed"`
	Run    *Run `json:"run,omitempty"`
}

// Failed reports whether the check ran and did not pass.
func (r Result) Failed() bool { return r.Run != nil && !r.Passed }

// TaskChecks returns what verifies a task: the given command, else its own
// gates, else the project's template. expand fills the template's scope in.
func (v *View) TaskChecks(t *Task, command string, expand func(template string, scope []string) (string, error)) ([]Check, error) {
	if strings.TrimSpace(command) != "" {
		return []Check{AdHoc(command, FromFlag)}, nil
	}
	checks := Checks(t.AllGates())
	if t.AcceptanceCheck != "" {
		checks[0].Source = FromCheck
	}
	if Runnable(checks) {
		return checks, nil
	}
	project, err := v.Project()
	switch {
	case err != nil:
		return nil, err
	case project.VerifyTemplate != "" && len(t.Scope) > 0:
		check := AdHoc(project.VerifyTemplate, FromTemplate)
		check.Command, err = expand(project.VerifyTemplate, t.Scope)
		return append(checks, check), err
	case len(checks) > 0:
		return nil, Invalid.Errorf("nothing to run: task %d has only manual gates", t.ID).WithHint("%s", proveHint("task", t.ID, 0, checks[0].Gate))
	case project.VerifyTemplate != "":
		return nil, Invalid.Errorf("nothing to run: task %d has no acceptance_check, and no scope for the verify template", t.ID).
			WithHint("stint task update %d --scope PATHS, or add --cmd", t.ID)
	}
	return nil, Invalid.Errorf("nothing to run: task %d has no acceptance_check or gate, and the project has no verify template", t.ID).
		WithHint("stint task update %d --acceptance-check COMMAND, or add --cmd", t.ID)
}
