package workflow

import (
	"fmt"
	"strings"
)

// AttestTask signs one of a task's manual gates, counted from 1, for the code that was tested.
func (tx *Tx) AttestTask(id TaskID, gate int, statement string, tested Tested) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	e, err := tx.attest(fmt.Sprintf("task %d", id), t.AllGates(), gate, statement)
	if err != nil {
		return nil, err
	}
	e.Tested = tested
	t.Evidence = withEvidence(t.Evidence, t.AllGates(), e)
	tx.describeTask("attest", t)
	return t, tx.saveTask(t, Updated, fmt.Sprintf("attest:%d", gate))
}

// AttestPhase signs one of a phase's manual gates, counted from 1.
func (tx *Tx) AttestPhase(id PhaseID, gate int, statement string) (*Phase, error) {
	p, err := tx.Phase(id)
	if err != nil {
		return nil, err
	}
	e, err := tx.attest(fmt.Sprintf("phase %d", id), p.Gates, gate, statement)
	if err != nil {
		return nil, err
	}
	p.Evidence = withEvidence(p.Evidence, p.Gates, e)
	tx.describe("attest phase %d: %s", p.ID, p.Title)
	return p, tx.savePhase(p, PhaseUpdated, fmt.Sprintf("attest:%d", gate))
}

func (tx *Tx) attest(owner string, gates []Gate, number int, statement string) (Evidence, error) {
	if number < 1 || number > len(gates) {
		return Evidence{}, Invalid.Errorf("%s has no gate %d; it has %d, counted from 1", owner, number, len(gates)).WithData(Checks(gates))
	}
	g := gates[number-1]
	if g.Kind != ManualGate {
		return Evidence{}, Invalid.Errorf("gate %d of %s is the command %q, which passes only by running", number, owner, g.Spec).
			WithHint("stint %s", strings.Replace(owner, " ", " verify ", 1)).WithData(Checks(gates))
	}
	return Evidence{Gate: g, Passed: true, Statement: statement, By: tx.actor, At: tx.now}, requireText("evidence", statement)
}
