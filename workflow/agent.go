package workflow

import (
	"cmp"

	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// RegisterAgent adds an agent, or updates the one with that id. A nil label keeps the old one.
func (tx *Tx) RegisterAgent(id string, role record.AgentRole, label *string) (*record.Agent, error) {
	old, err := state.Load[*record.Agent](tx.View, record.AgentPath(id))
	if err != nil {
		return nil, err
	}
	a := *cmp.Or(old, &record.Agent{ID: id, CreatedAt: tx.Now()})
	a.Role = role
	record.Assign(&a.Label, label)
	if old != nil && a == *old {
		return old, nil
	}
	tx.raw.Emit(event.New(event.AgentRegistered, record.Owner{}, event.Name(id)))
	tx.raw.Describe("register agent %s", id)
	return &a, tx.raw.Put(&a)
}
