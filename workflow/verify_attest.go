package workflow

import (
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
)

// AttestTask signs one of a task's manual gates, counted from 1, for the code that was tested.
func (tx *Tx) AttestTask(id record.TaskID, gate int, statement string, tested record.Tested) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	e, err := tx.attest(record.Ref{Kind: record.TaskRecord, ID: int64(id)}, t.AllGates(), gate, statement)
	if err != nil {
		return nil, err
	}
	e.Tested = tested
	t.Evidence = record.WithEvidence(t.Evidence, t.AllGates(), e)
	tx.raw.DescribeTask("attest", t)
	return t, tx.raw.SaveTask(t, event.Updated, event.Attestation{Gate: gate})
}

// AttestPhase signs one of a phase's manual gates, counted from 1.
func (tx *Tx) AttestPhase(id record.PhaseID, gate int, statement string) (*record.Phase, error) {
	p, err := tx.Phase(id)
	if err != nil {
		return nil, err
	}
	e, err := tx.attest(record.Ref{Kind: record.PhaseRecord, ID: int64(id)}, p.Gates, gate, statement)
	if err != nil {
		return nil, err
	}
	p.Evidence = record.WithEvidence(p.Evidence, p.Gates, e)
	tx.raw.Describe("attest phase %d: %s", p.ID, p.Title)
	return p, tx.raw.SavePhase(p, event.PhaseUpdated, event.Attestation{Gate: gate})
}

func (tx *Tx) attest(owner record.Ref, gates []record.Gate, number int, statement string) (record.Evidence, error) {
	if number < 1 || number > len(gates) {
		return record.Evidence{}, record.Invalid.Errorf("%s has no gate %d; it has %d, counted from 1", owner, number,
			len(gates)).
			WithData(record.Checks(gates))
	}
	g := gates[number-1]
	if g.Kind != record.ManualGate {
		return record.Evidence{}, record.Invalid.Errorf("gate %d of %s is the command %q, which passes only by running",
			number, owner, g.Spec).
			WithRemedy(owner.VerifyStep()).WithData(record.Checks(gates))
	}
	return record.Evidence{
		Gate:      g,
		Passed:    true,
		Statement: statement,
		By:        tx.Actor(),
		At:        tx.Now(),
	}, record.RequireText("evidence", statement)
}
