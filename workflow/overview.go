package workflow

// Status is the project at a glance.
type Status struct {
	Project    ProjectRef    `json:"project"`
	Plans      []PlanSummary `json:"plans"`
	TaskCounts Counts        `json:"task_counts_by_status"`
	OpenIssues int           `json:"open_issues"`
	// Conflicts lists the open issues that merges left.
	Conflicts []MergeConflict `json:"conflicts,omitempty"`
	// Sync is for the caller to fill in, since it is not part of a snapshot.
	Sync *SyncState `json:"sync,omitempty"`
}

// A PlanSummary is a plan's row and its progress.
type PlanSummary struct {
	PlanRow
	TaskCounts Counts `json:"task_counts_by_status"`
}

// A PhaseSummary is a phase's row and its progress.
type PhaseSummary struct {
	PhaseRow
	PlanID     PlanID `json:"plan_id"`
	TaskCounts Counts `json:"task_counts_by_status"`
}

// A PlanDetail is a plan with its verdicts and its phases.
type PlanDetail struct {
	*Plan
	Verdicts   []PerspectiveVerdict `json:"verdicts"`
	TaskCounts Counts               `json:"task_counts_by_status"`
	Phases     []PhaseSummary       `json:"phases"`
}

// A PhaseDetail is a phase with its tasks.
type PhaseDetail struct {
	*Phase
	Capped     bool      `json:"capped"`
	TaskCounts Counts    `json:"task_counts_by_status"`
	Tasks      []TaskRow `json:"tasks"`
	// Landing is what the records put between the phase and its landing, once its tasks are finished.
	Landing []Obstacle `json:"landing,omitempty"`
}

// Status sums up the project.
func (v *View) Status() (Status, error) {
	project, err := v.Project()
	if err != nil {
		return Status{}, err
	}
	s := Status{Project: ProjectRef{project.Name, project.Description}, Plans: v.PlanSummaries(), OpenIssues: len(v.IssueIDs(IssueFilter{Open: true}))}
	for _, plan := range s.Plans {
		s.TaskCounts.add(plan.TaskCounts)
	}
	s.Conflicts, err = v.Conflicts()
	return s, err
}

// PlanSummaries lists every plan with its progress.
func (v *View) PlanSummaries() []PlanSummary {
	summaries := []PlanSummary{}
	for row := range v.Plans() {
		summaries = append(summaries, PlanSummary{row, v.PlanCounts(row.ID, "")})
	}
	return summaries
}

// PhaseSummaries lists the phases of a plan, or of every plan if id is zero, with their progress.
func (v *View) PhaseSummaries(id PlanID) []PhaseSummary {
	summaries := []PhaseSummary{}
	for row := range v.Phases(id) {
		summaries = append(summaries, PhaseSummary{row, row.PlanID, v.PhaseCounts(row.ID)})
	}
	return summaries
}

// PlanDetail returns one plan in full.
func (v *View) PlanDetail(id PlanID) (PlanDetail, error) {
	p, err := v.Plan(id)
	if err != nil {
		return PlanDetail{}, err
	}
	return PlanDetail{p, p.Matrix(), v.PlanCounts(id, ""), v.PhaseSummaries(id)}, nil
}

// PhaseDetail returns one phase in full.
func (v *View) PhaseDetail(id PhaseID) (PhaseDetail, error) {
	p, err := v.Phase(id)
	if err != nil {
		return PhaseDetail{}, err
	}
	detail := PhaseDetail{Phase: p, Capped: p.Capped(), TaskCounts: v.PhaseCounts(id), Tasks: collect(v.catalog.tasksOf(id))}
	if len(v.Lagging(id)) == 0 {
		detail.Landing, err = v.LandingObstacles(id)
	}
	return detail, err
}
