package checkout

import (
	"path"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow/record"
)

// Git tells README.md from readme.md, and the disks of macOS and Windows do not. Where core.ignoreCase is not
// set, each name has one spelling, and nothing in this file has any effect.

// otherSpelling returns another name in a directory that the disk takes for the same, or "".
func (s *Session) otherSpelling(dir, name string) string {
	folded := record.FoldPath(name)
	entries := s.list(dir)
	at := slices.IndexFunc(entries, func(e gitstore.Entry) bool {
		return e.Name != name && record.FoldPath(e.Name) == folded
	})
	if at < 0 {
		return ""
	}
	return entries[at].Name
}

// SpellingIn returns a path with each part as a tree has it. What the tree lacks stays as it is.
func (s *Session) SpellingIn(tree, file string) string {
	if !s.Repo.IgnoresCase() {
		return file
	}
	names := strings.Split(file, "/")
	for i, name := range names {
		if other := s.otherSpelling(tree, name); other != "" && !s.Exists(tree, name) {
			names[i] = other
		}
		found, _ := s.find(tree, names[i])
		tree = subtree(found)
	}
	return strings.Join(names, "/")
}

// Spelling returns git's name for a file or a directory of the checkout that a person has named.
func (s *Session) Spelling(file string) string {
	if !s.Repo.IgnoresCase() || s.Root() == "" {
		return file
	}
	clean := path.Clean(file)
	if _, head := s.Head(); s.Exists(head, clean) { // even if it has since been renamed
		return file
	}
	if spelled := s.SpellingIn(s.Capture(nil).Tree, clean); spelled != clean && s.err == nil {
		return spelled
	}
	return file
}

// NewClashes lists the paths that the disk cannot hold side by side, among those that a tree adds to another.
func (s *Session) NewClashes(from, to string) record.Paths {
	if !s.Repo.IgnoresCase() {
		return nil
	}
	var clashes []string
	for _, added := range s.Diff(from, to).Paths() {
		for file := added; file != "." && !s.Exists(from, file); file = path.Dir(file) {
			if twin := s.Twin(to, file); twin != "" {
				clashes = append(clashes, file, twin)
			}
		}
	}
	return record.NewPaths(clashes...)
}

// Twin returns the path beside another in a tree that the disk takes for the same, or "".
func (s *Session) Twin(tree, file string) string {
	if !s.Repo.IgnoresCase() {
		return ""
	}
	dir := path.Dir(file)
	if dir != "." {
		found, _ := s.find(tree, dir)
		tree = subtree(found)
	}
	if other := s.otherSpelling(tree, path.Base(file)); other != "" {
		return path.Join(dir, other)
	}
	return ""
}

// withoutShadows takes out of a capture the edits that nobody made. Where a commit has both README and readme, the
// disk holds one file, and git reports that the other was changed to its content.
func (s *Session) withoutShadows(head, tree string) string {
	if !s.Repo.IgnoresCase() {
		return tree
	}
	shadows := s.Diff(head, tree).OfOldFiles().Where(func(c record.FileDelta) bool {
		twin := s.Twin(head, c.Path)
		return twin != "" && c.New != "" && c.New == s.Entry(head, twin) && c.New == s.Entry(tree, twin)
	})
	return s.Overlay(tree, shadows.Reversed())
}

// CheckBranchSpelling refuses a branch's name that differs from another's only in case. Git keeps each
// branch in a file, so moving the one would move the other.
func (s *Session) CheckBranchSpelling(name string) error {
	if !s.Repo.IgnoresCase() {
		return nil
	}
	branches := strings.Split(s.Git("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"), "\n")
	for _, other := range branches {
		if other != name && record.FoldPath(other) == record.FoldPath(name) && !slices.Contains(branches, name) {
			return record.Conflict.Errorf("this disk cannot tell the branch %s from %s", name, other).
				WithHint("give the name %s, or choose another", other)
		}
	}
	return nil
}
