package landing

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func verifyCommands() []*command.Command {
	return []*command.Command{
		command.Operation(command.Spec{
			Path: "task verify", Effect: command.Execute, Summary: "Run a task's gates, and record how they came out",
			Help: "It runs --cmd, else the task's acceptance check and gates, else the project's verify template. " +
				"A task in review is tested as it was handed off, from whichever worktree. --transition done is an approval. " +
				"With a transition, a gate that has passed on the very same files is not run again.",
			Example:   "stint task verify 1\nstint task verify 1 --cmd \"go vet ./...\"\nstint task verify 1 --transition review",
			ForAgents: []string{"id", "timeout", "max-output"},
		}, verifyTask),
		submitCommand(),
		command.Operation(command.Spec{
			Path: "task attest", Effect: command.Write, Summary: "Sign a task's manual gate",
			Example: `stint task attest 1 --gate 2 --evidence "logged in with Firefox and Safari"`,
		}, func(_ *command.Call, ws *land.Workspace, in *taskAttestInput) (record.TaskDetail, error) {
			return ws.Attest(in.ID, in.Gate, in.Evidence)
		}),
		command.Operation(command.Spec{
			Path: "phase verify", Effect: command.Execute, Summary: "Run a phase's gates on its combined work",
			Help:    "They run here only if this checkout is exactly what would land, and otherwise in a landing tree.",
			Example: "stint phase verify 1",
		}, func(_ *command.Call, ws *land.Workspace, in *phaseVerifyInput) (land.VerifiedPhase, error) {
			return ws.VerifyPhase(in.ID, in.Limits())
		}),
		command.Change(command.Spec{
			Path: "phase attest", Effect: command.Write, Summary: "Sign a phase's manual gate",
			Example: `stint phase attest 1 --gate 1 --evidence "walked through the sign-up"`,
		}, func(_ *command.Call, tx *workflow.Tx, in *phaseAttestInput) (*record.Phase, error) {
			return tx.AttestPhase(in.ID, in.Gate, in.Evidence)
		}),
		command.Operation(command.Spec{
			Path: "verify", Effect: command.Execute, Summary: "Run the project's gates in this worktree",
			Help:      "`stint config set gates` sets them.",
			Example:   "stint verify",
			ForAgents: []string{"timeout", "max-output"},
		}, func(_ *command.Call, ws *land.Workspace, in *input.RunFlags) (land.GateReport, error) {
			return ws.VerifyProject(in.Limits())
		}),
	}
}

type taskVerifyInput struct {
	input.TaskArg
	Cmd        string              `in:"cmd" help:"a shell command to run in place of the task's gates, this once"`
	Transition workflow.Transition `in:"transition" help:"where to move the task if all passes"`
	Cwd        string              `in:"cwd" help:"the directory to run in, from the root of the repository"`
	handOffFlags
	input.RunFlags
}

func verifyTask(c *command.Call, ws *land.Workspace, in *taskVerifyInput) (land.VerifiedTask, error) {
	if in.given() && in.Transition == "" {
		return land.VerifiedTask{}, record.Usage.Errorf("--changelog and --fixed go with --transition")
	}
	if c.InRun() {
		if err := ws.Records.View(func(v *workflow.View) error { return checkApproved(v, in.ID) }); err != nil {
			return land.VerifiedTask{}, err
		}
	}
	return ws.VerifyTask(land.Verification{
		Task: in.ID, Command: in.Cmd, Dir: in.Cwd, Transition: in.Transition, Trial: c.InRun(),
		Edit: in.edit(in.ID), Limits: in.Limits(),
	})
}

// checkApproved keeps a run's agents from running the gates of a plan that nobody has agreed to.
func checkApproved(v *workflow.View, id record.TaskID) error {
	task, err := v.TaskRow(id)
	if plan, _ := v.LookupPlan(task.PlanID); err == nil && record.AwaitsGate(plan.Status) {
		return record.Invalid.Errorf("the gates of plan %s do not run until it is approved", plan.Slug)
	}
	return err
}

type phaseVerifyInput struct {
	input.PhaseArg
	input.RunFlags
}

type attestFlags struct {
	Gate     int    `in:"gate,required" help:"the gate's number, from 1; a task's acceptance check is its first"`
	Evidence string `in:"evidence,required,file" help:"what you did and saw"`
}

type taskAttestInput struct {
	input.TaskArg
	attestFlags
}

type phaseAttestInput struct {
	input.PhaseArg
	attestFlags
}
