package record

import (
	"crypto/sha256"
	"fmt"
	"time"
)

// AgentsDir is the directory of the store that holds the agents.
const AgentsDir = "agents"

// A Contact is a person as git knows them.
type Contact struct{ Name, Email string }

// An Agent is a member of the roster: an agent, whose registering is optional, or a person.
type Agent struct {
	ID    string    `json:"id"`
	Role  AgentRole `json:"role"`
	Label string    `json:"label"`
	// Email is a person's.
	Email     string    `json:"email,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}

// AgentPath returns where an agent is stored. It hashes the id, which may not be a valid file name.
func AgentPath(id string) string {
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("%s/%x.json", AgentsDir, sum[:12])
}

// StorePath implements [Record].
func (a *Agent) StorePath() string { return AgentPath(a.ID) }

// Faults implements [Record].
func (a *Agent) Faults() (f Faults) {
	f.Required("id", a.ID)
	f.Name("id", a.ID)
	OneOf(&f, "role", a.Role)
	f.Text("label", a.Label)
	f.Name("email", a.Email)
	return f
}
