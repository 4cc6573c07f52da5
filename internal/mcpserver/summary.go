package mcpserver

import "github.com/stint/stint/internal/command"

// A ToolSummary is what the manual says of a tool.
type ToolSummary struct {
	Name string
	// Hints says in words what clients are told of its effects.
	Hints string
	// Commands has the paths of the commands that it offers, whole or in part.
	Commands []string
}

// Summaries describes the tools that offer the commands of a table.
func Summaries(table []*command.Command) (summaries []ToolSummary) {
	hints := map[reach]string{
		reads: "read-only", adds: "additive", overwrites: "destructive", runs: "destructive, open world",
	}
	for _, t := range catalog() {
		summary := ToolSummary{Name: string(t.name), Hints: hints[t.reach]}
		for _, cmd := range table {
			if t.offers(cmd) {
				summary.Commands = append(summary.Commands, cmd.Path)
			}
		}
		summaries = append(summaries, summary)
	}
	return summaries
}
