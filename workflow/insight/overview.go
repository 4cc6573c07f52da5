package insight

import (
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
)

// Status is the project at a glance.
type Status struct {
	Project    ProjectRef    `json:"project"`
	Plans      []PlanSummary `json:"plans"`
	TaskCounts record.Counts `json:"task_counts_by_status"`
	OpenIssues int           `json:"open_issues"`
	// Conflicts lists the open issues that merges left.
	Conflicts []record.MergeConflict `json:"conflicts,omitempty"`
	// Sync is for the caller to fill in, since it is not part of a snapshot.
	Sync *replica.SyncState `json:"sync,omitempty"`
}

// A PlanSummary is a plan's row and its progress.
type PlanSummary struct {
	record.PlanRow
	TaskCounts record.Counts `json:"task_counts_by_status"`
}

// A PhaseSummary is a phase's row and its progress.
type PhaseSummary struct {
	record.PhaseRow
	PlanID     record.PlanID `json:"plan_id"`
	TaskCounts record.Counts `json:"task_counts_by_status"`
}

// A PlanDetail is a plan with its verdicts and its phases.
type PlanDetail struct {
	*record.Plan
	Verdicts   []record.PerspectiveVerdict `json:"verdicts"`
	TaskCounts record.Counts               `json:"task_counts_by_status"`
	Phases     []PhaseSummary              `json:"phases"`
}

// A PhaseDetail is a phase with its tasks.
type PhaseDetail struct {
	*record.Phase
	Capped     bool             `json:"capped"`
	TaskCounts record.Counts    `json:"task_counts_by_status"`
	Tasks      []record.TaskRow `json:"tasks"`
	// Landing is what the records put between the phase and its landing, once its tasks are finished.
	Landing []record.Obstacle `json:"landing,omitempty"`
	// PullRequest is the latest one that has a landing of the phase.
	PullRequest *record.PullRequest `json:"pull_request,omitempty"`
}

// StatusOf sums up the project. Its counts leave out what ended plans gave up.
func StatusOf(v *workflow.View) (Status, error) {
	project, err := v.Project()
	if err != nil {
		return Status{}, err
	}
	s := Status{
		Project:    ProjectRef{project.Name, project.Description},
		Plans:      PlanSummaries(v),
		OpenIssues: len(v.IssueIDs(record.IssueFilter{Open: true})),
	}
	for _, plan := range s.Plans {
		if plan.Status.Ended() {
			s.TaskCounts.Done += plan.TaskCounts.Done
		} else {
			s.TaskCounts.Add(plan.TaskCounts)
		}
	}
	s.Conflicts, err = v.Conflicts()
	return s, err
}

// PlanSummaries lists every plan with its progress.
func PlanSummaries(v *workflow.View) []PlanSummary {
	summaries := []PlanSummary{}
	for row := range v.Plans() {
		summaries = append(summaries, PlanSummary{row, v.PlanCounts(row.ID, "")})
	}
	return summaries
}

// PhaseSummaries lists the phases of a plan, or of every plan if id is zero, with their progress.
func PhaseSummaries(v *workflow.View, id record.PlanID) []PhaseSummary {
	summaries := []PhaseSummary{}
	for row := range v.Phases(id) {
		summaries = append(summaries, PhaseSummary{row, row.PlanID, v.PhaseCounts(row.ID)})
	}
	return summaries
}

// PlanDetailOf returns one plan in full.
func PlanDetailOf(v *workflow.View, id record.PlanID) (PlanDetail, error) {
	p, err := v.Plan(id)
	if err != nil {
		return PlanDetail{}, err
	}
	return PlanDetail{
		Plan: p, Verdicts: p.Matrix(), TaskCounts: v.PlanCounts(id, ""), Phases: PhaseSummaries(v, id),
	}, nil
}

// PhaseDetailOf returns one phase in full.
func PhaseDetailOf(v *workflow.View, id record.PhaseID) (PhaseDetail, error) {
	p, err := v.Phase(id)
	if err != nil {
		return PhaseDetail{}, err
	}
	plan, err := v.Plan(p.PlanID)
	if err != nil {
		return PhaseDetail{}, err
	}
	detail := PhaseDetail{
		Phase: p, Capped: p.Capped(), TaskCounts: v.PhaseCounts(id), Tasks: lists.Collect(v.TasksIn(id)),
		PullRequest: plan.PullOf(id),
	}
	if len(v.Lagging(id)) == 0 {
		detail.Landing, err = judge.LandingObstacles(v, id)
	}
	return detail, err
}
