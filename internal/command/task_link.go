package command

import "github.com/stint/stint/workflow"

func linkCommands() []*Command {
	return []*Command{
		Define(Spec{
			Path: "task link add", Effect: Write, Summary: "Tie a task to a file, a commit or a page",
			Help: "A hand-off takes a snapshot of the linked files, and a landing commits them. " +
				"With --changed the reply has `links`, and as `out_of_scope` the files that the task's scope does not cover.",
			Example: "stint task link add 1 --changed\nstint task link add 1 --kind file --value internal/db/schema.sql",
		}, addLink),
		query(Spec{Path: "task link list", Summary: "List a task's links", Example: "stint task link list 1"},
			func(_ *Call, v *workflow.View, in *taskArg) ([]workflow.TaskLink, error) { return v.Links(in.ID) }),
		change(Spec{Path: "task link remove", Effect: Write, Destructive: true, Summary: "Delete a link", Example: "stint task link remove 1"},
			func(_ *Call, tx *workflow.Tx, in *linkArg) (workflow.TaskLink, error) { return tx.RemoveLink(in.ID) }),
	}
}

type linkAddInput struct {
	taskArg
	Kind    workflow.LinkKind `in:"kind" help:"what it points at"`
	Value   *string           `in:"value" help:"the path from the root, the commit or the address"`
	Label   string            `in:"label" help:"a description for people"`
	Changed bool              `in:"changed" help:"link every file that this worktree has changed for the task"`
}

// addedLinks is one link, or else all the changed files.
type addedLinks struct {
	*workflow.TaskLink
	*changedLinks
}

type changedLinks struct {
	Links      []workflow.TaskLink `json:"links"`
	OutOfScope []string            `json:"out_of_scope"`
}

func addLink(c *Call, in *linkAddInput) (out addedLinks, err error) {
	switch {
	case in.Changed && (in.Value != nil || in.Kind != "" && in.Kind != workflow.FileLink):
		return out, workflow.Usage.Errorf("--changed links files that it finds by itself, so it takes no --value or other --kind")
	case in.Changed:
		out.changedLinks, err = c.linkChanged(in)
	case in.Kind == "":
		return out, errRequired("--kind")
	case in.Value == nil:
		return out, errRequired("--value")
	default:
		var links []workflow.TaskLink
		if links, err = c.addLinks(in.ID, []workflow.Link{{Kind: in.Kind, Value: *in.Value, Label: in.Label}}); err == nil {
			out.TaskLink = &links[0]
		}
	}
	return out, err
}

func (c *Call) linkChanged(in *linkAddInput) (*changedLinks, error) {
	t, ws, err := c.taskAndWorkspace(in.ID)
	if err != nil {
		return nil, err
	}
	files, err := ws.Changed(t, c.lookupTask)
	if err != nil {
		return nil, err
	}
	out, links := new(changedLinks), make([]workflow.Link, len(files))
	for i, file := range files {
		if links[i] = (workflow.Link{Kind: workflow.FileLink, Value: file, Label: in.Label}); len(t.Scope) > 0 && !workflow.InScope(t.Scope, file) {
			out.OutOfScope = append(out.OutOfScope, file)
		}
	}
	out.Links, err = c.addLinks(in.ID, links)
	return out, err
}

// addLinks also puts into the snapshot the files that a holder links just after its hand-off.
func (c *Call) addLinks(id workflow.TaskID, links []workflow.Link) ([]workflow.TaskLink, error) {
	var t *workflow.Task
	added, err := update(c, func(tx *workflow.Tx) (added []workflow.TaskLink, err error) {
		if t, err = tx.Task(id); err != nil {
			return nil, err
		}
		return tx.AddLinks(id, links)
	})
	if err != nil || t.Status != workflow.InReview || t.ClaimedBy != c.actor() || len(t.LateFiles()) == 0 {
		return added, err
	}
	work, err := c.snapshot(t)
	if err != nil || work == t.Work {
		return added, err
	}
	return update(c, func(tx *workflow.Tx) ([]workflow.TaskLink, error) { return added, tx.ExtendHandOff(t, work) })
}

type linkArg struct {
	ID workflow.LinkID `in:"id,arg,required" help:"the link"`
}
