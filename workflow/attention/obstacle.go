package attention

import (
	"fmt"
	"slices"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/trust"
)

// explain gives a concern the gravest of some obstacles, and the steps past it. reject, unless it is
// zero, sends the work back, which comes first for a gate that has failed.
func (s *survey) explain(c *Concern, obstacles []record.Obstacle, reject remedy.Remedy) {
	o := obstacles[max(0, slices.IndexFunc(obstacles, isFault))]
	c.Detail = andMore(o.Reason, len(obstacles)-1)
	if o.Result == record.GateFailed {
		c.offer(reject)
	}
	if o.Result == "" || !s.needsTrust(c, o.Gate) {
		c.offer(o.Fix)
	}
	if o.NoteID != 0 {
		c.offer(remedy.AnswerIssue(o.NoteID))
	}
	if !reject.IsZero() {
		c.offer(reject)
	}
}

func andMore(reason string, more int) string {
	if more == 0 {
		return reason
	}
	return fmt.Sprintf("%s (and %d more)", reason, more)
}

// needsTrust reports whether this clone would refuse to run one of some gates, and if so tells the concern.
// The list comes before the acceptance, since a command must be read whole before it is trusted.
func (s *survey) needsTrust(c *Concern, gates ...record.Gate) bool {
	for _, g := range gates {
		if refusal := s.distrust(g); refusal != nil {
			c.Detail = refusal.Error()
			c.offer(remedy.ListUntrusted(), remedy.TrustCommand(g.Hash()))
			return true
		}
	}
	return false
}

// distrust returns this clone's refusal to run a gate, or nil.
func (s *survey) distrust(g record.Gate) error {
	if g.Kind == record.ManualGate {
		return nil
	}
	return trust.Require(s.tracker(), g)
}

func (s *survey) tracker() *workflow.Tracker { return workflow.Over(state.StoreOf(s.View)) }
