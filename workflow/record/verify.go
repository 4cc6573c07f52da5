package record

import (
	"slices"

	"github.com/stint/stint/internal/lib/jsonx"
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
		checks[i] = Check{Number: i + 1, Gate: g, Source: FromGate, Dir: g.Cwd}
		if g.Kind != ManualGate {
			checks[i].Command = g.Spec
		}
	}
	return checks
}

// Checks returns the checks of a task's own gates.
func (t *Task) Checks() []Check {
	checks := Checks(t.AllGates())
	if t.AcceptanceCheck != "" {
		checks[0].Source = FromCheck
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
	// Earlier is set if the check did not run now, because it had passed on the very same files.
	Earlier *Evidence `json:"-"`
	// Shown is set if the reply has the run's output in another place.
	Shown bool `json:"-"`
}

// ReplyRun returns the run as a reply has it: without the output of a gate that passed, which its log and
// its note keep. A command that only stands in for the gates keeps its output.
func (r Result) ReplyRun() *Run {
	if r.Run == nil || !r.Shown && (r.Failed() || r.Number == 0) {
		return r.Run
	}
	quiet := *r.Run
	quiet.Output = ""
	quiet.Truncated = false
	return &quiet
}

// MarshalJSON writes the result with [Result.ReplyRun] as its run.
func (r Result) MarshalJSON() ([]byte, error) {
	type plain Result
	r.Run = r.ReplyRun()
	return jsonx.Marshal(plain(r))
}

// Failed reports whether the check ran and did not pass.
func (r Result) Failed() bool { return r.Run != nil && !r.Passed }
