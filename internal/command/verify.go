package command

import (
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func verifyCommands() []*Command {
	return []*Command{
		operation(Spec{
			Path: "task verify", Effect: Execute, Summary: "Run a task's gates, and record how they came out",
			Help: "It runs --cmd, else the task's acceptance check and gates, else the project's verify template. " +
				"A task in review is tested as it was handed off, from whichever worktree. --transition done is an approval.",
			Example: "stint task verify 1\nstint task verify 1 --cmd \"go vet ./...\"\nstint task verify 1 --transition review",
		}, verifyTask),
		operation(Spec{
			Path: "task attest", Effect: Write, Summary: "Sign a task's manual gate",
			Example: `stint task attest 1 --gate 2 --evidence "logged in with Firefox and Safari"`,
		}, func(_ *Call, ws *land.Workspace, in *taskAttestInput) (record.TaskDetail, error) {
			return ws.Attest(in.ID, in.Gate, in.Evidence)
		}),
		operation(Spec{
			Path: "phase verify", Effect: Execute, Summary: "Run a phase's gates on its combined work",
			Help:    "They run here only if this checkout is exactly what would land, and otherwise in a landing tree.",
			Example: "stint phase verify 1",
		}, func(_ *Call, ws *land.Workspace, in *phaseVerifyInput) (land.VerifiedPhase, error) {
			return ws.VerifyPhase(in.ID, in.limits())
		}),
		change(Spec{
			Path: "phase attest", Effect: Write, Summary: "Sign a phase's manual gate",
			Example: `stint phase attest 1 --gate 1 --evidence "walked through the sign-up"`,
		}, func(_ *Call, tx *workflow.Tx, in *phaseAttestInput) (*record.Phase, error) {
			return tx.AttestPhase(in.ID, in.Gate, in.Evidence)
		}),
		operation(Spec{
			Path: "verify", Effect: Execute, Summary: "Run the project's gates in this worktree",
			Help:    "`stint config set gates` sets them.",
			Example: "stint verify",
		}, func(_ *Call, ws *land.Workspace, in *runFlags) (land.GateReport, error) {
			return ws.VerifyProject(in.limits())
		}),
	}
}

type taskVerifyInput struct {
	taskArg
	Cmd        string              `in:"cmd" help:"a shell command to run in place of the task's gates, this once"`
	Transition workflow.Transition `in:"transition" help:"where to move the task if all passes"`
	Cwd        string              `in:"cwd" help:"the directory to run in, from the root of the repository"`
	runFlags
}

func verifyTask(_ *Call, ws *land.Workspace, in *taskVerifyInput) (land.VerifiedTask, error) {
	return ws.VerifyTask(land.Verification{Task: in.ID, Command: in.Cmd, Dir: in.Cwd, Transition: in.Transition, Limits: in.limits()})
}

type phaseVerifyInput struct {
	phaseArg
	runFlags
}

type attestFlags struct {
	Gate     int    `in:"gate,required" help:"the gate's number, from 1; a task's acceptance check is its first"`
	Evidence string `in:"evidence,required,file" help:"what you did and saw"`
}

type taskAttestInput struct {
	taskArg
	attestFlags
}

type phaseAttestInput struct {
	phaseArg
	attestFlags
}
