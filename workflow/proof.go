package workflow

import (
	"cmp"
	"fmt"
	"slices"
)

// A Proof is all that the store knows about whether a plan's work is done.
type Proof struct {
	Plan PlanRow `json:"plan"`
	// Reason says why a plan was only archived.
	Reason  string   `json:"reason,omitempty"`
	Closure *Closure `json:"closure,omitempty"`

	Gates     []ProofGate    `json:"gates"`
	Verdicts  []ProofVerdict `json:"verdicts"`
	Decisions []*Note        `json:"decisions"`
	Findings  []*Note        `json:"findings"`
	Files     []ProofFile    `json:"files"`
	Artifacts []ArtifactRow  `json:"artifacts"`
	NotDone   []PlanObstacle `json:"not_done"`
	Next      string         `json:"next"`
}

// A ProofSubject is the task or the phase that a part of a proof is about. With neither, it is the plan.
type ProofSubject struct {
	TaskID  TaskID  `json:"task_id,omitempty"`
	PhaseID PhaseID `json:"phase_id,omitempty"`
}

func (s ProofSubject) String() string {
	switch {
	case s.TaskID != 0:
		return fmt.Sprintf("task %d", s.TaskID)
	case s.PhaseID != 0:
		return fmt.Sprintf("phase %d", s.PhaseID)
	}
	return "plan"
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

// A ProofGate is a gate, or a command that stood in for one, with its latest evidence.
type ProofGate struct {
	ProofSubject
	Gate
	Result   GateResult `json:"result"`
	Evidence *Evidence  `json:"evidence,omitempty"`
}

// A ProofVerdict is a verdict with what the reviewer said.
type ProofVerdict struct {
	ProofSubject
	Review
}

// A ProofFile is a file, and a task whose agent changed it.
type ProofFile struct {
	Path   string `json:"path"`
	TaskID TaskID `json:"task_id"`
	Agent  string `json:"agent"`
}

// Proof gathers a plan's proof from its records alone.
func (v *View) Proof(id PlanID) (*Proof, error) {
	plan, err := v.Plan(id)
	if err != nil {
		return nil, err
	}
	b := &proofBuilder{View: v, plan: plan, Proof: Proof{Plan: plan.Row(), Reason: plan.OutcomeReason, Closure: plan.Closure}}
	if err := b.addPlan(); err != nil {
		return nil, err
	}
	for row := range v.Phases(id) {
		if err := b.addPhase(row.ID); err != nil {
			return nil, err
		}
	}
	b.Next = b.nextStep()
	return &b.Proof, nil
}

type proofBuilder struct {
	*View
	Proof
	plan *Plan
}

func (b *proofBuilder) addPlan() error {
	project, projectErr := b.Project()
	survey, surveyErr := b.Survey(b.plan)
	decisions, decisionsErr := b.View.Decisions(b.plan.ID)
	artifacts, artifactsErr := b.ArtifactsUnder(Owner{Plan: b.plan.ID})
	if err := cmp.Or(projectErr, surveyErr, decisionsErr, artifactsErr); err != nil {
		return err
	}
	b.NotDone, b.Proof.Decisions, b.Proof.Artifacts = survey.Obstacles, decisions, artifacts
	b.addVerdicts(ProofSubject{}, b.plan.Reviews)
	if b.Closure == nil { // only a close records them
		for _, g := range project.Gates {
			b.addGate(ProofSubject{}, g, nil, nil)
		}
		return nil
	}
	for _, e := range b.Closure.Evidence {
		b.addGate(ProofSubject{}, e.Gate, &e, nil)
	}
	return nil
}

func (b *proofBuilder) addPhase(id PhaseID) error {
	p, err := b.Phase(id)
	if err != nil {
		return err
	}
	for taskID := range b.catalog.taskIDsOf(id) {
		if err := b.addTask(taskID); err != nil {
			return err
		}
	}
	subject := ProofSubject{PhaseID: id}
	b.addVerdicts(subject, p.Reviews)
	for i, g := range p.Gates {
		b.demand(b.addGate(subject, g, latest(p.Evidence, g), nil), proveHint("phase", id, i, g))
	}
	return nil
}

func (b *proofBuilder) addTask(id TaskID) error {
	t, taskErr := b.Task(id)
	notes, _, notesErr := b.Notes(id, 0)
	if err := cmp.Or(taskErr, notesErr); err != nil {
		return err
	}
	subject := ProofSubject{TaskID: id}
	b.addVerdicts(subject, withBodies(t.Reviews, notes))
	for _, n := range notes {
		if n.Severity != "" {
			b.Findings = append(b.Findings, n)
		} else if n.Kind == DecisionNote {
			b.Proof.Decisions = append(b.Proof.Decisions, n)
		}
	}
	if t.Status == Abandoned {
		return nil
	}
	b.addTaskGates(t)
	for _, e := range standIns(notes) {
		b.addGate(subject, e.Gate, &e, nil)
	}
	for _, file := range t.changedFiles() {
		b.Files = append(b.Files, ProofFile{file, id, t.ClaimedBy})
	}
	return nil
}

func (b *proofBuilder) addVerdicts(subject ProofSubject, reviews []Review) {
	for _, r := range reviews {
		b.Verdicts = append(b.Verdicts, ProofVerdict{subject, r})
	}
}

func (b *proofBuilder) addTaskGates(t *Task) {
	for i, g := range t.AllGates() {
		gate := b.addGate(ProofSubject{TaskID: t.ID}, g, latest(t.Evidence, g), t.LastWork())
		if t.Waived() && gate.Result != GatePassed {
			b.Gates[len(b.Gates)-1].Result = GateWaived
			continue
		}
		early := t.Status != Done && gate.Result == GateUnproven
		surveyed := t.Status == Done && g.Kind == ManualGate
		if !early && !surveyed {
			b.demand(gate, proveHint("task", t.ID, i, g))
		}
	}
}

func (b *proofBuilder) addGate(subject ProofSubject, g Gate, e *Evidence, work *Work) ProofGate {
	gate := ProofGate{subject, g, resultOf(e, work), b.withOutput(e)}
	b.Gates = append(b.Gates, gate)
	return gate
}

// demand lists a gate that has not passed as not done, unless a close has run it since.
func (b *proofBuilder) demand(g ProofGate, fix string) {
	if g.Result == GatePassed || b.Closure != nil {
		return
	}
	kind, state := MissingEvidence, "is "+string(g.Result)
	if g.Result == GateFailed {
		kind, state = FailingGate, "failed"
	}
	problem := fmt.Sprintf("the gate %.80q of %s %s", g.Spec, g.ProofSubject, state)
	b.NotDone = append(b.NotDone, PlanObstacle{Kind: kind, TaskID: g.TaskID, PhaseID: g.PhaseID, Problem: problem, Fix: fix})
}

func resultOf(e *Evidence, work *Work) GateResult {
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

// standIns returns the last run of each command that was no gate of the task's own.
func standIns(notes []*Note) (evidence []Evidence) {
	for _, n := range notes {
		if n.Run == nil || n.Run.Source == FromGate || n.Run.Source == FromCheck {
			continue
		}
		e := Evidence{Gate: Gate{CommandGate, n.Run.Command, n.Run.Cwd}, Passed: n.Run.Passed(), Run: n.Run.Tail(shownOutput), Note: n.ID, By: n.Author, At: n.CreatedAt}
		evidence = append(slices.DeleteFunc(evidence, func(old Evidence) bool { return old.Gate == e.Gate }), e)
	}
	return evidence
}

// withBodies copies into each verdict on a task the note that holds its text.
func withBodies(reviews []Review, notes []*Note) []Review {
	reviews = slices.Clone(reviews)
	for i, r := range reviews {
		if at := slices.IndexFunc(notes, func(n *Note) bool { return n.ID == r.Note }); at >= 0 {
			reviews[i].Body = notes[at].Body
		}
	}
	return reviews
}

// changedFiles lists what the task's changes hold, and the linked files that none has covered yet.
func (t *Task) changedFiles() []string {
	files, works := t.LateFiles(), []*Work{t.Work}
	for _, link := range t.Landings() {
		works = append(works, link.Landed)
	}
	for _, work := range works {
		for _, change := range cmp.Or(work, &Work{}).Changes {
			files = append(files, change.Path)
		}
	}
	return sortedSet(files)
}
