package workflow

import "cmp"

// RecentNotes is how many notes a [Context] holds.
const RecentNotes = 20

// A Context is a task with all that an agent needs around it.
type Context struct {
	Project         ProjectRef `json:"project"`
	Plan            PlanRef    `json:"plan"`
	Phase           *Phase     `json:"phase"`
	Task            TaskDetail `json:"task"`
	SiblingTasks    []TaskRow  `json:"sibling_tasks"`
	PhasesInPlan    []PhaseRow `json:"phases_in_plan"`
	DependsOnDetail []TaskRow  `json:"depends_on_detail"`
	BlocksDetail    []TaskRow  `json:"blocks_detail"`
	RecentNotes     []*Note    `json:"recent_notes"`
	NoteCount       int        `json:"note_count"`
	// OpenIssues names the task's open issues, which may be older than its recent notes.
	OpenIssues []NoteID `json:"open_issues,omitempty"`
	// DeferredFindings were put off on other tasks whose scope overlaps this one's.
	DeferredFindings []*Note `json:"deferred_findings,omitempty"`
	// Artifacts belong to the task, its phase or its plan.
	Artifacts []ArtifactRow `json:"artifacts,omitempty"`
	Skills    []Binding     `json:"skills"`
	Docs      []Binding     `json:"docs"`
}

// A ProjectRef identifies the project.
type ProjectRef struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// A PlanRef identifies a plan, and gives the terms on which its tasks finish.
type PlanRef struct {
	PlanRow
	Description string         `json:"description"`
	Perspective string         `json:"perspective"`
	Review      ReviewPolicy   `json:"review"`
	Evidence    EvidencePolicy `json:"evidence"`
}

// A Binding is a skill or a document that a task names. Only the name is
// stored; whoever can see the work tree fills in the rest.
type Binding struct {
	Name        string `json:"name"`
	Path        string `json:"path,omitempty"`
	Description string `json:"description,omitempty"`
	Missing     bool   `json:"missing,omitempty"`
}

func bindings(names []string) []Binding {
	return each(names, func(name string) Binding { return Binding{Name: name} })
}

// Context gathers a task's context.
func (v *View) Context(id TaskID) (*Context, error) {
	t, err := v.Task(id)
	if err != nil {
		return nil, err
	}
	project, projectErr := v.Project()
	plan, planErr := v.Plan(t.PlanID)
	phase, phaseErr := v.Phase(t.PhaseID)
	notes, noteCount, notesErr := v.Notes(id, RecentNotes)
	deferred, deferredErr := v.deferredNear(t)
	if err := cmp.Or(projectErr, planErr, phaseErr, notesErr, deferredErr); err != nil {
		return nil, err
	}
	detail := v.Detail(t)
	return &Context{
		Project:          ProjectRef{project.Name, project.Description},
		Plan:             PlanRef{plan.Row(), plan.Description, plan.Perspective, plan.Review, plan.Evidence},
		Phase:            phase,
		Task:             detail,
		SiblingTasks:     collect(v.catalog.tasksOf(t.PhaseID)),
		PhasesInPlan:     collect(v.Phases(t.PlanID)),
		DependsOnDetail:  v.TaskRows(t.DependsOn),
		BlocksDetail:     v.TaskRows(detail.Blocks),
		RecentNotes:      notes,
		NoteCount:        noteCount,
		OpenIssues:       v.IssueIDs(IssueFilter{Open: true, Task: id}),
		DeferredFindings: deferred,
		Artifacts:        v.artifactsAround(t),
		Skills:           bindings(t.Skills),
		Docs:             bindings(t.Docs),
	}, nil
}

func (v *View) deferredNear(t *Task) ([]*Note, error) {
	if len(t.Scope) == 0 {
		return nil, nil
	}
	near := v.issueIDs(closedIssues, func(i issueRow) bool {
		if i.resolvedAs != Deferred || i.task == t.ID {
			return false
		}
		origin, _ := v.catalog.task(i.task)
		return ScopesOverlap(origin.Scope, t.Scope)
	})
	return loadEach(near[max(0, len(near)-RecentNotes):], v.Note)
}
