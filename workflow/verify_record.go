package workflow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// RecordTaskRuns keeps each run as a note, and the runs of the task's own gates as its evidence. seen
// is the task as it was when the runs began. A run is only a note if a former holder made it, if the
// task's terms or its change differ by now, or if it ran in another directory than its gate names.
func (tx *Tx) RecordTaskRuns(seen *record.Task, results []record.Result, tested record.Tested) (*record.Task, error) {
	t, err := tx.Task(seen.ID)
	if err != nil {
		return nil, err
	}
	outsider := t.Status == record.InProgress && judge.CheckFence(t, tx.caller(tx.Actor())) != nil
	outdated := len(record.ChangedTerms(seen, t)) > 0 || t.Frozen() && t.Work != nil && t.Work.Commit != tested.Change
	var notes []record.NoteID
	for _, r := range results {
		if r.Run == nil {
			continue
		}
		e, err := tx.recordRun(record.NewNote{Task: t.ID}, r)
		if err != nil {
			return nil, err
		}
		notes = append(notes, e.Note)
		if r.Number > 0 && !outsider && !outdated && record.CleanScope(r.Run.Cwd) == record.CleanScope(r.Cwd) {
			e.Tested = tested
			t.Evidence = record.WithEvidence(t.Evidence, t.AllGates(), e)
		}
	}
	tx.raw.DescribeTask("verify", t)
	return t, tx.raw.SaveTask(t, event.Updated, event.TaskRuns{Notes: notes})
}

// RecordPhaseRuns keeps runs on a phase's work as its evidence, unless that work has changed since.
func (tx *Tx) RecordPhaseRuns(tested *judge.PhaseWork, results []record.Result) (*record.Phase, error) {
	now, err := tested.Reread(tx.View)
	if err != nil {
		return nil, err
	}
	if err := tested.CheckSame(now); err != nil {
		return nil, err
	}
	p := now.Phase
	var runs []record.Evidence
	for _, r := range results {
		if r.Run == nil {
			continue
		}
		e, err := tx.recordRun(record.NewNote{Plan: p.PlanID}, r)
		if err != nil {
			return nil, err
		}
		runs = append(runs, e)
	}
	p.Evidence = record.WithEvidence(p.Evidence, slices.Concat(p.Gates, now.ProjectGates, now.TaskGates()), runs...)
	tx.raw.Describe("verify phase %d: %s", p.ID, p.Title)
	return p, tx.raw.SavePhase(p, event.PhaseUpdated, event.PhaseRuns{})
}

// recordRun keeps the end of a run's output in a note of a task or a plan, and
// returns evidence that points there.
func (tx *Tx) recordRun(owner record.NewNote, r record.Result) (record.Evidence, error) {
	if r.Earlier != nil {
		e := *r.Earlier
		e.Gate = r.Gate
		return e, nil
	}
	header := fmt.Sprintf("verify (%s): %s after %d ms\n$ %s\n", r.Run.Source, r.Run.Outcome(), r.Run.DurationMS,
		r.Run.Command)
	owner.Body = strings.ToValidUTF8(header[:min(len(header), record.MaxText/2)], "") + r.Run.Tail(record.MaxText/2).Output
	owner.Run = r.Run.ForStore()
	note, err := tx.raw.AddNote(owner)
	if err != nil {
		return record.Evidence{}, err
	}
	return record.Evidence{
		Gate:   r.Gate,
		Passed: r.Passed,
		Run:    owner.Run,
		Note:   note.ID,
		Tested: record.Tested{Tree: r.Run.Tree},
		By:     tx.Actor(),
		At:     tx.Now(),
	}, nil
}

// dropOutput removes the copy of a note's output that format 1 kept in its task's evidence.
func (tx *Tx) dropOutput(n *record.Note) error {
	if n.Run == nil || n.TaskID == 0 {
		return nil
	}
	t, err := tx.Task(n.TaskID)
	if err != nil {
		return err
	}
	for i, e := range t.Evidence {
		if e.Note == n.ID && e.Run != nil && e.Run.Output != "" {
			t.Evidence[i].Run = e.Run.ForStore()
			return tx.raw.Put(t)
		}
	}
	return nil
}
