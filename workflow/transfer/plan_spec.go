package transfer

import (
	"time"

	"github.com/stint/stint/workflow/record"
)

// A PlanSpec is a whole plan to import.
type PlanSpec struct {
	Title              string                `json:"title"`
	Slug               string                `json:"slug,omitempty"`
	Description        string                `json:"description,omitempty"`
	Perspective        string                `json:"perspective,omitempty"`
	By                 string                `json:"by,omitempty"`
	ReviewPerspectives []string              `json:"review_perspectives,omitempty"`
	Review             record.ReviewPolicy   `json:"review,omitempty"`
	Evidence           record.EvidencePolicy `json:"evidence,omitempty"`
	Stamp              string                `json:"stamp,omitempty"`
	Reads              []string              `json:"reads,omitempty"`
	Phases             []PhaseSpec           `json:"phases"`

	// Faults are what the reader of the file found, to be reported with the rest.
	Faults record.Faults `json:"-"`
	// keysOnly keeps a merge from matching tasks by their titles.
	keysOnly bool
}

// A PhaseSpec is a phase of a [PlanSpec].
type PhaseSpec struct {
	// Key names the phase in the Deps of others. Its title does too.
	Key             string        `json:"key,omitempty"`
	Title           string        `json:"title"`
	Description     string        `json:"description,omitempty"`
	Seq             *int          `json:"seq,omitempty"`
	Acceptance      []string      `json:"acceptance,omitempty"`
	Gates           []record.Gate `json:"gates,omitempty"`
	MaxReviewRounds *int          `json:"max_review_rounds,omitempty"`
	Deps            []string      `json:"deps,omitempty"`
	Tasks           []TaskSpec    `json:"tasks"`
}

// A TaskSpec is a task of a [PlanSpec].
type TaskSpec struct {
	// Key names the task in the Deps of others, and when the plan is merged.
	Key         string      `json:"key,omitempty"`
	Title       string      `json:"title"`
	Description string      `json:"description,omitempty"`
	Acceptance  string      `json:"acceptance,omitempty"`
	Role        record.Role `json:"role,omitempty"`
	Seq         *int        `json:"seq,omitempty"`
	Priority    int         `json:"priority,omitempty"`
	Assignee    string      `json:"assignee,omitempty"`
	Deps        []string    `json:"deps,omitempty"`
	// PhaseDeps are like Deps, but do not wait for an abandoned task.
	PhaseDeps []string `json:"phase_deps,omitempty"`
	// Follows names a phase whose later tasks this one will depend on too.
	Follows         string        `json:"follows_phase,omitempty"`
	Scope           []string      `json:"scope,omitempty"`
	Locks           []string      `json:"locks,omitempty"`
	Labels          []string      `json:"labels,omitempty"`
	AcceptanceCheck string        `json:"acceptance_check,omitempty"`
	Gates           []record.Gate `json:"gates,omitempty"`
	Skills          []string      `json:"skills,omitempty"`
	Docs            []string      `json:"docs,omitempty"`
	Changelog       string        `json:"changelog,omitempty"`
	MaxReviewRounds int           `json:"max_review_rounds,omitempty"`
	DeferUntil      *time.Time    `json:"defer_until,omitempty"`
}

// TaskCount counts the tasks of all phases.
func (s *PlanSpec) TaskCount() (total int) {
	for i := range s.Phases {
		total += len(s.Phases[i].Tasks)
	}
	return total
}

// orNil turns an empty value into a field that was not given.
func orNil[S ~string](value S) *S {
	if record.Normalize(value) == "" {
		return nil
	}
	return &value
}

func (s *PlanSpec) edit() record.PlanEdit {
	return record.PlanEdit{
		Title: &s.Title, Slug: &s.Slug, Description: &s.Description, Perspective: &s.Perspective, ReviewPerspectives: &s.ReviewPerspectives,
		Review: orNil(s.Review), Evidence: orNil(s.Evidence), Stamp: &s.Stamp, Reads: &s.Reads,
	}
}

func (s *PhaseSpec) edit() record.PhaseEdit {
	return record.PhaseEdit{
		Title: &s.Title, Description: &s.Description, Seq: s.Seq, Acceptance: &s.Acceptance,
		MaxReviewRounds: s.MaxReviewRounds, Gates: record.GateEdit{Add: s.Gates},
	}
}

func (s *TaskSpec) edit() record.TaskEdit {
	return record.TaskEdit{
		Title: &s.Title, Description: &s.Description, Acceptance: &s.Acceptance, Role: orNil(s.Role), Seq: s.Seq, Priority: &s.Priority,
		Assignee: &s.Assignee, Scope: &s.Scope, Locks: &s.Locks, Labels: &s.Labels, AcceptanceCheck: &s.AcceptanceCheck,
		Skills: &s.Skills, Docs: &s.Docs, Changelog: &s.Changelog, MaxReviewRounds: &s.MaxReviewRounds, DeferUntil: s.DeferUntil,
		Gates: record.GateEdit{Add: s.Gates},
	}
}
