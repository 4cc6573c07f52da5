package command

import "github.com/stint/stint/workflow"

func taskReviewCommands() []*Command {
	return []*Command{
		changeTask(Spec{
			Path: "task approve", Effect: Decide, Summary: "Accept a task that is in review",
			Help:    "Its holder cannot approve it. Nor can anyone while it has an open major issue, or while the last run of one of its gates has failed. In a strict plan every gate must have passed on its snapshot.",
			Example: "stint task approve 1 --actor rev-1",
		}, func(_ *Call, tx *workflow.Tx, in *taskApproveInput) (*workflow.Task, error) {
			return tx.ApproveTask(in.ID, in.Body)
		}),
		changeTask(Spec{
			Path: "task reject", Effect: Decide, Summary: "Send a task back to its holder",
			Example: `stint task reject 1 --body "no index on sessions.user_id"`,
		}, func(_ *Call, tx *workflow.Tx, in *taskRejectInput) (*workflow.Task, error) {
			return tx.RejectTask(in.ID, in.Body)
		}),
		Define(Spec{
			Path: "task done", Effect: Decide, Summary: "Finish a task in one step",
			Help:    "Only in a plan whose review is none, such as the inbox.",
			Example: "stint task done 3",
		}, finishTask),
		changeTask(Spec{
			Path: "task reopen", Effect: Decide, Summary: "Return a done or abandoned task to todo",
			Help:    "It opens an issue of kind test, and voids the task's approval and evidence.",
			Example: `stint task reopen 1 --body "fails on an empty database"`,
		}, func(_ *Call, tx *workflow.Tx, in *taskReopenInput) (*workflow.Task, error) {
			return tx.Reopen(in.ID, in.Body, in.Severity)
		}),
	}
}

type taskApproveInput struct {
	taskArg
	Body string `in:"body,file" help:"remarks, kept as a review note"`
}

type taskRejectInput struct {
	taskArg
	Body string `in:"body,required,file" help:"what must change"`
}

type taskReopenInput struct {
	taskArg
	Body     string            `in:"body,required,file" help:"what is wrong"`
	Severity workflow.Severity `in:"severity" default:"major" help:"the issue's severity"`
}
