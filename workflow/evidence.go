package workflow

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
	// Output is the end of what it printed, on both streams.
	Output    string `json:"output"`
	Truncated bool   `json:"truncated,omitempty"`
	// Tree is git's hash of the files that it ran on, without the ignored ones.
	Tree string `json:"tree"`
	// Temporary is set if those were checked out for this run, with nothing installed.
	Temporary bool `json:"temporary_checkout,omitempty"`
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
		r.Output, r.Truncated = strings.ToValidUTF8(r.Output[len(r.Output)-n:], ""), true
	}
	return &r
}

// Evidence is the latest outcome of one gate.
type Evidence struct {
	Gate   Gate `json:"gate"`
	Passed bool `json:"passed"`
	// Run is set for a command, and Statement for a manual gate.
	Run       *Run   `json:"run,omitempty"`
	Statement string `json:"statement,omitempty"`
	// Note holds more of the run's output.
	Note NoteID `json:"note_id,omitempty"`
	Tested
	By string    `json:"by"`
	At time.Time `json:"at"`
}

// Tested identifies the code that some evidence is about.
type Tested struct {
	// Tree is git's hash of all the files.
	Tree string `json:"tree,omitempty"`
	// Files is a hash of the task's linked files alone.
	Files string `json:"files,omitempty"`
}

// Proves reports whether the gate passed while the linked files were as in a snapshot.
func (e *Evidence) Proves(w *Work) bool {
	return e.Passed && (w == nil || e.Files == w.Files || e.Tree == w.Tree)
}

// AllGates lists a task's gates, starting with its acceptance check.
func (t *Task) AllGates() []Gate {
	if t.AcceptanceCheck == "" {
		return t.Gates
	}
	return append([]Gate{{Kind: CommandGate, Spec: t.AcceptanceCheck}}, t.Gates...)
}

// latest returns the evidence for a gate, or nil.
func latest(evidence []Evidence, g Gate) *Evidence {
	if i := slices.IndexFunc(evidence, func(e Evidence) bool { return e.Gate == g }); i >= 0 {
		return &evidence[i]
	}
	return nil
}

// withEvidence puts e in the place of the older evidence for its gate, and
// drops that of gates which are gone.
func withEvidence(evidence []Evidence, gates []Gate, e Evidence) (next []Evidence) {
	evidence = append([]Evidence{e}, evidence...)
	for _, g := range gates {
		if found := latest(evidence, g); found != nil && latest(next, g) == nil {
			next = append(next, *found)
		}
	}
	return next
}

// proveHint returns the command that proves the gate at an index.
func proveHint[ID ~int64](noun string, id ID, i int, g Gate) string {
	if g.Kind == ManualGate {
		return fmt.Sprintf("stint %s attest %d --gate %d --evidence TEXT", noun, id, i+1)
	}
	return fmt.Sprintf("stint %s verify %d", noun, id)
}

// checkTaskEvidence refuses to finish a task whose proof falls short.
func (v *View) checkTaskEvidence(t *Task) error {
	for _, g := range t.AllGates() {
		if e := latest(t.Evidence, g); e != nil && !e.Passed {
			return Invalid.Errorf("the last run of task %d's gate %q failed", t.ID, g.Spec).WithHint("stint task verify %d", t.ID)
		}
	}
	plan, err := v.Plan(t.PlanID)
	if err != nil || !plan.Strict() {
		return err
	}
	if err := t.checkLinksMatchWork(); err != nil {
		return err
	}
	for i, g := range t.AllGates() {
		if err := t.checkProven(i, g); err != nil {
			return err
		}
	}
	return t.checkChangelog()
}

func (t *Task) checkProven(i int, g Gate) error {
	work := t.Work
	if t.Status == Done {
		work = t.LastWork()
	}
	switch e := latest(t.Evidence, g); {
	case e == nil:
		return Invalid.Errorf("task %d is in a strict plan, and its gate %q has not passed", t.ID, g.Spec).WithHint("%s", proveHint("task", t.ID, i, g))
	case !e.Proves(work):
		return Invalid.Errorf("the evidence for task %d's gate %q is stale: its linked files were not as in its snapshot", t.ID, g.Spec).
			WithHint("%s", proveHint("task", t.ID, i, g))
	}
	return nil
}

func (t *Task) checkChangelog() error {
	if t.Role == Developer && t.Changelog == "" {
		return Invalid.Errorf("task %d is in a strict plan, and has no changelog line", t.ID).WithHint(`stint task update %d --changelog "fixed: TEXT"`, t.ID)
	}
	return nil
}

// checkPhaseEvidence refuses to approve a phase until its gates have passed.
func checkPhaseEvidence(p *Phase) error {
	for i, g := range p.Gates {
		if e := latest(p.Evidence, g); e == nil || !e.Passed {
			return Invalid.Errorf("phase %d's gate %q has not passed", p.ID, g.Spec).WithHint("%s", proveHint("phase", p.ID, i, g))
		}
	}
	return nil
}

// voidPhaseEvidence drops evidence that predates a change to the phase's code.
func (tx *Tx) voidPhaseEvidence(id PhaseID) error {
	p, err := tx.Phase(id)
	if err != nil || len(p.Evidence) == 0 {
		return err
	}
	p.Evidence = nil
	return tx.savePhase(p, PhaseUpdated, "evidence")
}

// Attested returns a function that says whether a manual gate is signed for some work, which may be nil.
func Attested(evidence []Evidence, work *Work) func(Gate) bool {
	return func(g Gate) bool {
		e := latest(evidence, g)
		return e != nil && e.Proves(work)
	}
}
