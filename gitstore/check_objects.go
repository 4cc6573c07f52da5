package gitstore

import (
	"errors"
	"fmt"
	"slices"
)

// A Loss is an object of the history that is missing or damaged.
type Loss struct {
	ID ID
	// Commit is the first that was found to need it, at Path if it is a file or a directory.
	Commit ID
	Path   string
	Cause  error
}

func (l Loss) String() string {
	if l.ID == l.Commit {
		return fmt.Sprintf("commit %s cannot be read: %v", l.ID, l.Cause)
	}
	return fmt.Sprintf("object %s (/%s in commit %.10s) cannot be read: %v", l.ID, l.Path, l.Commit, l.Cause)
}

// Losses reads every object of the history and compares it with its name. It
// works whatever the state of the ref and the journal, and writes nothing.
func (s *Store) Losses() ([]Loss, error) {
	return s.losses(s.readVerified)
}

func (s *Store) losses(read func(ID) (object, error)) ([]Loss, error) {
	lines, _, err := s.readJournal()
	if err != nil {
		return nil, err
	}
	w := newObjectWalk(s, read)
	for _, line := range lines {
		w.history(line.commit)
	}
	// If the ref names no commit and there is a journal, the ref is at fault, and no object is lost.
	ref, _ := s.backend.readRef(Ref)
	if _, err := s.Commit(ref); err == nil || len(lines) == 0 {
		w.history(ref)
	}
	return w.losses, nil
}

// readVerified reads an object and checks that its content hashes to its name.
func (s *Store) readVerified(id ID) (object, error) {
	if len(id) != int(s.repo.hashSize()) {
		return object{}, errMissing
	}
	o, err := s.readObject(id, whole)
	if err == nil && s.repo.hashSize().object(o.kind, o.data).id != id {
		err = errors.New("its content does not match its name")
	}
	return o, err
}

// An objectWalk visits each object of a history once, and lists those that cannot be read.
type objectWalk struct {
	size   hashSize
	read   func(ID) (object, error)
	seen   map[ID]bool
	losses []Loss
}

func newObjectWalk(s *Store, read func(ID) (object, error)) *objectWalk {
	return &objectWalk{size: s.repo.hashSize(), read: read, seen: map[ID]bool{"": true}}
}

func (w *objectWalk) history(tip ID) {
	for pending := []ID{tip}; len(pending) > 0; {
		id := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		w.visit(Loss{ID: id, Commit: id}, func(data []byte) error {
			commit, err := parseCommit(id, data)
			if err == nil {
				w.directory(Loss{ID: commit.tree, Commit: id})
				pending = append(pending, commit.Parents...)
			}
			return err
		})
	}
}

func (w *objectWalk) directory(dir Loss) {
	w.visit(dir, func(data []byte) error {
		entries, err := parseTree(data, w.size)
		for _, e := range slices.DeleteFunc(entries, func(e treeEntry) bool { return w.seen[e.id] }) {
			if e.isDir() {
				w.directory(Loss{ID: e.id, Commit: dir.Commit, Path: dir.Path + e.name + "/"})
			} else {
				w.visit(Loss{ID: e.id, Commit: dir.Commit, Path: dir.Path + e.name}, func([]byte) error { return nil })
			}
		}
		return err
	})
}

// visit passes an object that it has not seen to inspect, or else records its loss.
func (w *objectWalk) visit(at Loss, inspect func(data []byte) error) {
	if w.seen[at.ID] {
		return
	}
	w.seen[at.ID] = true
	o, err := w.read(at.ID)
	if err == nil {
		err = inspect(o.data)
	}
	if err != nil {
		at.Cause = err
		w.losses = append(w.losses, at)
	}
}
