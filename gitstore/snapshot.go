package gitstore

import (
	"bytes"
	"fmt"
	"io/fs"
	"strings"
)

// A Snapshot is the files as one commit has them. It never changes. It is not
// safe for concurrent use; take one for each goroutine.
type Snapshot struct {
	store    *Store
	id, tree ID // zero before the first commit
	trees    map[ID]tree
}

// At returns the snapshot of a commit. The zero ID gives one with no files.
func (s *Store) At(id ID) (*Snapshot, error) {
	snap := &Snapshot{store: s, id: id, trees: map[ID]tree{"": nil}}
	if id == "" {
		return snap, nil
	}
	// The first line names the tree. The events that follow can run to megabytes.
	start, err := s.readUpTo(4096, id, commitKind)
	if err != nil {
		return nil, err
	}
	first, _, _ := bytes.Cut(start, []byte("\n"))
	c, err := parseCommit(id, first)
	if err != nil {
		return nil, err
	}
	snap.tree = c.tree
	return snap, nil
}

// ID names the snapshot's commit. It is zero before the first one.
func (s *Snapshot) ID() ID { return s.id }

func (s *Snapshot) root() treeEntry {
	if s.id == "" {
		return treeEntry{}
	}
	return treeEntry{mode: dirMode, id: s.tree}
}

// list returns a directory's entries. Anything else has none.
func (s *Snapshot) list(dir treeEntry) (tree, error) {
	if t, ok := s.trees[dir.id]; ok || !dir.isDir() {
		return t, nil
	}
	data, err := s.store.read(dir.id, treeKind)
	if err != nil {
		return nil, err
	}
	t, err := parseTree(data, s.store.repo.hashSize())
	if err != nil {
		return nil, fmt.Errorf("object %s: %w", dir.id, err)
	}
	s.trees[dir.id] = t
	return t, nil
}

// lookup returns the entry at path, or the zero entry.
func (s *Snapshot) lookup(path string) (treeEntry, error) {
	entry := s.root()
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		t, err := s.list(entry)
		if err != nil {
			return treeEntry{}, err
		}
		entry = t.find(name)
	}
	return entry, nil
}

// Read returns a file's content, which the caller must not change. The error
// is [fs.ErrNotExist] only if the snapshot has no such file.
func (s *Snapshot) Read(path string) ([]byte, error) {
	entry, err := s.lookup(path)
	if err != nil {
		return nil, err
	}
	if entry.id == "" || entry.isDir() {
		return nil, fs.ErrNotExist
	}
	return s.store.Blob(entry.id)
}

// A Change is one file that differs between two snapshots. Old and New name its
// content for [Store.Blob]; one is zero if the file was added or deleted.
type Change struct {
	Path     string
	Old, New ID
}

// Files lists every file below dir ("" for all) as an addition.
func (s *Snapshot) Files(dir string) ([]Change, error) {
	entry, err := s.lookup(dir)
	if err != nil {
		return nil, err
	}
	return s.diff(nil, dir, treeEntry{}, entry)
}

// Since lists the files that differ from an older snapshot. Its cost follows
// the size of the difference.
func (s *Snapshot) Since(older *Snapshot) ([]Change, error) {
	return s.diff(nil, "", older.root(), s.root())
}

func (s *Snapshot) diff(changes []Change, path string, old, next treeEntry) ([]Change, error) {
	if old.id == next.id {
		return changes, nil
	}
	if old.content() != next.content() {
		changes = append(changes, Change{Path: path, Old: old.content(), New: next.content()})
	}
	before, err := s.list(old)
	if err != nil {
		return nil, err
	}
	after, err := s.list(next)
	if path != "" {
		path += "/"
	}
	for err == nil && len(before)+len(after) > 0 {
		var a, b treeEntry
		order := compareFirst(before, after)
		switch {
		case order < 0:
			a, before = before[0], before[1:]
			b.name = a.name
		case order > 0:
			b, after = after[0], after[1:]
		default:
			a, before = before[0], before[1:]
			b, after = after[0], after[1:]
		}
		if a.id != b.id {
			changes, err = s.diff(changes, path+b.name, a, b)
		}
	}
	return changes, err
}

// compareFirst orders the first entries of two listings; an empty one comes last.
func compareFirst(a, b tree) int {
	if len(a) == 0 || len(b) == 0 {
		return len(b) - len(a)
	}
	return compareEntries(a[0], b[0])
}

// content returns a file's blob, and zero for a directory.
func (e treeEntry) content() ID {
	if e.isDir() {
		return ""
	}
	return e.id
}
