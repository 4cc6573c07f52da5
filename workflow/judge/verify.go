package judge

import (
	"strings"

	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// HasChecks reports whether a task has anything to run: a gate, or a scope for the project's template.
func HasChecks(project *record.Project, t *record.Task) bool {
	return record.Runnable(t.Checks()) || project.VerifyTemplate != "" && len(t.Scope) > 0
}

// TaskChecks returns what verifies a task: the given command, else its own
// gates, else the project's template. expand fills the template's scope in.
func TaskChecks(
	v *state.View, t *record.Task, command string, expand func(template string, scope []string) (string, error),
) ([]record.Check, error) {
	if strings.TrimSpace(command) != "" {
		return []record.Check{record.AdHoc(command, record.FromFlag)}, nil
	}
	checks := t.Checks()
	if record.Runnable(checks) {
		return checks, nil
	}
	project, err := v.Project()
	switch {
	case err != nil:
		return nil, err
	case HasChecks(project, t):
		check := record.AdHoc(project.VerifyTemplate, record.FromTemplate)
		check.Command, err = expand(project.VerifyTemplate, t.Scope)
		return append(checks, check), err
	case len(checks) > 0:
		return nil, record.Invalid.Errorf("nothing to run: task %d has only manual gates", t.ID).
			WithRemedy(ProveStep(record.TaskRecord, t.ID, 0, checks[0].Gate))
	case project.VerifyTemplate != "":
		return nil, record.Invalid.Errorf(
			"nothing to run: task %d has no acceptance_check, and no scope for the verify template", t.ID).
			WithHint("%s, or add --cmd", remedy.SetScope(t.ID))
	}
	return nil, record.Invalid.Errorf(
		"nothing to run: task %d has no acceptance_check or gate, and the project has no verify template", t.ID).
		WithHint("%s, or add --cmd", remedy.SetAcceptanceCheck(t.ID))
}
