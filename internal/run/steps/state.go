package steps

import (
	"cmp"
	"slices"
	"time"

	"github.com/stint/stint/workflow/record"
)

// A Scope is the work of a run: a plan, or only one of its tasks.
type Scope struct {
	Plan record.PlanID
	Task record.TaskID
}

func (s Scope) has(row *record.TaskRow) bool {
	return row.PlanID == s.Plan && (s.Task == 0 || row.ID == s.Task)
}

// State is all that the decisions need to know of the store.
type State struct {
	Now   time.Time
	Scope Scope
	Plan  *record.Plan
	// DecidedAt is when the latest decision that applies to the plan was noted.
	DecidedAt time.Time
	// Counts covers the tasks of the scope.
	Counts record.Counts
	// Tasks are those that have begun and not finished, that have an open issue, or that still have a tree.
	Tasks []Task
	// Ready has the first tasks that could be claimed, in their turn.
	Ready []record.TaskRow
	// Rivals are held outside the scope, and say which files they touch.
	Rivals []record.TaskRow
	// Stuck has the tasks that wait for what no step can bring about.
	Stuck []Need
	// Phases are those whose tasks are finished, and that still need a review or a landing.
	Phases []Phase
}

// NameOf says what a person calls a subject: a plan goes by its slug.
func (s State) NameOf(on Subject) string {
	if owner := on.Owner(); owner.Plan == 0 {
		return owner.String()
	}
	return "plan " + s.Plan.Slug
}

// TitleOf returns the title of a subject that has a step, or a plan reviewer's perspective.
func (s State) TitleOf(on Subject) string {
	for _, t := range s.Tasks {
		if t.ID == on.TaskID {
			return t.Title
		}
	}
	for _, p := range s.Phases {
		if p.ID == on.PhaseID {
			return p.Title
		}
	}
	if on.PlanID != 0 {
		return cmp.Or(on.Perspective, s.Plan.Title)
	}
	return ""
}

// A Task is a task with what stands in its way.
type Task struct {
	*record.Task
	// Issues are its open ones.
	Issues []*record.Note
	// Obstacles are the judge's, if it is in review.
	Obstacles []record.Obstacle
	// Unmet is set if a dependency has gone back to work since it was claimed.
	Unmet bool
	// FlawedOutside is a dependency outside the scope that has an open major issue, or zero.
	FlawedOutside record.TaskID
	// HasTree is set if it is finished, and its tree is still there.
	HasTree bool
}

func (t Task) issue(severity record.Severity) *record.Note {
	if at := slices.IndexFunc(t.Issues, func(n *record.Note) bool { return n.Severity == severity }); at >= 0 {
		return t.Issues[at]
	}
	return nil
}

// A Phase is a phase whose tasks are finished.
type Phase struct {
	*record.Phase
	// Unlanded is set if it has changes to land. Awaits is another phase that must land first, or zero.
	Unlanded bool
	Awaits   record.PhaseID
	// Obstacles are what the judge puts between it and its landing.
	Obstacles []record.Obstacle
	// Committer is an unfinished task of role commit, or zero.
	Committer record.TaskID
}

// Live is what the decisions need to know of a run.
type Live struct {
	Team Team
	// Run is the token of this run's attempts.
	Run string
	// Jobs is how many agents may be at work, and Attempts how many in a row may fail on one subject.
	Jobs, Attempts int
	// Proposes is set if the landings go to a pull request, so that the plan is not to be closed yet.
	Proposes bool
	// Busy has the steps that are under way.
	Busy   []Step
	Halted []Halt
	Waits  []Wait
}

// The defaults of [Live].
const (
	DefaultJobs     = 4
	DefaultAttempts = 5
)
