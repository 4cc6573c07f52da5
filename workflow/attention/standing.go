package attention

import (
	"fmt"
	"slices"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// A PlanStanding is what a person can decide about a plan, even if a run would, and why each phase is where it is.
type PlanStanding struct {
	Concerns []Concern    `json:"concerns"`
	Phases   []*PhaseLine `json:"phases"`
}

// A PhaseLine is a phase's place in the flow of its plan's work.
type PhaseLine struct {
	ID record.PhaseID `json:"id"`
	// Needs is what it waits for a person to do, and Blocker the first of its open blockers.
	Needs   Kind   `json:"needs,omitempty"`
	Blocker string `json:"blocker,omitempty"`
	// Ready counts its tasks that can start, and HoldsUp those of the plan's other phases that wait for it.
	Ready   int `json:"ready"`
	HoldsUp int `json:"holds_up"`
	// WaitsFor lists the other phases that its tasks wait for.
	WaitsFor []record.PhaseID `json:"waits_for,omitempty"`
}

// PlanStandingOf says where a plan stands.
func PlanStandingOf(v *workflow.View, id record.PlanID) (PlanStanding, error) {
	p, err := v.Plan(id)
	if err != nil {
		return PlanStanding{}, err
	}
	s, unlanded := survey{View: v}, unlandedPhases(v)
	var standing PlanStanding
	if standing.Phases, err = s.phaseLines(p, unlanded); err != nil || p.GivenUp() {
		return standing, err
	}
	switch kind := s.planKind(p, unlanded); kind {
	case "":
	case AwaitedReview:
		standing.Concerns = awaitedVerdicts(p)
	default:
		c, err := s.planConcern(kind, p)
		standing.Concerns = []Concern{c}
		return standing, err
	}
	return standing, nil
}

func (s *survey) phaseLines(p *record.Plan, unlanded map[record.PhaseID]bool) ([]*PhaseLine, error) {
	var lines []*PhaseLine
	byID := map[record.PhaseID]*PhaseLine{}
	for row := range s.Phases(p.ID) {
		line := &PhaseLine{ID: row.ID}
		lines = append(lines, line)
		byID[row.ID] = line
		if p.GivenUp() {
			continue
		}
		var err error
		if line.Needs, err = s.phaseKind(p, row, unlanded[row.ID]); err != nil {
			return nil, err
		}
	}
	for _, id := range slices.Backward(s.Blockers(p.ID, 0)) {
		n, err := s.Note(id)
		if err != nil {
			return nil, err
		}
		task, _ := s.LookupTask(n.TaskID)
		byID[task.PhaseID].Blocker = record.Gist(n.Body)
	}
	if !p.Status.Ended() {
		s.traceWaits(p.Row(), byID)
	}
	return lines, nil
}

// traceWaits follows each task in todo to the phases that it waits for.
func (s *survey) traceWaits(plan record.PlanRow, lines map[record.PhaseID]*PhaseLine) {
	readiness := judge.NewReadiness(s.View)
	for row := range s.Queue([]record.PlanRow{plan}, "") {
		line := lines[row.PhaseID]
		ready, awaited := s.awaitedPhases(readiness, &row)
		if ready {
			line.Ready++
		}
		for _, id := range awaited {
			if other := lines[id]; other != nil {
				other.HoldsUp++
			}
			if !slices.Contains(line.WaitsFor, id) {
				line.WaitsFor = append(line.WaitsFor, id)
			}
		}
	}
}

// awaitedPhases says whether a task can start, and lists the other phases that it waits for, or for a task of.
func (s *survey) awaitedPhases(readiness *judge.Readiness, row *record.TaskRow) (ready bool, phases []record.PhaseID) {
	ready = true
	for wait := range readiness.Waits(row) {
		ready = false
		id := wait.Phase
		if wait.Kind == record.WhyDependency {
			dep, _ := s.LookupTask(wait.Task)
			id = dep.PhaseID
		}
		if id != 0 && id != row.PhaseID && !slices.Contains(phases, id) {
			phases = append(phases, id)
		}
	}
	return ready, phases
}

// A PhaseStanding is what a person can decide about a phase, even if a run would, and where its work has landed.
type PhaseStanding struct {
	Concerns []Concern `json:"concerns"`
	// Held is set while the phase has an open blocker.
	Held    bool     `json:"held,omitempty"`
	Commits []string `json:"commits,omitempty"`
}

// PhaseStandingOf says where a phase stands.
func PhaseStandingOf(v *workflow.View, id record.PhaseID) (standing PhaseStanding, _ error) {
	p, err := v.Phase(id)
	if err != nil {
		return standing, err
	}
	plan, err := v.Plan(p.PlanID)
	if err != nil {
		return standing, err
	}
	if standing.Commits, err = commitsOf(v, id); err != nil || plan.GivenUp() {
		return standing, err
	}
	s := survey{View: v}
	for _, obstacle := range judge.BlockerObstacles(v, p) {
		n, err := v.Note(obstacle.NoteID)
		if err != nil {
			return standing, err
		}
		task, _ := v.LookupTask(n.TaskID)
		c := aboutNote(n, task)
		c.Detail = fmt.Sprintf("it is held by a blocker on task %d: %s", task.ID, c.Detail)
		c.offer(obstacle.Fix)
		standing.Held = true
		standing.Concerns = append(standing.Concerns, c)
	}
	kind, err := s.phaseKind(plan, p.Row(), unlandedPhases(v)[id])
	if kind == "" || err != nil {
		return standing, err
	}
	c, err := s.phaseConcern(kind, p)
	standing.Concerns = append(standing.Concerns, c)
	return standing, err
}

// commitsOf lists the first few commits that hold a phase's work.
func commitsOf(v *workflow.View, id record.PhaseID) (commits []string, _ error) {
	for row := range v.TasksIn(id) {
		if len(row.Links) == 0 || len(commits) >= judge.MostExplained {
			continue
		}
		t, err := v.Task(row.ID)
		if err != nil {
			return nil, err
		}
		for _, commit := range t.Linked(record.CommitLink) {
			if !slices.Contains(commits, commit) {
				commits = append(commits, commit)
			}
		}
	}
	return commits, nil
}
