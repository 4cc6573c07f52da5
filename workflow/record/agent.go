package record

import (
	"crypto/sha256"
	"fmt"
	"time"
)

const AgentsDir = "agents"

// An Agent is a member of the fleet. Registering one is optional.
type Agent struct {
	ID        string    `json:"id"`
	Role      AgentRole `json:"role"`
	Label     string    `json:"label"`
	CreatedAt time.Time `json:"created_at"`
}

// AgentPath hashes the id, which may hold anything that a file name must not.
func AgentPath(id string) string {
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("%s/%x.json", AgentsDir, sum[:12])
}

func (a *Agent) StorePath() string { return AgentPath(a.ID) }

func (a *Agent) Faults() (f Faults) {
	f.Required("id", a.ID)
	f.Name("id", a.ID)
	OneOf(&f, "role", a.Role)
	f.Text("label", a.Label)
	return f
}
