package record

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// RunSource says where a command came from.
type RunSource string

// The sources of a command.
const (
	FromFlag     RunSource = "--cmd"
	FromCheck    RunSource = "stored acceptance_check"
	FromTemplate RunSource = "scope template"
	FromGate     RunSource = "gate"
	FromLand     RunSource = "--check"
	FromSetup    RunSource = "setup"
)

// A Run is one execution of a command.
type Run struct {
	Command string    `json:"command"`
	Cwd     string    `json:"cwd,omitempty"`
	Source  RunSource `json:"source"`
	// ExitCode is -1 if the command was ended by a signal, or could not start in its directory.
	ExitCode   int   `json:"exit_code"`
	TimedOut   bool  `json:"timed_out,omitempty"`
	DurationMS int64 `json:"duration_ms"`
	// Output is the end of what it printed, on both streams, with secrets masked.
	// The store keeps it in the body of the run's note, and nowhere else.
	Output    string `json:"output"`
	Truncated bool   `json:"truncated,omitempty"`
	// Tree is git's hash of the files that it ran on, without the ignored ones.
	Tree string `json:"tree"`
	// Temporary is set if those were checked out in a landing tree.
	Temporary bool `json:"temporary_checkout,omitempty"`
	// Bare is set if stint run has seen that a task's tree had no other files, not even ignored ones.
	Bare bool `json:"bare_checkout,omitempty"`
	// Log is the file that has the whole output. Only a reply names it.
	Log string `json:"log,omitempty"`
	// LogID is set if the clone that ran it kept a masked copy of a long output, and tells that from the others.
	LogID string `json:"log_id,omitempty"`
}

// Passed reports whether the command succeeded.
func (r *Run) Passed() bool { return r.ExitCode == 0 }

// Outcome says in a few words how the command ended.
func (r *Run) Outcome() string {
	if r.TimedOut {
		return "timed out"
	}
	return fmt.Sprintf("exit %d", r.ExitCode)
}

// Tail returns the run with at most n bytes of its output.
func (r Run) Tail(n int) *Run {
	if len(r.Output) > n {
		r.Output = strings.ToValidUTF8(r.Output[len(r.Output)-n:], "")
		r.Truncated = true
	}
	return &r
}

// ForStore returns the run without what the store keeps elsewhere, or not at all.
func (r Run) ForStore() *Run {
	r.Output = ""
	r.Log = ""
	return &r
}

// Evidence is the latest outcome of one gate.
type Evidence struct {
	Gate   Gate `json:"gate"`
	Passed bool `json:"passed"`
	// Run is set for a command, and Statement for a manual gate.
	Run       *Run   `json:"run,omitempty"`
	Statement string `json:"statement,omitempty"`
	// Note holds the end of the run's output.
	Note NoteID `json:"note_id,omitempty"`
	Tested
	By string    `json:"by"`
	At time.Time `json:"at"`
}

// Tested identifies the code that some evidence is about.
type Tested struct {
	// Change is the task's change, if it had files.
	Change string `json:"change,omitempty"`
	// Tree is git's hash of all the files.
	Tree string `json:"tree,omitempty"`
	// Files is what format 1 has in place of Change; see [Work].
	Files string `json:"files,omitempty"`
}

// Proves reports whether the gate passed on a change, or at all if there is none.
func (e *Evidence) Proves(w *Work) bool {
	switch {
	case !e.Passed || w == nil:
		return e.Passed
	case e.Change == "" && w.format1():
		return e.Files == w.Files || e.Tree == w.Tree
	}
	return e.Change == w.Commit
}

// Latest returns the evidence for a gate, or nil.
func Latest(evidence []Evidence, g Gate) *Evidence {
	if i := slices.IndexFunc(evidence, func(e Evidence) bool { return e.Gate == g }); i >= 0 {
		return &evidence[i]
	}
	return nil
}

// PassedOn returns the evidence that a gate's command has passed on exactly these files, or nil.
func PassedOn(evidence []Evidence, tree string, g Gate) *Evidence {
	for i, e := range evidence {
		if e.Passed && e.Run != nil && e.Tree == tree && e.Gate.SameCommand(g) {
			return &evidence[i]
		}
	}
	return nil
}

// Portable returns the evidence that holds for any checkout of its files, since no other file had a part in it.
func Portable(evidence []Evidence) []Evidence {
	return slices.DeleteFunc(slices.Clone(evidence), func(e Evidence) bool {
		return e.Run == nil || !e.Run.Temporary && !e.Run.Bare
	})
}

// WithEvidence puts newer evidence in the place of the older for its gates, and
// drops that of gates which are gone.
func WithEvidence(evidence []Evidence, gates []Gate, newer ...Evidence) (next []Evidence) {
	evidence = slices.Concat(newer, evidence)
	for _, g := range gates {
		if found := Latest(evidence, g); found != nil && Latest(next, g) == nil {
			next = append(next, *found)
		}
	}
	return next
}

// Attested returns a function that says whether a manual gate is signed for some work, which may be nil.
func Attested(evidence []Evidence, work *Work) func(Gate) bool {
	return func(g Gate) bool {
		e := Latest(evidence, g)
		return e != nil && e.Proves(work)
	}
}

// GateResult is where a gate stands.
type GateResult string

// The results.
const (
	GatePassed   GateResult = "passed"
	GateFailed   GateResult = "failed"
	GateStale    GateResult = "stale" // it passed on another change than the task handed off
	GateUnproven GateResult = "unproven"
	GateWaived   GateResult = "waived" // it has not passed, and a person approved the change all the same
)

// ResultOf says where a gate stands for some work, given its latest evidence. Either may be nil.
func ResultOf(e *Evidence, work *Work) GateResult {
	switch {
	case e == nil:
		return GateUnproven
	case !e.Passed:
		return GateFailed
	case !e.Proves(work):
		return GateStale
	}
	return GatePassed
}

// ShownOutput is as much of a run's output as goes with its evidence in a report.
const ShownOutput = 4000
