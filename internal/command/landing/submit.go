package landing

import (
	"errors"
	"fmt"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func submitCommand() *command.Command {
	return command.Operation(command.Spec{
		Path: "task submit", Effect: command.Execute, Summary: "Run a task's gates and hand it off, in one call",
		Help: "It runs the gates that have not passed on these very files, if the task has any. " +
			"Only if they pass does it set the changelog line, resolve the issues and hand off.",
		Example: `stint task submit 1 --changelog "added: a table of users"`,
	}, submitTask)
}

// handOffFlags say what else to record with a hand-off.
type handOffFlags struct {
	Changelog *string         `in:"changelog" help:"its line in the changelog, as SECTION: TEXT"`
	Fixed     []record.NoteID `in:"fixed" help:"its open issues that this change fixes"`
}

func (f handOffFlags) given() bool { return f.Changelog != nil || len(f.Fixed) > 0 }

func (f handOffFlags) edit(id record.TaskID) func(*workflow.Tx) error {
	return func(tx *workflow.Tx) error {
		if _, err := tx.UpdateTask(id, record.TaskEdit{Changelog: f.Changelog}); err != nil {
			return err
		}
		return tx.ResolveFixed(id, f.Fixed, "")
	}
}

type taskSubmitInput struct {
	input.TaskArg
	handOffFlags
	input.RunFlags
}

// submitted is the reply to a hand-off.
type submitted struct {
	ID     record.TaskID     `json:"id"`
	Status record.TaskStatus `json:"status"`
	// Commit is the change, if the task has files.
	Commit string   `json:"commit,omitempty"`
	Files  []string `json:"files,omitempty"`
}

// Tell words the hand-off for a person.
func (s submitted) Tell() []string {
	if len(s.Files) == 0 {
		return []string{fmt.Sprintf("Handed off task %d, which changes no file", s.ID)}
	}
	return []string{fmt.Sprintf("Handed off task %d for review: %s", s.ID, record.List(s.Files))}
}

func submitTask(_ *command.Call, ws *land.Workspace, in *taskSubmitInput) (submitted, error) {
	t, err := ws.Submit(land.Submission{Task: in.ID, Edit: in.edit(in.ID), Limits: in.Limits()})
	if refusal, ok := errors.AsType[*record.Error](err); ok && refusal.Data != nil {
		if verified, ran := refusal.Data.(land.VerifiedTask); ran {
			refusal.Data = verified.GateReport
		}
	}
	if err != nil {
		return submitted{}, err
	}
	reply := submitted{ID: t.ID, Status: t.Status}
	if t.Work != nil {
		reply.Commit = t.Work.Commit
		reply.Files = t.Work.ChangedPaths()
	}
	return reply, nil
}
