package table

import (
	"fmt"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/transfer"
)

// outline shows a plan file as it was read.
func (p *page) outline(o *transfer.Outline) {
	for _, phase := range o.Phases {
		p.line("")
		p.heading(text.Line(phase.Title))
		if len(phase.Deps) > 0 {
			p.line(p.paint(dim, p.clip("after "+text.Line(strings.Join(phase.Deps, "; ")))))
		}
		depths := map[string]int{}
		for _, task := range phase.Tasks {
			depth := depths[task.Parent]
			if task.Key != "" {
				depths[task.Key] = depth + 1
			}
			p.outlinedTask(task, strings.Repeat("  ", depth+1))
		}
	}
	if o.LeftOut > 0 {
		p.say(dim, fmt.Sprintf("and %d more", o.LeftOut))
	}
	if len(o.Guesses) > 0 {
		p.line("")
		p.heading("GUESSED")
	}
	for _, guess := range o.Guesses {
		p.say("", "- "+guess)
	}
}

func (p *page) outlinedTask(task transfer.OutlinedTask, indent string) {
	box := "[ ] "
	if task.Done {
		box = "[x] "
	}
	p.line(p.clip(indent + box + text.Line(text.Cut(task.Key, 16)+" "+task.Title)))
	var facts []string
	if task.Role != "" {
		facts = append(facts, string(task.Role))
	}
	if len(task.Labels) > 0 {
		facts = append(facts, lists.Join(task.Labels, ", ", 3))
	}
	if len(task.Deps) > 0 {
		facts = append(facts, "after "+lists.Join(task.Deps, ", ", 5))
	}
	if len(task.Scope) > 0 {
		facts = append(facts, "in "+lists.Join(task.Scope, ", ", 20))
	}
	if facts != nil && !task.Done {
		p.line(p.paint(dim, p.clip(indent+"    "+text.Line(strings.Join(facts, " · ")))))
	}
}
