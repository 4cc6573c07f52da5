package checkout

import (
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow/record"
)

// Wherever a method takes a tree, a commit stands for its own, and "" for the empty one.

// TreeOf returns the hash of a tree.
func (s *Session) TreeOf(id string) string {
	if id == "" {
		return s.putTree(nil)
	}
	if _, isTree := s.listings[id]; isTree || s.err != nil {
		return id
	}
	commit, isCommit, err := s.code.Commit(id)
	s.Fail(err)
	if isCommit {
		return commit.Tree
	}
	return id
}

func (s *Session) putTree(entries []gitstore.Entry) string {
	id, err := s.code.PutTree(entries)
	s.Fail(err)
	return id
}

func (s *Session) list(tree string) []gitstore.Entry {
	if tree == "" || s.err != nil {
		return nil
	}
	tree = s.TreeOf(tree)
	if _, read := s.listings[tree]; !read {
		entries, err := s.code.Tree(tree)
		s.Fail(err)
		s.listings[tree] = entries
	}
	return s.listings[tree]
}

// find returns what a tree has at a path. If a file is where one of the path's
// directories should be, it returns that file and false.
func (s *Session) find(tree, path string) (found gitstore.Entry, exact bool) {
	name, rest, below := strings.Cut(path, "/")
	entries := s.list(tree)
	at := slices.IndexFunc(entries, func(e gitstore.Entry) bool { return e.Name == name })
	switch {
	case at < 0:
		return gitstore.Entry{}, true
	case below && entries[at].IsDir():
		return s.find(entries[at].ID, rest)
	}
	return entries[at], !below
}

// Entry returns the mode and the id of a file, or "" if the tree has none there.
func (s *Session) Entry(tree, path string) string {
	found, exact := s.find(tree, path)
	if !exact {
		return ""
	}
	return fileEntry(found)
}

// Exists reports whether a tree has a file or a directory at a path.
func (s *Session) Exists(tree, path string) bool {
	found, exact := s.find(tree, path)
	return path == "." || exact && found.ID != ""
}

func fileEntry(e gitstore.Entry) string {
	if e.ID == "" || e.IsDir() {
		return ""
	}
	return e.Mode + " " + e.ID
}

func subtree(e gitstore.Entry) string {
	if !e.IsDir() {
		return ""
	}
	return e.ID
}

// Diff lists the files that differ between two trees. A rename is a removal and an addition.
func (s *Session) Diff(from, to string) Changes {
	found := s.diff(nil, "", from, to)
	found.sort()
	return found
}

func (s *Session) diff(found Changes, prefix, from, to string) Changes {
	if from == to {
		return found
	}
	type sides struct{ old, next gitstore.Entry }
	names := map[string]sides{}
	for _, e := range s.list(from) {
		names[e.Name] = sides{old: e}
	}
	for _, e := range s.list(to) {
		names[e.Name] = sides{names[e.Name].old, e}
	}
	for name, both := range names {
		if both.old == both.next {
			continue
		}
		if old, next := fileEntry(both.old), fileEntry(both.next); old != next {
			found = append(found, record.FileDelta{Path: prefix + name, Old: old, New: next})
		}
		found = s.diff(found, prefix+name+"/", subtree(both.old), subtree(both.next))
	}
	return found
}

// Overlay returns a tree with the new side of some changes. A new file replaces
// a directory of its name, and a new directory a file.
func (s *Session) Overlay(tree string, c Changes) string {
	if len(c) == 0 {
		return s.TreeOf(tree)
	}
	return s.putTree(s.overlay(tree, c))
}

func (s *Session) overlay(tree string, c Changes) (next []gitstore.Entry) {
	entries, below := map[string]gitstore.Entry{}, map[string]Changes{}
	for _, e := range s.list(tree) {
		entries[e.Name] = e
	}
	for _, change := range c {
		name, rest, nested := strings.Cut(change.Path, "/")
		mode, id, _ := strings.Cut(change.New, " ")
		switch {
		case nested:
			below[name] = append(below[name], record.FileDelta{Path: rest, New: change.New})
		case change.New != "":
			entries[name] = gitstore.Entry{Mode: mode, Name: name, ID: id}
		case !entries[name].IsDir():
			delete(entries, name)
		}
	}
	for name, changes := range below {
		if inside := s.overlay(subtree(entries[name]), changes); len(inside) > 0 {
			entries[name] = gitstore.DirEntry(name, s.putTree(inside))
		} else if entries[name].IsDir() {
			delete(entries, name)
		}
	}
	for _, e := range entries {
		next = append(next, e)
	}
	return next
}

// HasContents reports whether this clone has the files on both sides of some changes.
func (s *Session) HasContents(c Changes) bool {
	var ids []string
	for _, change := range c {
		for _, entry := range NonEmpty(change.Old, change.New, change.Committed) {
			if !IsSubmodule(entry) {
				ids = append(ids, objectOf(entry))
			}
		}
	}
	return len(ids) == 0 || strings.Count(s.Feed(ids, "cat-file", "--batch-check=%(objecttype)"), "blob") == len(ids)
}
