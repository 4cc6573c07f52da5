package landing

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/render/report"
	"github.com/stint/stint/land"
	"github.com/stint/stint/land/coverage"
	"github.com/stint/stint/land/pull"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// Commands declares the commands that verify, show, land and close work.
func Commands() []*command.Command {
	return slices.Concat(verifyCommands(), []*command.Command{
		command.Operation(command.Spec{
			Path: "task diff", Effect: command.Read, Summary: "Show a task's own changes, from any worktree",
			Help: "That is the change that it handed off, or what it landed. " +
				"While it is in progress and has neither, it is the changes in its worktree.",
			Example: "stint task diff 1\nstint task diff 1 --patch",
		}, diffTask),
		phaseDiffCommand(),
		command.Operation(command.Spec{
			Path: "phase land", Effect: command.Execute, Summary: "Commit a finished phase's work as one commit",
			Help: "The commit is the branch's tip plus the tasks' approved changes, and nothing else. " +
				"The project's gates, the phase's and --check run on exactly that, " +
				"and then your commit hooks. Only then does the branch move, and this checkout follow. " +
				"The commit is linked on every task. Only --pr pushes it, through your own gh, glab or tea.",
			Example: "stint phase land 1 --check \"go test ./...\"\nstint phase land 1 --dry-run\n" +
				"stint phase land 1 --branch stint/mvp\nstint phase land 1 --record HEAD",
		}, landPhase),
		command.Operation(command.Spec{
			Path: "plan close", Effect: command.Execute, Summary: "Complete a plan, or report every obstacle",
			Help: "Its tasks must be finished, its findings resolved and its work in the history of HEAD. " +
				"The gates of the project, its phases and its tasks run again. `stint plan archive` ends a plan without that.",
			Example: "stint plan close mvp --coverage cover.out\nstint plan close mvp --no-coverage \"documentation only\"",
		}, closePlan),
	})
}

type taskDiffInput struct {
	input.TaskArg
	patchFlags
}

// diffTask returns a [land.Diff], or [command.Text].
func diffTask(c *command.Call, ws *land.Workspace, in *taskDiffInput) (any, error) {
	diff, err := ws.Diff(in.ID, c.At == "")
	if err != nil || in.Patch || c.Format == command.Tabular {
		return command.Text(diff.Patch), err
	}
	if diff.CutPatches(in.MaxOutput) {
		c.Meta.Truncated = new(true)
	}
	return diff, nil
}

type phaseLandInput struct {
	input.PhaseArg
	Check   string  `in:"check" help:"a shell command that must pass on the combined result"`
	Branch  *string `in:"branch" help:"land on this branch, which is checked out nowhere and is made from HEAD if need be; touch no checkout"`
	Message string  `in:"message,file" help:"the subject of the commit"`
	DryRun  bool    `in:"dry-run" help:"report what would be committed, and run nothing"`
	Record  *string `in:"record" excludes:"timeout,max-output" help:"make no commit, but link this one, which was made another way"`
	PR      bool    `in:"pr" excludes:"record" help:"land on a branch of its own, push that, and open or update its pull request"`
	input.RunFlags
}

func landPhase(c *command.Call, ws *land.Workspace, in *phaseLandInput) (out pull.Landed, err error) {
	c.Meta.DryRun = in.DryRun
	branch, err := input.NonEmpty("--branch", in.Branch)
	if err != nil {
		return out, err
	}
	commit, err := input.NonEmpty("--record", in.Record)
	if err != nil {
		return out, err
	}
	order := land.Order{
		Phase:   in.ID,
		Branch:  branch,
		Message: in.Message,
		Check:   strings.TrimSpace(in.Check),
		DryRun:  in.DryRun,
		Limits:  in.Limits(),
	}
	switch {
	case in.PR:
		return pull.Client{Workspace: ws, Describe: report.PullRequestBody}.Land(order)
	case commit == "":
		out.Landed, err = ws.Land(order)
	case in.Check != "" || in.Message != "":
		return out, record.Usage.Errorf("--record makes no commit, so it takes neither --check nor --message")
	default:
		out.Landed, err = ws.Record(commit, order)
	}
	return out, err
}

type planCloseInput struct {
	input.PlanArg
	Coverage   string `in:"coverage" help:"an LCOV trace or a Go cover profile; a gate may write it"`
	NoCoverage string `in:"no-coverage" help:"why there is no coverage"`
	Evidence   string `in:"evidence,file" help:"what you saw, for the project's manual gates"`
	input.RunFlags
}

func closePlan(c *command.Call, ws *land.Workspace, in *planCloseInput) (*record.Plan, error) {
	if in.Coverage != "" && in.NoCoverage != "" {
		return nil, record.Usage.Errorf("give either --coverage or --no-coverage")
	}
	plan, err := command.View(c, func(v *workflow.View) (*record.Plan, error) { return input.OnPlan(v, in.Plan, v.Plan) })
	if err != nil {
		return nil, err
	}
	order := land.Closing{Plan: plan.ID, NoCoverage: in.NoCoverage, Statement: in.Evidence, Limits: in.Limits()}
	if in.Coverage != "" {
		order.CoverageFile = c.Path(in.Coverage)
		order.ReadCoverage = func() (*record.Coverage, error) { return readCoverage(c, in.Coverage) }
	}
	return ws.Close(order)
}

func readCoverage(c *command.Call, name string) (*record.Coverage, error) {
	data, err := c.ReadFile(name, record.MaxImportBytes)
	if err != nil {
		return nil, record.Invalid.Errorf("%w", err).WithHint("add --coverage FILE, or --no-coverage REASON")
	}
	return coverage.Read(text.Line(filepath.Base(name)), string(data))
}
