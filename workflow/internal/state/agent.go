package state

import (
	"cmp"
	"slices"

	"github.com/stint/stint/workflow/record"
)

// Agents lists the registered agents by id: those of one role, or all if it is empty.
func (v *View) Agents(role record.AgentRole) ([]*record.Agent, error) {
	agents, err := LoadAll[*record.Agent](v, record.AgentsDir)
	agents = slices.DeleteFunc(agents, func(a *record.Agent) bool { return role != "" && a.Role != role })
	slices.SortFunc(agents, func(a, b *record.Agent) int { return cmp.Compare(a.ID, b.ID) })
	return agents, err
}
