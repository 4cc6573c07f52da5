package gitstore

import (
	"bytes"
	"os"
	"strings"
)

const (
	// abandonedFile lists commits that the store wrote or fetched and does not
	// keep, so that their objects are packed, and purged, with its own.
	abandonedFile = "abandoned"
	maxAbandoned  = looseLimit / typicalObjects
)

// A Draft is a commit on top of the store that no ref names yet. Push it, merge
// it with [Tx.Merge], or both; then close it.
type Draft struct {
	// ID is the store's latest commit if the draft changes nothing.
	ID      ID
	Op      string
	Changed bool

	store   *Store
	release func()
}

// Draft is [Store.Update] without the last step: the store stays as it is.
func (s *Store) Draft(fn func(*Tx) error) (*Draft, error) {
	unlock, err := s.local.Lock(writeLock)
	if err != nil {
		return nil, err
	}
	defer unlock()
	tx, commit, objects, err := s.build(fn)
	if err != nil {
		return nil, err
	}
	if commit == nil {
		return &Draft{ID: tx.base.ID(), store: s, release: func() {}}, nil
	}
	release, err := s.save(commit, commit.message(), objects)
	if err != nil {
		return nil, err
	}
	return &Draft{ID: commit.ID, Op: commit.Op, Changed: true, store: s, release: release}, nil
}

// Close ends the draft. Unless the store has merged it, it is given up.
func (d *Draft) Close() {
	d.release()
	tip, _, err := d.store.Len()
	if err != nil || !d.Changed {
		return
	}
	kept, _ := d.store.Contains(tip, d.ID)
	if kept {
		return
	}
	d.store.noteAbandoned(d.ID)
	list, _ := d.store.local.Read(abandonedFile)
	if bytes.Count(list, []byte("\n")) > maxAbandoned {
		_ = d.store.Compact() // a later one will try again
	}
}

func (s *Store) noteAbandoned(id ID) {
	if f, err := s.local.Open(abandonedFile, os.O_WRONLY|os.O_APPEND); err == nil {
		_, _ = f.WriteString(id.String() + "\n") // git prunes what this misses
		_ = f.Close()
	}
}

// listed returns the commits that a local file names, and that git has not discarded.
func (s *Store) listed(file string) (ids []ID) {
	data, _ := s.local.Read(file) // such a file only saves work
	for name := range strings.FieldsSeq(string(data)) {
		if id, err := ParseID(name); err == nil {
			if _, err := s.Commit(id); err == nil {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// lines writes ids as git reads them from its input.
func lines(prefix string, ids ...ID) string {
	var text strings.Builder
	for _, id := range ids {
		if id != "" {
			text.WriteString(prefix + id.String() + "\n")
		}
	}
	return text.String()
}
