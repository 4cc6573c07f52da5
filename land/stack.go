package land

import (
	"slices"

	"github.com/stint/stint/workflow"
)

// A Collision is the data of the error for work that does not merge.
type Collision struct {
	// Tasks ends with the one that could not be applied.
	Tasks []workflow.TaskID `json:"tasks"`
	Files []string          `json:"files"`
}

// stack applies each task's linked work to a tree, three-way and in order.
// present lists the tasks whose work the tree has already.
func (s *session) stack(tree string, present, tasks []*workflow.Task) (string, error) {
	for i, t := range tasks {
		theirs := t.Work.Commit
		if unlinked := changes(t.Work.Changes).outside(t.Files()); len(unlinked) > 0 {
			theirs = s.overlay(theirs, unlinked.reversed())
		}
		var collided []string
		if tree, collided = s.merge(t.Work.Base, tree, theirs); len(collided) > 0 {
			return "", errCollision(t, slices.Concat(present, tasks[:i]), collided)
		}
	}
	return tree, s.err
}

func errCollision(t *workflow.Task, before []*workflow.Task, files []string) error {
	var others []workflow.TaskID
	for _, other := range before {
		if slices.ContainsFunc(files, other.Files().Cover) {
			others = append(others, other.ID)
		}
	}
	data := Collision{append(slices.Clone(others), t.ID), files}
	if len(others) == 0 {
		return workflow.Invalid.Errorf("the work of task %d collides with what was committed since it started, in %s", t.ID, workflow.List(files)).WithData(data).
			WithHint("git pull, if this branch is behind; else stint task reopen %d --body TEXT, and resolve it in stint worktree setup --task %[1]d; if it was merged by hand, stint phase land %d --record REV", t.ID, t.PhaseID)
	}
	return workflow.Invalid.Errorf("the work of tasks %s collides in %s", workflow.List(data.Tasks), workflow.List(files)).WithData(data).
		WithHint("stint task reopen %d --body TEXT; stint task dep add %[1]d --on %d; and resolve it in stint worktree setup --task %[1]d", t.ID, others[0])
}
