package planfile

import (
	"cmp"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/transfer"
)

// mostOutlined bounds the tasks of an outline, and its phases.
const mostOutlined = 500

// Outline returns the plan as it was read, for a person to check.
func (f *File) Outline() *transfer.Outline {
	outline := &transfer.Outline{Form: string(f.Form), Guesses: append([]string{}, f.Guesses...)}
	titles := map[string]string{}
	for _, phase := range f.Spec.Phases {
		titles[phase.Key] = phase.Title
	}
	room := mostOutlined
	outline.LeftOut = f.Spec.TaskCount()
	for i, phase := range f.Spec.Phases[:min(len(f.Spec.Phases), mostOutlined)] {
		shown := transfer.OutlinedPhase{
			Title: phase.Title, Line: f.lines[phasePlace(i)], Tasks: []transfer.OutlinedTask{},
			Deps: lists.Map(phase.Deps, func(dep string) string { return cmp.Or(titles[dep], dep) }),
		}
		for j, task := range phase.Tasks[:min(len(phase.Tasks), room)] {
			shown.Tasks = append(shown.Tasks, transfer.OutlinedTask{
				Key: task.Key, Title: task.Title, Line: f.lines[taskPlace(i, j)],
				Done: f.Spec.Ticked[strings.TrimSpace(task.Key)],
				Role: task.Role, Parent: task.Parent, Deps: task.Deps, Scope: task.Scope, Labels: task.Labels,
			})
		}
		room -= len(shown.Tasks)
		outline.LeftOut -= len(shown.Tasks)
		outline.Phases = append(outline.Phases, shown)
	}
	return outline
}
