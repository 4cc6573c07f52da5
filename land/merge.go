package land

import (
	"github.com/stint/stint/workflow"
)

// merge applies to ours the change from base to theirs. Each is a tree or a
// commit. The files that collide hold conflict markers in the result.
func (s *session) merge(base, ours, theirs string) (tree string, collided []string) {
	base, ours, theirs = s.treeOf(base), s.treeOf(ours), s.treeOf(theirs)
	switch {
	case base == ours:
		return theirs, nil
	case base == theirs || ours == theirs:
		return ours, nil
	}
	// Before version 2.40 git takes no base, so it is given a history that has only this one.
	root := s.commit(base, "base")
	out, clean := s.ask(s.run, "-c", "merge.directoryRenames=false", "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages",
		s.commit(ours, "ours", root), s.commit(theirs, "theirs", root))
	answer := fields(out)
	if len(answer) == 0 || !clean && len(answer) == 1 {
		s.fail(workflow.Unavailable.Errorf("git merge-tree could not merge %s and %s", ours, theirs))
		return "", nil
	}
	return s.made(answer[0]), answer[1:]
}

// apply is merge in which the files that collide stay as ours.
func (s *session) apply(base, ours, theirs string) string {
	tree, collided := s.merge(base, ours, theirs)
	return s.takeFrom(ours, tree, collided)
}

// takeFrom returns a tree with some files as they are in a source.
func (s *session) takeFrom(source, tree string, files []string) string {
	if len(files) == 0 {
		return tree
	}
	return s.overlay(tree, s.diff(tree, s.treeOf(source)).under(workflow.NewPaths(files...)))
}

// join returns a commit that has all of some commits, which is one of them if it can be.
// In a file where they collide, the earliest in the list wins.
func (s *session) join(commits ...string) (joined string) {
	for _, next := range commits {
		switch {
		case joined == "" || s.reaches(next, joined):
			joined = next
		case !s.reaches(joined, next):
			base := append(s.mergeBases(joined, next), "")[0]
			joined = s.commit(s.apply(base, joined, next), "Join two upstream branches", joined, next)
		}
	}
	return joined
}

// remains looks for some changes in a tree, by undoing them. It lists each file with only as
// much of its change as is there, and leaves out those that have other lines in its place.
func (s *session) remains(tree string, c changes) listing {
	if len(c) == 0 {
		return nil
	}
	left, found := listing{}, s.list(tree, c.paths()...)
	for _, change := range c {
		left[change.Path] = change.New
		if found[change.Path] == change.Old {
			left[change.Path] = change.Old
		}
	}
	if c = s.whole(c.where(func(c workflow.FileDelta) bool { return found[c.Path] != left[c.Path] })); len(c) == 0 {
		return left
	}
	before := s.overlay(tree, c.reversed())
	undone, overwritten := s.merge(s.overlay(tree, c), tree, before)
	for _, path := range overwritten {
		delete(left, path)
	}
	if c = c.outside(workflow.NewPaths(overwritten...)); len(c) == 0 {
		return left
	}
	redone, tangled := s.merge(s.takeFrom(tree, undone, overwritten), before, tree)
	files := s.list(redone, c.paths()...)
	for _, change := range c {
		left[change.Path] = files[change.Path]
	}
	for _, path := range tangled {
		delete(left, path)
	}
	return left
}

// gone lists the changes of which a tree has nothing.
func (s *session) gone(tree string, c changes) changes { return c.absentFrom(s.remains(tree, c)) }
