package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Records are read far more often than a run's output is, so evidence keeps
// little of it. A task's note has the rest.
const (
	taskEvidenceOutput  = 400
	phaseEvidenceOutput = 4000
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

// RecordTaskRuns keeps each run as a note, and those of the task's own gates as
// its evidence. Like any note, a run is taken from anyone; but a former holder
// tested its own copy of the code, which proves nothing about the task.
func (tx *Tx) RecordTaskRuns(id TaskID, results []Result, tested Tested) (*Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	plan, err := tx.Plan(t.PlanID)
	if err != nil {
		return nil, err
	}
	outsider := t.Status == InProgress && checkFence(t, tx.actor) != nil
	var notes []NoteID
	for _, r := range results {
		if r.Run == nil {
			continue
		}
		note, err := tx.addNote(NewNote{Task: id, Body: describeRun(r.Run), Run: r.Run})
		if err != nil {
			return nil, err
		}
		notes = append(notes, note.ID)
		elsewhere := plan.Strict() && CleanScope(r.Run.Cwd) != CleanScope(r.Cwd)
		if r.Number > 0 && !outsider && !elsewhere {
			e := Evidence{Gate: r.Gate, Passed: r.Passed, Run: r.Run.Tail(taskEvidenceOutput), Note: note.ID, Tested: tested, By: tx.actor, At: tx.now}
			t.Evidence = withEvidence(t.Evidence, t.AllGates(), e)
		}
	}
	tx.describeTask("verify", t)
	return t, tx.saveTask(t, Updated, "verify:"+joinSome(notes, ",", len(notes)))
}

func describeRun(r *Run) string {
	header := fmt.Sprintf("verify (%s): %s after %d ms\n$ %s\n", r.Source, r.Outcome(), r.DurationMS, r.Command)
	header = strings.ToValidUTF8(header[:min(len(header), MaxText/2)], "")
	return header + r.Tail(MaxText/2).Output
}

// RecordPhaseRuns keeps the runs of a phase's gates as its evidence, unless its work has changed since.
func (tx *Tx) RecordPhaseRuns(tested *Cargo, results []Result) (*Phase, error) {
	now, err := tx.Cargo(tested.Phase.ID)
	if err := cmp.Or(err, tested.CheckSame(now)); err != nil {
		return nil, err
	}
	p := now.Phase
	for _, r := range results {
		if r.Run != nil {
			p.Evidence = withEvidence(p.Evidence, p.Gates, tx.evidenceOf(r))
		}
	}
	tx.describe("verify phase %d: %s", p.ID, p.Title)
	return p, tx.savePhase(p, PhaseUpdated, "verify")
}

func (tx *Tx) evidenceOf(r Result) Evidence {
	return Evidence{Gate: r.Gate, Passed: r.Passed, Run: r.Run.Tail(phaseEvidenceOutput), Tested: Tested{Tree: r.Run.Tree}, By: tx.actor, At: tx.now}
}
