package insight

import (
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A Proof is all that the store knows about whether a plan's work is done.
type Proof struct {
	Plan record.PlanRow `json:"plan"`
	// Reason says why a plan was only archived.
	Reason  string          `json:"reason,omitempty"`
	Closure *record.Closure `json:"closure,omitempty"`

	Gates     []ProofGate          `json:"gates"`
	Verdicts  []ProofVerdict       `json:"verdicts"`
	Decisions []*record.Note       `json:"decisions"`
	Findings  []*record.Note       `json:"findings"`
	Files     []ProofFile          `json:"files"`
	Artifacts []record.ArtifactRow `json:"artifacts"`
	// Usage adds up the attempts of a run's agents, and Agents does so for each role, client and model.
	Usage   record.Totals        `json:"usage,omitzero"`
	Agents  []ProofAgents        `json:"agents,omitempty"`
	NotDone []judge.PlanObstacle `json:"not_done"`
	Next    remedy.Remedy        `json:"next"`
}

// A ProofSubject is the task or the phase that a part of a proof is about. With neither, it is the plan.
type ProofSubject struct {
	TaskID  record.TaskID  `json:"task_id,omitempty"`
	PhaseID record.PhaseID `json:"phase_id,omitempty"`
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

// A ProofGate is a gate, or a command that stood in for one, with its latest evidence.
type ProofGate struct {
	ProofSubject
	record.Gate
	Result   record.GateResult `json:"result"`
	Evidence *record.Evidence  `json:"evidence,omitempty"`
}

// A ProofVerdict is a verdict with what the reviewer said.
type ProofVerdict struct {
	ProofSubject
	record.Review
}

// A ProofFile is a file, and a task whose agent changed it.
type ProofFile struct {
	Path   string        `json:"path"`
	TaskID record.TaskID `json:"task_id"`
	Agent  string        `json:"agent"`
}

// ProofAgents adds up the attempts of one kind of agent.
type ProofAgents struct {
	Role   record.AgentRole `json:"role"`
	Client string           `json:"client"`
	Model  string           `json:"model,omitempty"`
	record.Totals
}

func (p *Proof) addAttempts(attempts []record.Attempt) {
	p.Usage = p.Usage.Plus(record.TotalsOf(attempts))
	for i, a := range attempts {
		at := slices.IndexFunc(p.Agents, func(known ProofAgents) bool {
			return known.Role == a.Role && known.Client == a.Client && known.Model == a.Model
		})
		if at < 0 {
			at = len(p.Agents)
			p.Agents = append(p.Agents, ProofAgents{Role: a.Role, Client: a.Client, Model: a.Model})
		}
		p.Agents[at].Totals = p.Agents[at].Plus(record.TotalsOf(attempts[i : i+1]))
	}
}

// ProofOf gathers a plan's proof from its records alone.
func ProofOf(v *workflow.View, id record.PlanID) (*Proof, error) {
	plan, err := v.Plan(id)
	if err != nil {
		return nil, err
	}
	b := &proofBuilder{
		View: v, plan: plan, Proof: Proof{Plan: plan.Row(), Reason: plan.OutcomeReason, Closure: plan.Closure},
	}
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
	*workflow.View
	Proof
	plan *record.Plan
}

func (b *proofBuilder) addPlan() error {
	project, err := b.Project()
	if err != nil {
		return err
	}
	survey, err := judge.Survey(b.View, b.plan)
	if err != nil {
		return err
	}
	decisions, err := b.View.Decisions(b.plan.ID)
	if err != nil {
		return err
	}
	artifacts, err := b.ArtifactsUnder(record.Owner{Plan: b.plan.ID})
	if err != nil {
		return err
	}
	b.NotDone = survey.Obstacles
	b.Proof.Decisions = decisions
	b.Proof.Artifacts = artifacts
	b.addVerdicts(ProofSubject{}, b.plan.Reviews)
	b.addAttempts(b.plan.Attempts)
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

func (b *proofBuilder) addPhase(id record.PhaseID) error {
	p, err := b.Phase(id)
	if err != nil {
		return err
	}
	for taskID := range b.TaskIDsIn(id) {
		if err := b.addTask(taskID); err != nil {
			return err
		}
	}
	subject := ProofSubject{PhaseID: id}
	b.addVerdicts(subject, p.Reviews)
	b.addAttempts(p.Attempts)
	for i, g := range p.Gates {
		b.demand(b.addGate(subject, g, record.Latest(p.Evidence, g), nil),
			judge.ProveStep(record.PhaseRecord, id, i, g))
	}
	return nil
}

func (b *proofBuilder) addTask(id record.TaskID) error {
	t, err := b.Task(id)
	if err != nil {
		return err
	}
	notes, _, err := b.Notes(id, 0)
	if err != nil {
		return err
	}
	subject := ProofSubject{TaskID: id}
	b.addVerdicts(subject, withBodies(t.Reviews, notes))
	b.addAttempts(t.Attempts)
	for _, n := range notes {
		if n.Severity != "" {
			b.Findings = append(b.Findings, n)
		} else if n.Kind == record.DecisionNote {
			b.Proof.Decisions = append(b.Proof.Decisions, n)
		}
	}
	if t.Status == record.Abandoned {
		return nil
	}
	b.addTaskGates(t)
	for _, e := range standIns(notes) {
		b.addGate(subject, e.Gate, &e, nil)
	}
	for _, file := range changedFiles(t) {
		b.Files = append(b.Files, ProofFile{file, id, t.ClaimedBy})
	}
	return nil
}

func (b *proofBuilder) addVerdicts(subject ProofSubject, reviews []record.Review) {
	for _, r := range reviews {
		b.Verdicts = append(b.Verdicts, ProofVerdict{subject, r})
	}
}

func (b *proofBuilder) addTaskGates(t *record.Task) {
	for i, g := range t.AllGates() {
		gate := b.addGate(ProofSubject{TaskID: t.ID}, g, record.Latest(t.Evidence, g), t.LastWork())
		if t.Waived() && gate.Result != record.GatePassed {
			b.Gates[len(b.Gates)-1].Result = record.GateWaived
			continue
		}
		early := t.Status != record.Done && gate.Result == record.GateUnproven
		surveyed := t.Status == record.Done && g.Kind == record.ManualGate
		if !early && !surveyed {
			b.demand(gate, judge.ProveStep(record.TaskRecord, t.ID, i, g))
		}
	}
}

func (b *proofBuilder) addGate(subject ProofSubject, g record.Gate, e *record.Evidence, work *record.Work) ProofGate {
	gate := ProofGate{ProofSubject: subject, Gate: g, Result: record.ResultOf(e, work), Evidence: b.WithOutput(e)}
	b.Gates = append(b.Gates, gate)
	return gate
}

// demand lists a gate that has not passed as not done, unless a close has run it since.
func (b *proofBuilder) demand(g ProofGate, fix remedy.Remedy) {
	if g.Result == record.GatePassed || b.Closure != nil {
		return
	}
	kind, state := judge.MissingEvidence, "is "+string(g.Result)
	if g.Result == record.GateFailed {
		kind, state = judge.FailingGate, "failed"
	}
	problem := fmt.Sprintf("the gate %.80q of %s %s", g.Spec, g.ProofSubject, state)
	b.NotDone = append(b.NotDone, judge.PlanObstacle{
		Kind: kind, TaskID: g.TaskID, PhaseID: g.PhaseID, Problem: problem, Fix: fix,
	})
}

// standIns returns the last run of each command that was no gate of the task's own.
func standIns(notes []*record.Note) (evidence []record.Evidence) {
	for _, n := range notes {
		if n.Run == nil || n.Run.Source == record.FromGate || n.Run.Source == record.FromCheck {
			continue
		}
		e := record.Evidence{
			Gate:   record.Gate{Kind: record.CommandGate, Spec: n.Run.Command, Cwd: n.Run.Cwd},
			Passed: n.Run.Passed(),
			Run:    n.Run.Tail(record.ShownOutput),
			Note:   n.ID,
			By:     n.Author,
			At:     n.CreatedAt,
		}
		evidence = append(slices.DeleteFunc(evidence, func(old record.Evidence) bool { return old.Gate == e.Gate }), e)
	}
	return evidence
}

// withBodies copies into each verdict on a task the note that holds its text.
func withBodies(reviews []record.Review, notes []*record.Note) []record.Review {
	reviews = slices.Clone(reviews)
	for i, r := range reviews {
		if at := slices.IndexFunc(notes, func(n *record.Note) bool { return n.ID == r.Note }); at >= 0 {
			reviews[i].Body = notes[at].Body
		}
	}
	return reviews
}

// changedFiles lists what the task's changes hold, and the linked files that none has covered yet.
func changedFiles(t *record.Task) []string {
	files, works := t.LateFiles(), []*record.Work{t.Work}
	for _, link := range t.Landings() {
		works = append(works, link.Landed)
	}
	for _, work := range works {
		files = append(files, work.ChangedPaths()...)
	}
	return lists.SortedSet(files)
}
