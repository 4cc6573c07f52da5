package workflow

// A GateStanding is a gate with its latest evidence, if it has any.
type GateStanding struct {
	Gate
	Evidence *Evidence `json:"evidence,omitempty"`
	// Stale is set if the gate passed, but not on the change that was handed off.
	Stale bool `json:"stale,omitempty"`
	// Waived is set if it has not passed on that change, which a person approved all the same.
	Waived bool `json:"waived,omitempty"`
}

// TaskGates lists where each of a task's gates stands.
func (v *View) TaskGates(t *Task) []GateStanding {
	return v.standings(t.AllGates(), t.Evidence, t.LastWork(), t.Waived())
}

// PhaseGates lists where each of a phase's gates stands.
func (v *View) PhaseGates(p *Phase) []GateStanding {
	return v.standings(p.Gates, p.Evidence, nil, false)
}

func (v *View) standings(gates []Gate, evidence []Evidence, work *Work, waived bool) (all []GateStanding) {
	for _, g := range gates {
		e := latest(evidence, g)
		result := resultOf(e, work)
		all = append(all, GateStanding{Gate: g, Evidence: v.withOutput(e), Stale: result == GateStale, Waived: waived && result != GatePassed})
	}
	return all
}
