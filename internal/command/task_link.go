package command

import "github.com/stint/stint/workflow"

func linkCommands() []*Command {
	return []*Command{
		change(Spec{
			Path: "task link add", Effect: Write, Summary: "Tie a task to a file, a commit or a page",
			Example: "stint task link add 1 --kind file --value internal/db/schema.sql",
		}, func(_ *Call, tx *workflow.Tx, in *linkAddInput) (workflow.TaskLink, error) {
			return tx.AddLink(in.ID, workflow.Link{Kind: in.Kind, Value: in.Value, Label: in.Label})
		}),
		query(Spec{Path: "task link list", Summary: "List a task's links", Example: "stint task link list 1"},
			func(_ *Call, v *workflow.View, in *taskArg) ([]workflow.TaskLink, error) { return v.Links(in.ID) }),
		change(Spec{Path: "task link remove", Effect: Write, Destructive: true, Summary: "Delete a link", Example: "stint task link remove 1"},
			func(_ *Call, tx *workflow.Tx, in *linkArg) (workflow.TaskLink, error) { return tx.RemoveLink(in.ID) }),
	}
}

type linkAddInput struct {
	taskArg
	Kind  workflow.LinkKind `in:"kind,required" help:"what it points at"`
	Value string            `in:"value,required" help:"the path from the root, the commit or the address"`
	Label string            `in:"label" help:"a description for people"`
}

type linkArg struct {
	ID workflow.LinkID `in:"id,arg,required" help:"the link"`
}
