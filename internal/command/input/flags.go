package input

import (
	"time"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// PlanFlag is --plan, which [command.Call.Plan] resolves.
type PlanFlag struct {
	Plan string `in:"plan" help:"a plan's id or slug, or * for any; the default is the active plan"`
}

// LimitFlag is the --limit of a list.
type LimitFlag struct {
	Limit command.Limit `in:"limit" help:"list at most this many"`
}

// WorkFilter picks the work to give out.
type WorkFilter struct {
	Role record.Role `in:"role" help:"only tasks for this role"`
	PlanFlag
	Labels []string `in:"label" help:"only tasks with all of these labels"`
}

// Resolve returns the filter that the flags stand for.
func (f WorkFilter) Resolve(c *command.Call, v *workflow.View) (record.TaskFilter, error) {
	plan, err := c.Plan(v, f.Plan)
	return record.TaskFilter{Plan: plan, Role: f.Role, Labels: f.Labels}, err
}

// ReasonFlag is a --reason that must be given.
type ReasonFlag struct {
	Reason string `in:"reason,required,file" help:"why"`
}

// GateFlag is the --gate of a task or a phase.
type GateFlag struct {
	Gates []record.Gate `in:"gate,whole" help:"add a gate, as KIND:SPEC or KIND@DIR:SPEC; repeat it for more"`
}

// ReplaceGatesFlags let an update drop gates, with a reason.
type ReplaceGatesFlags struct {
	ReplaceGates bool   `in:"replace-gates" help:"drop the gates that --gate does not repeat"`
	Reason       string `in:"reason,file" help:"why a gate is replaced, or a claimed task's acceptance, gates or role change"`
}

// GateEdit returns the edit that adds gates, or replaces the old ones by them.
func (f *ReplaceGatesFlags) GateEdit(gates []record.Gate) record.GateEdit {
	return record.GateEdit{Add: gates, Replace: f.ReplaceGates, Reason: f.Reason}
}

// RunFlags are the limits of every command that runs checks.
type RunFlags struct {
	Timeout   time.Duration `in:"timeout" default:"10m" help:"stop a command, and all that it started, after this long"`
	MaxOutput int           `in:"max-output" default:"4096" help:"keep this many bytes from the end of a command's output"`
}

// CheckLimits refuses a limit that is not above zero. [command.Operation] calls it.
func (f RunFlags) CheckLimits() error {
	if f.Timeout <= 0 || f.MaxOutput <= 0 {
		return record.Invalid.Errorf("--timeout and --max-output must be above zero")
	}
	return nil
}

// Limits returns the flags as package land takes them.
func (f RunFlags) Limits() land.Limits { return land.Limits(f) }

// NonEmpty returns a flag's value, or "" if it was not given. It refuses an empty value:
// a script's unset variable must not turn, say, --record COMMIT into a real landing.
func NonEmpty(flag string, value *string) (string, error) {
	if value == nil {
		return "", nil
	}
	if *value == "" {
		return "", record.Usage.Errorf("%s is empty", flag).WithHint("give it a value, or leave it out")
	}
	return *value, nil
}
