package command

import (
	"cmp"
	"errors"

	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
)

func verifyCommands() []*Command {
	return []*Command{
		Define(Spec{
			Path: "task verify", Effect: Execute, Summary: "Run a task's gates, and record how they came out",
			Help: "It runs --cmd, else the task's acceptance check and gates, else the project's verify template. " +
				"A task in review is tested as in its snapshot, from whichever worktree. --transition done is an approval.",
			Example: "stint task verify 1\nstint task verify 1 --cmd \"go vet ./...\"\nstint task verify 1 --transition review",
		}, verifyTask),
		Define(Spec{
			Path: "task attest", Effect: Write, Summary: "Sign a task's manual gate",
			Example: `stint task attest 1 --gate 2 --evidence "logged in with Firefox and Safari"`,
		}, attestTask),
		Define(Spec{
			Path: "phase verify", Effect: Execute, Summary: "Run a phase's gates on its combined work",
			Help:    "If some of that work is in other worktrees, they run in a temporary checkout.",
			Example: "stint phase verify 1",
		}, verifyPhase),
		change(Spec{
			Path: "phase attest", Effect: Write, Summary: "Sign a phase's manual gate",
			Example: `stint phase attest 1 --gate 1 --evidence "walked through the sign-up"`,
		}, func(_ *Call, tx *workflow.Tx, in *phaseAttestInput) (*workflow.Phase, error) {
			return tx.AttestPhase(in.ID, in.Gate, in.Evidence)
		}),
		Define(Spec{
			Path: "verify", Effect: Execute, Summary: "Run the project's gates in this worktree",
			Help:    "`stint config set gates` sets them.",
			Example: "stint verify",
		}, verifyProject),
	}
}

type taskVerifyInput struct {
	taskArg
	Cmd        string              `in:"cmd" help:"a shell command to run in place of the task's gates, this once"`
	Transition workflow.Transition `in:"transition" help:"where to move the task if all passes"`
	Cwd        string              `in:"cwd" help:"the directory to run in, from the root of the repository"`
	runFlags
}

type verifiedTask struct {
	workflow.TaskDetail
	gateReport
}

func verifyTask(c *Call, in *taskVerifyInput) (out verifiedTask, err error) {
	c.catchUp()
	t, checks, err := c.taskChecks(in)
	if err != nil {
		return out, err
	}
	runner, ws, err := c.prepareRun(in.runFlags, checks, true)
	if err != nil {
		return out, err
	}
	site, err := ws.TaskSite(t)
	if err != nil {
		return out, err
	}
	defer site.Close()
	if in.Cwd != "" {
		for i := range checks {
			checks[i].Dir = ws.FromRoot(in.Cwd)
		}
	}
	runner.Pulse = func() { // recording the run reports any fault
		_, _ = update(c, func(tx *workflow.Tx) (noInput, error) { return noInput{}, tx.KeepAlive(t) })
	}
	results, err := runner.Run(c.Context, site, checks)
	if err != nil {
		return out, err
	}
	out, err = update(c, func(tx *workflow.Tx) (verifiedTask, error) {
		recorded, err := tx.RecordTaskRuns(t.ID, results, site.Tested)
		if err != nil {
			return out, err
		}
		return verifiedTask{tx.Detail(recorded), reportGates(results, workflow.Attested(recorded.Evidence, recorded.Work))}, nil
	})
	if err = cmp.Or(err, out.failure(out)); err != nil || in.Transition == "" {
		return out, err
	}
	return c.advance(t, in.Transition, out)
}

// taskChecks reads what to run, and refuses at once a transition that no run could earn.
func (c *Call) taskChecks(in *taskVerifyInput) (t *workflow.Task, checks []workflow.Check, err error) {
	err = c.preview(func(tx *workflow.Tx) (err error) {
		if t, err = tx.Task(in.ID); err == nil {
			checks, err = tx.TaskChecks(t, in.Cmd, land.Expand)
		}
		if err != nil || in.Transition == "" {
			return err
		}
		return tx.CheckTransition(t, in.Transition)
	})
	return t, checks, err
}

// advance takes the transition. The runs are recorded already, so a refusal does not lose them.
func (c *Call) advance(t *workflow.Task, to workflow.Transition, out verifiedTask) (_ verifiedTask, err error) {
	var work *workflow.Work
	if t.Status == workflow.InProgress {
		work, err = c.snapshot(out.Task)
	}
	moved := out.TaskDetail
	if err == nil {
		moved, err = update(c, func(tx *workflow.Tx) (workflow.TaskDetail, error) {
			moved, err := tx.Advance(t, to, work)
			return detail(tx.View, moved, err)
		})
	}
	if refusal, ok := errors.AsType[*workflow.Error](err); ok {
		refusal.Data = out
	}
	return verifiedTask{moved, out.gateReport}, err
}

type phaseVerifyInput struct {
	phaseArg
	runFlags
}

type verifiedPhase struct {
	*workflow.Phase
	gateReport
}

func verifyPhase(c *Call, in *phaseVerifyInput) (out verifiedPhase, err error) {
	c.catchUp()
	cargo, err := view(c, func(v *workflow.View) (*workflow.Cargo, error) { return v.Cargo(in.ID) })
	if err != nil {
		return out, err
	}
	checks := workflow.Checks(cargo.Phase.Gates)
	if !workflow.Runnable(checks) {
		return out, workflow.Invalid.Errorf("nothing to run: phase %d has no gate that is a command", in.ID).
			WithHint("stint phase update %d --gate KIND:SPEC; stint phase attest signs a manual gate", in.ID)
	}
	runner, ws, err := c.prepareRun(in.runFlags, checks, true)
	if err != nil {
		return out, err
	}
	site, err := ws.PhaseSite(cargo)
	if err != nil {
		return out, err
	}
	defer site.Close()
	results, err := runner.Run(c.Context, site, checks)
	if err != nil {
		return out, err
	}
	out, err = update(c, func(tx *workflow.Tx) (verifiedPhase, error) {
		p, err := tx.RecordPhaseRuns(cargo, results)
		if err != nil {
			return out, err
		}
		return verifiedPhase{p, reportGates(results, workflow.Attested(p.Evidence, nil))}, nil
	})
	return out, cmp.Or(err, out.failure(out))
}

func verifyProject(c *Call, in *runFlags) (report gateReport, err error) {
	project, err := view(c, (*workflow.View).Project)
	if err != nil {
		return report, err
	}
	if !workflow.Runnable(workflow.Checks(project.Gates)) {
		return report, workflow.Invalid.Errorf("nothing to run: the project has no gate that is a command").WithHint(`stint config set gates "test:COMMAND"`)
	}
	results, err := c.runGates(*in, project.Gates)
	report = reportGates(results, workflow.Attested(nil, nil))
	return report, cmp.Or(err, report.failure(report))
}
