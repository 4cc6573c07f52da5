package command

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/internal/text"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
)

func landCommands() []*Command {
	return slices.Concat(verifyCommands(), []*Command{
		Define(Spec{
			Path: "task diff", Effect: Read, Summary: "Show a task's own changes, from any worktree",
			Help:    "That is its snapshot, or what it landed. While it is in progress and has neither, it is the changes in its worktree.",
			Example: "stint task diff 1\nstint task diff 1 --patch",
		}, diffTask),
		Define(Spec{
			Path: "phase land", Effect: Execute, Summary: "Commit a finished phase's work as one commit",
			Help: "It refuses unless the tasks are done, no other tracked file is modified, and --check passes. " +
				"Work from other worktrees comes from its snapshots. Hooks run, and the commit is linked on every task. A failure changes nothing.",
			Example: "stint phase land 1 --check \"go test ./...\"\nstint phase land 1 --dry-run\nstint phase land 1 --record HEAD",
		}, landPhase),
		Define(Spec{
			Path: "plan close", Effect: Execute, Summary: "Complete a plan, or report every obstacle",
			Help: "Its tasks must be finished, its findings resolved and its work in the history of HEAD. " +
				"The gates of the project, its phases and its tasks run again. `stint plan archive` ends a plan without that.",
			Example: "stint plan close mvp --coverage cover.out\nstint plan close mvp --no-coverage \"documentation only\"",
		}, closePlan),
	})
}

type taskDiffInput struct {
	taskArg
	Patch     bool `in:"patch" help:"print the whole patch as plain text, as --format table does"`
	MaxOutput int  `in:"max-output" default:"1000000" help:"cut the patch in a JSON reply after this many bytes"`
}

// diffTask returns a [land.Diff], or [Text].
func diffTask(c *Call, in *taskDiffInput) (any, error) {
	t, ws, err := c.taskAndWorkspace(in.ID)
	if err != nil {
		return nil, err
	}
	var diff land.Diff
	if t.Status == workflow.InProgress && t.Work == nil && ws.Root() != "" && c.At == "" {
		diff, err = ws.Pending(t, c.lookupTask)
	} else {
		diff, err = ws.Diff(t)
	}
	if err != nil || in.Patch || c.Format == Tabular {
		return Text(diff.Patch), err
	}
	if cutPatch(&diff, in.MaxOutput) {
		c.meta.Truncated = new(true)
	}
	return diff, nil
}

// cutPatch makes a patch fit for JSON, with at most limit of its bytes unless that is zero.
func cutPatch(diff *land.Diff, limit int) (cut bool) {
	if cut = limit > 0 && len(diff.Patch) > limit; cut {
		diff.Patch = diff.Patch[:limit]
	}
	diff.Patch = strings.ToValidUTF8(diff.Patch, "\uFFFD")
	return cut
}

type phaseLandInput struct {
	phaseArg
	Check   string `in:"check" help:"a shell command that must pass on the combined result"`
	Message string `in:"message,file" help:"the subject of the commit"`
	DryRun  bool   `in:"dry-run" help:"report what would be committed, and run nothing"`
	Record  string `in:"record" help:"make no commit, but link this one, which was made another way"`
	runFlags
}

func landPhase(c *Call, in *phaseLandInput) (*land.Landed, error) {
	if in.Record != "" && in.Check+in.Message != "" {
		return nil, workflow.Usage.Errorf("--record makes no commit, so it takes neither --check nor --message")
	}
	runner, ws, err := c.prepareRun(in.runFlags, nil, !in.DryRun)
	if err != nil {
		return nil, err
	}
	c.meta.DryRun = in.DryRun
	order := land.Order{Phase: in.ID, Message: in.Message, Check: strings.TrimSpace(in.Check), Runner: runner, DryRun: in.DryRun}
	ledger := land.Ledger{
		Task: c.lookupTask, Now: c.tracker.Now(),
		Cargo: func() (*workflow.Cargo, error) {
			c.catchUp() // another clone may have reopened a task, even during the check
			return view(c, func(v *workflow.View) (*workflow.Cargo, error) { return v.Landable(in.ID) })
		},
		Record: func(l workflow.Landing) error {
			_, err := update(c, func(tx *workflow.Tx) (noInput, error) { return noInput{}, tx.RecordLanding(l) })
			return err
		},
	}
	if in.Record != "" {
		return ws.Record(in.Record, order, ledger)
	}
	landed, err := ws.Land(c.Context, order, ledger)
	if err == nil {
		c.noticeFiles(landed.Unlinked, "these new files are in the scope of the phase's tasks, but no task links them, so they are left out")
	}
	return landed, err
}

type planCloseInput struct {
	planArg
	Coverage   string `in:"coverage" help:"an LCOV trace or a Go cover profile; a gate may write it"`
	NoCoverage string `in:"no-coverage" help:"why there is no coverage"`
	Evidence   string `in:"evidence,file" help:"what you saw, for the project's manual gates"`
	runFlags
}

func closePlan(c *Call, in *planCloseInput) (*workflow.Plan, error) {
	if in.Coverage != "" && in.NoCoverage != "" {
		return nil, workflow.Usage.Errorf("give either --coverage or --no-coverage")
	}
	c.catchUp()
	closing, err := view(c, func(v *workflow.View) (*workflow.Closing, error) { return onPlan(v, in.Plan, v.Closing) })
	if err != nil {
		return nil, err
	}
	_, ws, err := c.prepareRun(in.runFlags, workflow.Checks(closing.Gates), true)
	if err != nil {
		return nil, err
	}
	audit, err := ws.Audit(closing, ws.FromRoot(c.path(in.Coverage)))
	if err != nil {
		return nil, err
	}
	if audit.Results, err = c.runGates(in.runFlags, closing.Gates); err != nil {
		return nil, err
	}
	if audit.NoCoverage, audit.Statement = in.NoCoverage, in.Evidence; in.Coverage != "" {
		if audit.Coverage, err = c.readCoverage(in.Coverage); err != nil {
			audit.Obstacles = append(audit.Obstacles, workflow.ObstacleOf(workflow.MissingCoverage, 0, err))
		}
	}
	return update(c, func(tx *workflow.Tx) (*workflow.Plan, error) { return tx.ClosePlan(closing, audit) })
}

func (c *Call) readCoverage(name string) (*workflow.Coverage, error) {
	data, err := c.readFile(name, workflow.MaxImportBytes)
	if err != nil {
		return nil, workflow.Invalid.Errorf("%w", err).WithHint("add --coverage FILE, or --no-coverage REASON")
	}
	return land.ReadCoverage(text.Line(filepath.Base(name)), string(data))
}
