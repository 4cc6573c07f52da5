package tasks

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func taskReviewCommands() []*command.Command {
	return []*command.Command{
		command.Operation(command.Spec{
			Path: "task approve", Effect: command.Decide, Summary: "Accept a task that is in review",
			Help: "Its holder cannot approve it, nor, if it has a change, anyone who ever held it or handed it off. " +
				"Nor can anyone while it has an open major issue, " +
				"until each of its gates has passed on its change, or in a clone that cannot show that change.",
			Example: "stint task approve 1 --actor rev-1\nstint task approve 1 --commit 3f2a9c1d07be --actor rev-1",
		}, func(_ *command.Call, ws *land.Workspace, in *taskApproveInput) (record.TaskDetail, error) {
			commit, err := input.NonEmpty("--commit", in.Commit)
			if err != nil {
				return record.TaskDetail{}, err
			}
			return ws.Approve(in.ID, workflow.Approval{Body: in.Body, Commit: commit, Waiver: in.Waive})
		}),
		command.ChangeTask(command.Spec{
			Path: "task reject", Effect: command.Decide, Summary: "Send a task back to its holder",
			Example: `stint task reject 1 --body "no index on sessions.user_id"`,
		}, func(_ *command.Call, tx *workflow.Tx, in *taskRejectInput) (*record.Task, error) {
			commit, err := input.NonEmpty("--commit", in.Commit)
			if err != nil {
				return nil, err
			}
			return tx.Reject(in.ID, commit, in.Body)
		}),
		command.ChangeTask(command.Spec{
			Path: "task reopen", Effect: command.Decide, Summary: "Return a done or abandoned task to todo",
			Help: "It opens a major issue of kind test, and voids the task's approval and evidence. " +
				"In a plan whose review is none, such as the inbox, it leaves a plain note unless --severity is given.",
			Example: `stint task reopen 1 --body "fails on an empty database"`,
		}, func(_ *command.Call, tx *workflow.Tx, in *taskReopenInput) (*record.Task, error) {
			return tx.Reopen(in.ID, in.Body, in.Severity)
		}),
	}
}

type taskApproveInput struct {
	input.TaskArg
	Body   string  `in:"body,file" help:"remarks, kept as a review note"`
	Commit *string `in:"commit" help:"the change that you read, as task diff names it; any other is refused"`
	Waive  string  `in:"waive" help:"a person's reason to approve although gates have not passed; it goes into the proof"`
}

type taskRejectInput struct {
	input.TaskArg
	Body   string  `in:"body,required,file" help:"what must change"`
	Commit *string `in:"commit" help:"the change that you read, as task diff names it; any other is refused"`
}

type taskReopenInput struct {
	input.TaskArg
	Body     string          `in:"body,file" help:"what is wrong; an issue needs it"`
	Severity record.Severity `in:"severity" help:"the issue's severity"`
}
