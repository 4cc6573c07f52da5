package command

import "github.com/stint/stint/workflow"

type attestFlags struct {
	Gate     int    `in:"gate,required" help:"the gate's number, from 1; a task's acceptance check is its first"`
	Evidence string `in:"evidence,required,file" help:"what you did and saw"`
}

type taskAttestInput struct {
	taskArg
	attestFlags
}

func attestTask(c *Call, in *taskAttestInput) (task workflow.TaskDetail, err error) {
	t, ws, err := c.taskAndWorkspace(in.ID)
	if err != nil {
		return task, err
	}
	tested, err := ws.Subject(t)
	if err != nil {
		return task, err
	}
	return update(c, func(tx *workflow.Tx) (workflow.TaskDetail, error) {
		t, err := tx.AttestTask(in.ID, in.Gate, in.Evidence, tested)
		return detail(tx.View, t, err)
	})
}

type phaseAttestInput struct {
	phaseArg
	attestFlags
}
