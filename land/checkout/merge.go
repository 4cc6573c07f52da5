package checkout

import (
	"github.com/stint/stint/workflow/record"
)

// Merge applies to ours the change from base to theirs. The files that collide
// hold conflict markers in the result, if they can. It runs git only if both sides changed one file.
func (s *Session) Merge(base, ours, theirs string) (tree string, collided []string) {
	base = s.TreeOf(base)
	ours = s.TreeOf(ours)
	theirs = s.TreeOf(theirs)
	if base == ours || ours == theirs {
		return theirs, nil
	}
	changes := s.Diff(base, theirs)
	contested := changes.Where(func(c record.FileDelta) bool { return s.contested(ours, c) })
	if len(contested) == 0 {
		return s.Overlay(ours, changes), nil
	}
	// A file that both sides added alike goes into the base, so that git cannot take it for the target
	// of a rename. If it did, it would drop the other side's edits under the old name, with no conflict.
	base = s.Overlay(base, changes.Where(func(c record.FileDelta) bool {
		return c.Old == "" && s.Entry(ours, c.Path) == c.New
	}))
	// Before version 2.40 git takes no base, so it is given a history that has only this one.
	root := s.Commit(base, "base")
	out, clean := s.Ask("-c", "merge.directoryRenames=false", "-c", "merge.default=text",
		"merge-tree", "--write-tree", "-z", "--name-only", "--no-messages",
		s.Commit(ours, "ours", root), s.Commit(theirs, "theirs", root))
	answer := Fields(out)
	if len(answer) == 0 || !clean && len(answer) == 1 {
		s.Fail(record.Unavailable.Errorf("git merge-tree could not merge %s and %s", ours, theirs))
		return "", nil
	}
	tree = answer[0]
	renamed := s.Diff(ours, tree).Outside(changes.Set())
	badlyMerged := s.badDriverMerges(append(contested, renamed...).Set(), base, ours, theirs, tree)
	return tree, record.NewPaths(append(answer[1:], badlyMerged...)...)
}

// contested reports whether a change needs a real merge, because the tree has neither its old nor its new
// version of the file. A missing file counts too: it may have been renamed, which only git can tell.
func (s *Session) contested(tree string, c record.FileDelta) bool {
	found, exact := s.find(tree, c.Path)
	if !exact || found.IsDir() {
		return true
	}
	entry := fileEntry(found)
	return entry != c.Old && (entry != c.New || entry == "")
}

// Apply is Merge in which the files that collide stay as ours.
func (s *Session) Apply(base, ours, theirs string) string {
	tree, collided := s.Merge(base, ours, theirs)
	return s.TakeFrom(ours, tree, collided)
}

// TakeFrom returns a tree with some files as they are in a source.
func (s *Session) TakeFrom(source, tree string, files []string) string {
	if len(files) == 0 {
		return tree
	}
	return s.Overlay(tree, s.Diff(tree, source).Under(record.NewPaths(files...)))
}

// Holds reports whether a tree already contains the change from base to theirs: merging it would alter
// nothing, and would not conflict.
func (s *Session) Holds(tree, base, theirs string) bool {
	merged, collided := s.Merge(base, tree, theirs)
	return len(collided) == 0 && merged == s.TreeOf(tree) && s.err == nil
}

// Missing returns the changes of which a tree has no part. It tests that by reverting them, which alters
// nothing in such a file.
func (s *Session) Missing(tree string, c Changes) Changes {
	c = c.Where(func(c record.FileDelta) bool { return s.Entry(tree, c.Path) != c.New })
	if len(c) == 0 {
		return nil
	}
	undone, collided := s.Merge(s.Overlay(tree, c), tree, s.Overlay(tree, c.Reversed()))
	return c.Outside(record.NewPaths(collided...)).Outside(s.Diff(tree, undone).Set())
}
