package insight

import (
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A GateStanding is a gate with its latest evidence, if it has any.
type GateStanding struct {
	record.Gate
	Evidence *record.Evidence `json:"evidence,omitempty"`
	// Stale is set if the gate passed, but not on the change that was handed off.
	Stale bool `json:"stale,omitempty"`
	// Waived is set if it has not passed on that change, which a person approved all the same.
	Waived bool `json:"waived,omitempty"`
	// Fix is the step that proves it, while a verdict waits for that.
	Fix remedy.Remedy `json:"fix,omitzero"`
}

// TaskGates lists where each of a task's gates stands.
func TaskGates(v *workflow.View, t *record.Task) []GateStanding {
	all := standings(v, t.AllGates(), t.Evidence, t.LastWork(), t.Waived())
	if t.AwaitsVerdict() {
		addFixes(all, record.TaskRecord, t.ID)
	}
	return all
}

// PhaseGates lists where each of a phase's gates stands.
func PhaseGates(v *workflow.View, p *record.Phase) []GateStanding {
	all := standings(v, p.Gates, p.Evidence, nil, false)
	if p.Status == record.PhaseInReview || p.Capped() {
		addFixes(all, record.PhaseRecord, p.ID)
	}
	return all
}

func addFixes[ID ~int64](all []GateStanding, kind record.Kind, owner ID) {
	for i, g := range all {
		if g.Evidence == nil || !g.Evidence.Passed || g.Stale {
			all[i].Fix = judge.ProveStep(kind, owner, i, g.Gate)
		}
	}
}

func standings(
	v *workflow.View, gates []record.Gate, evidence []record.Evidence, work *record.Work, waived bool,
) (all []GateStanding) {
	for _, g := range gates {
		e := record.Latest(evidence, g)
		result := record.ResultOf(e, work)
		all = append(all, GateStanding{
			Gate:     g,
			Evidence: v.WithOutput(e),
			Stale:    result == record.GateStale,
			Waived:   waived && result != record.GatePassed,
		})
	}
	return all
}
