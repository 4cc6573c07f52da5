// Package role holds the text that tells each kind of agent how to do its work well. The briefs of stint run
// and the scaffold's skills are both made from it, so it names no command of stint and no client.
package role

import (
	"embed"
	"strings"

	"github.com/stint/stint/workflow/record"
)

//go:embed *.md
var texts embed.FS

// All lists the roles that have a text.
func All() []record.AgentRole {
	return []record.AgentRole{
		record.PlannerAgent, record.PlanReviewerAgent, record.DeveloperAgent, record.TesterAgent, record.ReviewerAgent,
	}
}

// Text returns the text for a role, without a final line break, or "" if it has none.
func Text(r record.AgentRole) string {
	data, _ := texts.ReadFile(string(r) + ".md")
	return strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n"))
}
