package workflow

import (
	"fmt"
	"slices"
	"strings"
)

// shownOutput is as much of a run's output as goes with its evidence in a report.
const shownOutput = 4000

// RecordTaskRuns keeps each run as a note, and those of the task's own gates as
// its evidence. seen is the task as the runs found it. Like any note, a run is taken
// from anyone. But it proves nothing about the task if a former holder tested its own
// copy of the code, if the task was handed off anew meanwhile, or in another directory.
func (tx *Tx) RecordTaskRuns(seen *Task, results []Result, tested Tested) (*Task, error) {
	t, err := tx.Task(seen.ID)
	if err != nil {
		return nil, err
	}
	outsider := t.Status == InProgress && tx.checkFence(t, tx.actor) != nil
	outdated := len(changedTerms(seen, t)) > 0 || t.Frozen() && t.Work != nil && t.Work.Commit != tested.Change
	var notes []NoteID
	for _, r := range results {
		if r.Run == nil {
			continue
		}
		e, err := tx.recordRun(NewNote{Task: t.ID}, r)
		if err != nil {
			return nil, err
		}
		notes = append(notes, e.Note)
		if r.Number > 0 && !outsider && !outdated && CleanScope(r.Run.Cwd) == CleanScope(r.Cwd) {
			e.Tested = tested
			t.Evidence = withEvidence(t.Evidence, t.AllGates(), e)
		}
	}
	tx.describeTask("verify", t)
	return t, tx.saveTask(t, Updated, "verify:"+joinSome(notes, ",", len(notes)))
}

// RecordPhaseRuns keeps runs on a phase's work as its evidence, unless that work has changed since.
func (tx *Tx) RecordPhaseRuns(tested *PhaseWork, results []Result) (*Phase, error) {
	now, err := tx.PhaseWork(tested.Phase.ID)
	if err != nil {
		return nil, err
	}
	if err := tested.CheckSame(now); err != nil {
		return nil, err
	}
	p := now.Phase
	for _, r := range results {
		if r.Run == nil {
			continue
		}
		e, err := tx.recordRun(NewNote{Plan: p.PlanID}, r)
		if err != nil {
			return nil, err
		}
		p.Evidence = withEvidence(p.Evidence, slices.Concat(p.Gates, now.ProjectGates), e)
	}
	tx.describe("verify phase %d: %s", p.ID, p.Title)
	return p, tx.savePhase(p, PhaseUpdated, "verify")
}

// recordRun keeps the end of a run's output in a note of a task or a plan, and
// returns evidence that points there.
func (tx *Tx) recordRun(owner NewNote, r Result) (Evidence, error) {
	header := fmt.Sprintf("verify (%s): %s after %d ms\n$ %s\n", r.Run.Source, r.Run.Outcome(), r.Run.DurationMS, r.Run.Command)
	owner.Body = strings.ToValidUTF8(header[:min(len(header), MaxText/2)], "") + r.Run.Tail(MaxText/2).Output
	owner.Run = r.Run.forStore()
	note, err := tx.addNote(owner)
	if err != nil {
		return Evidence{}, err
	}
	return Evidence{Gate: r.Gate, Passed: r.Passed, Run: owner.Run, Note: note.ID, Tested: Tested{Tree: r.Run.Tree}, By: tx.actor, At: tx.now}, nil
}

// withOutput returns a copy of some evidence with the end of its run's output, if its note still has that.
func (v *View) withOutput(e *Evidence) *Evidence {
	if e == nil || e.Run == nil || e.Note == 0 || e.Run.Output != "" {
		return e
	}
	note, err := v.Note(e.Note)
	if err != nil {
		return e
	}
	run := *e.Run
	_, run.Output, _ = strings.Cut(note.Body, "\n$ "+run.Command+"\n")
	shown := *e
	shown.Run = run.Tail(shownOutput)
	return &shown
}

// dropOutput removes the copy of a note's output that format 1 kept in its task's evidence.
func (tx *Tx) dropOutput(n *Note) error {
	if n.Run == nil || n.TaskID == 0 {
		return nil
	}
	t, err := tx.Task(n.TaskID)
	if err != nil {
		return err
	}
	for i, e := range t.Evidence {
		if e.Note == n.ID && e.Run != nil && e.Run.Output != "" {
			t.Evidence[i].Run = e.Run.forStore()
			return tx.put(t)
		}
	}
	return nil
}
