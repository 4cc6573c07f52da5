package judge

import (
	"fmt"
	"slices"

	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// PlanObstacleKind groups what keeps a plan from closing.
type PlanObstacleKind string

// The kinds of obstacle.
const (
	UnfinishedTask    PlanObstacleKind = "unfinished_task"
	UnapprovedPhase   PlanObstacleKind = "unapproved_phase"
	OpenFinding       PlanObstacleKind = "open_finding"
	MissingEvidence   PlanObstacleKind = "missing_evidence"
	UnlandedWork      PlanObstacleKind = "unlanded_work"
	UnreachableCommit PlanObstacleKind = "unreachable_commit"
	UnmergedPull      PlanObstacleKind = "unmerged_pull_request"
	UncommittedFiles  PlanObstacleKind = "uncommitted_files"
	FailingGate       PlanObstacleKind = "failing_gate"
	MissingCoverage   PlanObstacleKind = "missing_coverage"
)

// A PlanObstacle is one thing that keeps a plan from closing.
type PlanObstacle struct {
	Kind    PlanObstacleKind `json:"kind"`
	TaskID  record.TaskID    `json:"task_id,omitempty"`
	PhaseID record.PhaseID   `json:"phase_id,omitempty"`
	Problem string           `json:"problem"`
	// Fix is the next step.
	Fix remedy.Remedy `json:"fix"`
	// Gate and Run are set for a gate that fails.
	Gate record.Gate `json:"-"`
	Run  *record.Run `json:"run,omitempty"`
}

func (o PlanObstacle) String() string { return o.Problem }

// ObstacleReport is the data of a refusal to close a plan.
type ObstacleReport struct {
	Obstacles []PlanObstacle `json:"obstacles"`
}

// A Closing is all that the store says about closing a plan.
type Closing struct {
	Plan *record.Plan
	// Done holds the tasks whose commits, if they have any, must be found in the history.
	Done []*record.Task
	// Gates are the commands to run again, each once.
	Gates []record.Gate
	// Evidence holds the latest runs of the phases' and the tasks' gates.
	Evidence []record.Evidence
	// Manual are the project's gates that whoever closes the plan attests.
	Manual    []record.Gate
	Obstacles []PlanObstacle
}

// Survey reads what a plan of any status needs to be closed. Its obstacles are those
// that show without running a command or reading the code's history.
func Survey(v *state.View, p *record.Plan) (*Closing, error) {
	project, err := v.Project()
	if err != nil {
		return nil, err
	}
	c := &Closing{Plan: p, Manual: slices.DeleteFunc(slices.Clone(project.Gates), func(g record.Gate) bool {
		return g.Kind != record.ManualGate
	})}
	c.addGates(project.Gates)
	for row := range v.Phases(p.ID) {
		work, err := PhaseWorkOf(v, row.ID)
		if err != nil {
			return nil, err
		}
		if err := c.addPhase(v, work); err != nil {
			return nil, err
		}
	}
	for _, issue := range v.IssueIDs(record.IssueFilter{Open: true, Plan: p.ID}) {
		c.Obstacles = append(c.Obstacles, PlanObstacle{
			Kind: OpenFinding, Problem: fmt.Sprintf("issue %d is open", issue),
			Fix: remedy.SettleIssue(issue),
		})
	}
	if pr := p.LastPull(""); pr.Is(record.PullOpen) {
		c.Obstacles = append(c.Obstacles, PlanObstacle{
			Kind: UnmergedPull, Problem: pr.URL + " is not merged", Fix: remedy.Advice("merge it, and %s", remedy.Sync()),
		})
	}
	return c, nil
}

func (c *Closing) addGates(gates []record.Gate) { c.Gates = record.AddCommands(c.Gates, gates) }

func (c *Closing) addPhase(v *state.View, work *PhaseWork) error {
	p := work.Phase
	c.addGates(p.Gates)
	c.Evidence = append(c.Evidence, p.Evidence...)
	if p.NeedsReview() && p.Status != record.PhaseDone {
		c.Obstacles = append(c.Obstacles, PlanObstacle{
			Kind:    UnapprovedPhase,
			PhaseID: p.ID,
			Problem: fmt.Sprintf("phase %d is %s, not approved", p.ID, p.Status),
			Fix:     PhaseStep(v, p),
		})
	}
	for _, t := range work.Tasks {
		if t.Status != record.Done {
			c.Obstacles = append(c.Obstacles, PlanObstacle{
				Kind:    UnfinishedTask,
				TaskID:  t.ID,
				Problem: fmt.Sprintf("task %d is %s", t.ID, t.Status),
				Fix:     record.VerbFor(t, record.Done),
			})
			continue
		}
		if t.Unlanded() && len(t.Linked(record.CommitLink)) == len(t.Landings()) {
			c.Obstacles = append(c.Obstacles, Unlanded(t))
		} else {
			c.Done = append(c.Done, t)
		}
		if !t.Waived() {
			c.addGates(t.AllGates())
			c.Evidence = append(c.Evidence, t.Evidence...)
		}
		if err := c.addJudgement(v, t); err != nil {
			return err
		}
	}
	return nil
}

// addJudgement asks again for what a task needed to finish, since gates can be
// added and a plan made strict later. Commands are left out: they run again.
// So is the review of a task that has nothing left to land, such as an imported one.
func (c *Closing) addJudgement(v *state.View, t *record.Task) error {
	obstacles, err := DoneTask(v, t)
	for _, o := range obstacles {
		rerun := o.Result != "" && o.Gate.Kind != record.ManualGate
		if !rerun && (o.Kind != record.WhyReview || t.Work.HasFiles()) {
			c.Obstacles = append(c.Obstacles, PlanObstacle{
				Kind: MissingEvidence, TaskID: t.ID, Problem: o.Reason, Fix: o.Fix,
			})
		}
	}
	return err
}

// Unlanded is the obstacle of a task whose work no commit holds.
func Unlanded(t *record.Task) PlanObstacle {
	return PlanObstacle{
		Kind:    UnlandedWork,
		TaskID:  t.ID,
		Problem: fmt.Sprintf("task %d has work that has not landed", t.ID),
		Fix:     remedy.LandPhase(t.PhaseID),
	}
}

// ObstacleOf turns a refusal into an obstacle.
func ObstacleOf(kind PlanObstacleKind, task record.TaskID, err error) PlanObstacle {
	return PlanObstacle{Kind: kind, TaskID: task, Problem: err.Error(), Fix: record.RemedyOf(err)}
}
