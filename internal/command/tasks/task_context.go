package tasks

import (
	"slices"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/scaffold"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// worktreeOf returns the path of the managed worktree of a task, or "".
func worktreeOf(c *command.Call, t *record.Task) string {
	if ws, err := c.Workspace(); err == nil {
		return ws.TreeOf(t)
	}
	return ""
}

// wholeContext returns a task's context, with its skills and documents found in the work tree.
func wholeContext(c *command.Call, v *workflow.View, id record.TaskID) (*insight.Context, error) {
	context, err := insight.ContextOf(v, id)
	if err != nil {
		return nil, err
	}
	locateBindings(c, context)
	return context, nil
}

// contextOf returns the context of a task that was just claimed. That reply holds the task a second
// time, so the context leaves room for it.
func contextOf(c *command.Call, v *workflow.View, id record.TaskID) (*insight.Context, error) {
	context, err := wholeContext(c, v, id)
	if err != nil {
		return nil, err
	}
	room := command.ReplyBytes - min(context.TaskBytes(), command.ReplyBytes/2)
	return bounded(c, context, room), nil
}

// bounded cuts a context to a size, and says in the reply what that left out.
// A person's view gets it whole, since that cuts it to the screen.
func bounded(c *command.Call, context *insight.Context, bytes int) *insight.Context {
	if c.Format == command.Tabular {
		return context
	}
	short, omissions := context.Within(bytes)
	for _, omission := range omissions {
		if !slices.Contains(c.Meta.LeftOut, omission) { // a transaction may run more than once
			c.Meta.LeftOut = append(c.Meta.LeftOut, omission)
		}
	}
	return short
}

// locateBindings finds the skills and documents of a context in the work tree.
func locateBindings(c *command.Call, context *insight.Context) {
	if len(context.Skills)+len(context.Docs) == 0 {
		return
	}
	if root, err := c.WorkTree(); err == nil { // without one, the names are all there is to tell
		locate(context.Skills, root, scaffold.FindSkill)
		locate(context.Docs, root, scaffold.FindDocument)
	}
}

func locate(bindings []insight.Binding, root string, find func(root, name string) (scaffold.Doc, bool)) {
	for i, b := range bindings {
		doc, found := find(root, b.Name)
		bindings[i] = insight.Binding{Name: b.Name, Path: doc.Path, Description: doc.Description, Missing: !found}
	}
}
