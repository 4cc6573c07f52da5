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
			WithHint("stint task reopen %d --body TEXT, and resolve it in stint worktree setup --task %[1]d; if it was merged by hand, stint phase land %d --record REV", t.ID, t.PhaseID)
	}
	return workflow.Invalid.Errorf("the work of tasks %s collides in %s", workflow.List(data.Tasks), workflow.List(files)).WithData(data).
		WithHint("stint task reopen %d --body TEXT; stint task dep add %[1]d --on %d; and resolve it in stint worktree setup --task %[1]d", t.ID, others[0])
}

// holds reports whether a commit has some work of a task. Exactly, that means that
// applying the work would change nothing. Otherwise files may have been unlinked,
// and others may collide with it, as after a merge whose conflicts someone resolved.
func (s *session) holds(commit string, t *workflow.Task, work *workflow.Work, exactly bool) bool {
	c := changes(work.Changes)
	if !exactly {
		c = c.under(t.Files())
	}
	files := s.list(commit, c.paths()...)
	differ := c.where(func(c workflow.FileDelta) bool { return files[c.Path] != c.New })
	untouched := differ.where(func(c workflow.FileDelta) bool { return files[c.Path] == c.Old })
	switch {
	case len(c) == 0 && exactly: // it was committed before its hand-off
		return s.reaches(commit, s.resolve(work.Fork)) || s.identify(commit, work.Paths).Files == work.Files
	case len(differ) == 0:
		return true
	case s.reaches(s.resolve(work.Fork), commit):
		return false // it is older than the work
	case s.resolve(work.Commit) == "":
		return len(untouched) == 0
	}
	// A clean merge that changes something shows that the work is missing.
	merged, collided := s.merge(work.Base, commit, s.overlay(work.Base, c))
	return len(s.diff(s.treeOf(commit), merged).outside(workflow.NewPaths(collided...))) == 0 && (len(collided) == 0 || !exactly)
}

// carrier returns a commit that a task links, head reaches and that holds some of its work, or "".
func (s *session) carrier(head string, t *workflow.Task, work *workflow.Work, exactly bool) string {
	for _, link := range t.Links {
		if link.Kind != workflow.CommitLink || link.Landed != nil && link.Landed != work {
			continue
		}
		if commit := s.resolve(link.Value); s.reaches(head, commit) && (link.Landed == work || s.holds(commit, t, work, exactly)) {
			return commit
		}
	}
	return ""
}
