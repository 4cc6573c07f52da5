package judge

import (
	"slices"

	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// CheckStartable refuses to give a task to whoever asks for it by name. That
// overrides a deferral and a lock, which only keep a task from being offered.
func CheckStartable(v *state.View, t *record.Task) error {
	var unmet Unmet
	for wait := range NewReadiness(v).Waits(new(t.Row())) {
		switch wait.Kind {
		case record.WhyPlan:
			plan, _ := v.LookupPlan(t.PlanID)
			return ErrPlanNotApproved(plan)
		case record.WhyCapped:
			return CheckNotCapped(v, wait.Phase)
		case record.WhyDependency:
			unmet.Tasks = append(unmet.Tasks, wait.Task)
		case record.WhyPhase:
			unmet.Phases = append(unmet.Phases, wait.Phase)
		}
	}
	switch {
	case len(unmet.Tasks) > 0:
		return record.Invalid.Errorf("task %d has unmet dependencies: %s", t.ID, record.List(unmet.Tasks)).
			WithRemedy(remedy.ListReady()).WithData(Unmet{Tasks: unmet.Tasks})
	case len(unmet.Phases) > 0:
		return record.Invalid.Errorf("task %d has unmet dependencies: phases %s", t.ID, record.List(unmet.Phases)).
			WithRemedy(remedy.ListReady()).WithData(unmet)
	}
	return nil
}

// Unmet is the data of the error for a task that cannot start yet.
type Unmet struct {
	Tasks  []record.TaskID  `json:"unmet_deps,omitempty"`
	Phases []record.PhaseID `json:"unmet_phases,omitempty"`
}

// ErrPlanNotApproved returns the error for work on a plan that is not approved.
func ErrPlanNotApproved(plan record.PlanRow) error {
	return record.PlanNotApproved.Errorf("plan %s is %s, not approved", plan.Slug, plan.Status).
		WithData(plan).WithRemedy(plan.Step())
}

// CheckNotCapped refuses to go on with a phase that waits for a person.
func CheckNotCapped(v *state.View, id record.PhaseID) error {
	if row, _ := v.LookupPhase(id); !row.Capped {
		return nil
	}
	p, err := v.Phase(id)
	if err != nil {
		return err
	}
	choice := "raise the cap or approve the phase"
	if p.ReviewRound > record.MostPhaseRounds {
		choice = "the cap can go no higher, so approve the phase, " +
			"once its unfinished tasks are moved or abandoned, or archive the plan"
	}
	return record.Invalid.Errorf("phase %d was rejected %d times, past its cap of %d, and a person must decide: %s",
		p.ID, p.ReviewRound, p.MaxReviewRounds, choice).
		WithRemedy(PhaseStep(v, p)).WithData(p)
}

// BlockedObstacle says why a task is blocked, in the words of its latest note about that.
func BlockedObstacle(v *state.View, t *record.Task) (record.Obstacle, error) {
	blocked := record.Obstacle{Kind: record.WhyBlocked, Reason: "it is marked as blocked", Fix: t.NextStep()}
	notes, _, err := v.Notes(t.ID, MostExplained)
	for _, n := range slices.Backward(notes) {
		if n.Kind == record.BlockerNote && n.ResolvedAt == nil {
			blocked.NoteID = n.ID
			blocked.Reason += ": " + record.Gist(n.Body)
			break
		}
	}
	return blocked, err
}
