package workflow

// A GateStanding is a gate with its latest evidence, if it has any.
type GateStanding struct {
	Gate
	Evidence *Evidence `json:"evidence,omitempty"`
	// Stale is set if the gate passed, but not on the files that were handed off.
	Stale bool `json:"stale,omitempty"`
}

// GateStandings lists where each of a task's gates stands.
func (t *Task) GateStandings() []GateStanding {
	return standings(t.AllGates(), t.Evidence, t.LastWork())
}

// GateStandings lists where each of a phase's gates stands.
func (p *Phase) GateStandings() []GateStanding { return standings(p.Gates, p.Evidence, nil) }

func standings(gates []Gate, evidence []Evidence, work *Work) (all []GateStanding) {
	for _, g := range gates {
		e := latest(evidence, g)
		all = append(all, GateStanding{g, e, resultOf(e, work) == GateStale})
	}
	return all
}
