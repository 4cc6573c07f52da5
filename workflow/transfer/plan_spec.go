package transfer

import (
	"slices"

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

	// File is what it was read from, if that has a name. See [record.Plan].
	File string `json:"-"`
	// Foreign is set for a plan of another tool, and Ticked holds the keys of the tasks that it marks as done.
	Foreign bool            `json:"-"`
	Ticked  map[string]bool `json:"-"`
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
	Start           record.Date   `json:"start,omitempty"`
	End             record.Date   `json:"end,omitempty"`
	Acceptance      []string      `json:"acceptance,omitempty"`
	Gates           []record.Gate `json:"gates,omitempty"`
	MaxReviewRounds *int          `json:"max_review_rounds,omitempty"`
	Deps            []string      `json:"deps,omitempty"`
	Tasks           []TaskSpec    `json:"tasks"`
}

// A TaskSpec is a task of a [PlanSpec].
type TaskSpec = record.TaskSpec

// TaskCount counts the tasks of all phases.
func (s *PlanSpec) TaskCount() (total int) {
	for i := range s.Phases {
		total += len(s.Phases[i].Tasks)
	}
	return total
}

// HasEmptyPhase reports whether any phase has no task.
func (s *PlanSpec) HasEmptyPhase() bool {
	return slices.ContainsFunc(s.Phases, func(p PhaseSpec) bool { return len(p.Tasks) == 0 })
}

func (s *PlanSpec) allTicked(phase *PhaseSpec) bool {
	return len(phase.Tasks) > 0 && !slices.ContainsFunc(phase.Tasks, func(t TaskSpec) bool { return !s.Ticked[t.Key] })
}

func (s *PlanSpec) edit() record.PlanEdit {
	return record.PlanEdit{
		Title: &s.Title, Slug: &s.Slug, Description: &s.Description, Perspective: &s.Perspective,
		ReviewPerspectives: &s.ReviewPerspectives,
		Review:             record.OrNil(s.Review), Evidence: record.OrNil(s.Evidence), Stamp: &s.Stamp, Reads: &s.Reads,
	}
}

func (s *PhaseSpec) edit() record.PhaseEdit {
	return record.PhaseEdit{
		Title: &s.Title, Description: &s.Description, Seq: s.Seq, Start: &s.Start, End: &s.End, Acceptance: &s.Acceptance,
		MaxReviewRounds: s.MaxReviewRounds, Gates: record.GateEdit{Add: s.Gates},
	}
}
