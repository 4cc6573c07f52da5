package workflow

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"
)

const agentsDir = "agents"

// An Agent is a member of the fleet. Registering one is optional.
type Agent struct {
	unindexed
	ID        string    `json:"id"`
	Role      AgentRole `json:"role"`
	Label     string    `json:"label"`
	CreatedAt time.Time `json:"created_at"`
}

// agentPath hashes the id, which may hold anything that a file name must not.
func agentPath(id string) string {
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("%s/%x.json", agentsDir, sum[:12])
}

func (a *Agent) path() string { return agentPath(a.ID) }

func (a *Agent) faults() (f Faults) {
	f.required("id", a.ID)
	f.name("id", a.ID)
	oneOf(&f, "role", a.Role)
	f.text("label", a.Label)
	return f
}

// RegisterAgent adds an agent, or updates the one with that id. A nil label keeps the old one.
func (tx *Tx) RegisterAgent(id string, role AgentRole, label *string) (*Agent, error) {
	old, err := load[*Agent](tx.View, agentPath(id))
	if err != nil {
		return nil, err
	}
	a := *cmp.Or(old, &Agent{ID: id, CreatedAt: tx.now})
	a.Role = role
	if assign(&a.Label, label); old != nil && a == *old {
		return old, nil
	}
	tx.emit(storedEvent{Kind: AgentRegistered, Payload: id})
	tx.describe("register agent %s", id)
	return &a, tx.put(&a)
}

// Agents lists the registered agents by id: those of one role, or all if it is empty.
func (v *View) Agents(role AgentRole) ([]*Agent, error) {
	agents, err := loadAll[*Agent](v, agentsDir)
	agents = slices.DeleteFunc(agents, func(a *Agent) bool { return role != "" && a.Role != role })
	slices.SortFunc(agents, func(a, b *Agent) int { return cmp.Compare(a.ID, b.ID) })
	return agents, err
}
