package planfile

import (
	"fmt"
	"strings"

	"github.com/stint/stint/internal/text"
	"github.com/stint/stint/workflow"
)

// Markdown renders a plan with its phases and tasks.
func Markdown(v *workflow.View, id workflow.PlanID) (string, error) {
	plan, err := v.Plan(id)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n", inline(plan.Title))
	for phase := range v.Phases(id) {
		fmt.Fprintf(&out, "\n## %s\n\n", inline(phase.Title))
		for task := range v.Tasks(workflow.TaskFilter{Phase: phase.ID}) {
			mark := " "
			if task.Status == workflow.Done {
				mark = "x"
			}
			fmt.Fprintf(&out, "- [%s] %s\n", mark, inline(task.Title))
		}
	}
	return out.String(), nil
}

// inline escapes a text so that Markdown shows it as it is.
func inline(s string) string {
	var out strings.Builder
	for _, r := range text.Line(s) {
		if strings.ContainsRune("\\`*_[]<>&#|~", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
