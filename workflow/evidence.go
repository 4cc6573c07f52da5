package workflow

import (
	"slices"
	"time"
)

// Evidence is the latest outcome of one gate.
type Evidence struct {
	Gate   Gate      `json:"gate"`
	Passed bool      `json:"passed"`
	By     string    `json:"by"`
	At     time.Time `json:"at"`
}

// Work is the code that a task handed off.
type Work struct {
	// Commit is the snapshot of the task's linked files.
	Commit string `json:"commit"`
}

// A Run is one execution of a command.
type Run struct {
	Command  string `json:"command"`
	ExitCode int    `json:"exit_code"`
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

// checkTaskEvidence refuses to finish a task whose proof falls short.
func (tx *Tx) checkTaskEvidence(t *Task) error {
	for _, g := range t.AllGates() {
		if e := latest(t.Evidence, g); e != nil && !e.Passed {
			return Invalid.Errorf("the last run of task %d's gate %q failed", t.ID, g.Spec).WithHint("stint task verify %d", t.ID)
		}
	}
	return nil
}

// checkPhaseEvidence refuses to approve a phase until its gates have passed.
func checkPhaseEvidence(p *Phase) error {
	for _, g := range p.Gates {
		if e := latest(p.Evidence, g); e == nil || !e.Passed {
			return Invalid.Errorf("phase %d's gate %q has not passed", p.ID, g.Spec).WithHint("stint phase verify %d", p.ID)
		}
	}
	return nil
}
