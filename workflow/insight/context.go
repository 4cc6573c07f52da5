package insight

import (
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// RecentNotes is how many notes a [Context] holds.
const RecentNotes = 20

// A Context is a task with all that an agent needs around it.
type Context struct {
	Project         ProjectRef        `json:"project"`
	Plan            PlanRef           `json:"plan"`
	Phase           *record.Phase     `json:"phase"`
	Task            record.TaskDetail `json:"task"`
	SiblingTasks    []record.TaskRow  `json:"sibling_tasks"`
	PhasesInPlan    []record.PhaseRow `json:"phases_in_plan"`
	DependsOnDetail []record.TaskRow  `json:"depends_on_detail"`
	BlocksDetail    []record.TaskRow  `json:"blocks_detail"`
	RecentNotes     []*record.Note    `json:"recent_notes"`
	NoteCount       int               `json:"note_count"`
	// OpenIssues names the task's open issues, which may be older than its recent notes.
	OpenIssues []record.NoteID `json:"open_issues,omitempty"`
	// DeferredFindings were put off on other tasks whose scope overlaps this one's.
	DeferredFindings []*record.Note `json:"deferred_findings,omitempty"`
	// Artifacts belong to the task, its phase or its plan.
	Artifacts []record.ArtifactRow `json:"artifacts,omitempty"`
	Skills    []Binding            `json:"skills"`
	Docs      []Binding            `json:"docs"`
}

// A ProjectRef identifies the project.
type ProjectRef struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// A PlanRef identifies a plan, and gives the terms on which its tasks finish.
type PlanRef struct {
	record.PlanRow
	Description string                `json:"description"`
	Perspective string                `json:"perspective"`
	Review      record.ReviewPolicy   `json:"review"`
	Evidence    record.EvidencePolicy `json:"evidence"`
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
	return lists.Map(names, func(name string) Binding { return Binding{Name: name} })
}

// ContextOf gathers a task's context.
func ContextOf(v *workflow.View, id record.TaskID) (*Context, error) {
	t, err := v.Task(id)
	if err != nil {
		return nil, err
	}
	project, err := v.Project()
	if err != nil {
		return nil, err
	}
	plan, err := v.Plan(t.PlanID)
	if err != nil {
		return nil, err
	}
	phase, err := v.Phase(t.PhaseID)
	if err != nil {
		return nil, err
	}
	notes, noteCount, err := v.Notes(id, RecentNotes)
	if err != nil {
		return nil, err
	}
	deferred, err := DeferredNear(v, t)
	if err != nil {
		return nil, err
	}
	detail := v.Detail(t)
	return &Context{
		Project: ProjectRef{project.Name, project.Description},
		Plan: PlanRef{
			PlanRow:     plan.Row(),
			Description: plan.Description,
			Perspective: plan.Perspective,
			Review:      plan.Review,
			Evidence:    plan.Evidence,
		},
		Phase:            phase,
		Task:             detail,
		SiblingTasks:     lists.Collect(v.TasksIn(t.PhaseID)),
		PhasesInPlan:     v.PhasesOf(t.PlanID),
		DependsOnDetail:  v.TaskRows(t.DependsOn),
		BlocksDetail:     v.TaskRows(detail.Blocks),
		RecentNotes:      lists.Map(notes, withoutPassingOutput),
		NoteCount:        noteCount,
		OpenIssues:       v.IssueIDs(record.IssueFilter{Open: true, Task: id}),
		DeferredFindings: deferred,
		Artifacts:        v.ArtifactsAround(t),
		Skills:           bindings(t.Skills),
		Docs:             bindings(t.Docs),
	}, nil
}

// withoutPassingOutput cuts the note of a run that passed down to its header, which ends with the command.
func withoutPassingOutput(n *record.Note) *record.Note {
	if n.Run == nil || !n.Run.Passed() {
		return n
	}
	commandLine := "\n$ " + n.Run.Command + "\n"
	short := *n
	short.Run = n.Run.ForStore()
	if outcome, _, found := strings.Cut(n.Body, commandLine); found {
		short.Body = outcome + commandLine
	}
	return &short
}

// DeferredNear returns the latest findings that were put off on other tasks whose scope overlaps this one's.
func DeferredNear(v *workflow.View, t *record.Task) ([]*record.Note, error) {
	if len(t.Scope) == 0 {
		return nil, nil
	}
	near := v.IssuesWhere(false, func(i state.IssueRow) bool {
		if i.ResolvedAs != record.Deferred || i.Task == t.ID {
			return false
		}
		origin, _ := v.LookupTask(i.Task)
		return record.ScopesOverlap(origin.Scope, t.Scope)
	})
	return lists.MapErr(near[max(0, len(near)-RecentNotes):], v.Note)
}
