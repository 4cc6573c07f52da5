package tasks

import (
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

// contextOf returns a task's context, with its skills and documents found in the work tree.
func contextOf(c *command.Call, v *workflow.View, id record.TaskID) (*insight.Context, error) {
	context, err := insight.ContextOf(v, id)
	if err != nil {
		return nil, err
	}
	locateBindings(c, context)
	return context, nil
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
