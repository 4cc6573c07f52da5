package state

import (
	"iter"
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow/record"
)

// ChangedRecords lists the records that differ between two commits, parents first. It leaves out the
// clones and the format file.
func (s *Store) ChangedRecords(from, to gitstore.ID) ([]gitstore.Change, error) {
	snapshot, err := s.files.At(to)
	if err != nil {
		return nil, err
	}
	files, err := NewView(s, snapshot).ChangesSince(from)
	files = slices.DeleteFunc(files, func(file gitstore.Change) bool {
		switch record.New(file.Path).(type) {
		case nil, *record.Clone, *record.Format:
			return true
		}
		return false
	})
	slices.SortStableFunc(files, func(a, b gitstore.Change) int {
		return record.RefOf(a.Path).Compare(record.RefOf(b.Path))
	})
	return files, err
}

// ReadRecord decodes one version of a file. It returns nil for no blob, and for
// a file that is not a record.
func ReadRecord(store *gitstore.Store, path string, blob gitstore.ID) (record.Record, error) {
	r := record.New(path)
	if r == nil || blob == "" {
		return nil, nil
	}
	data, err := store.Blob(blob)
	if err != nil {
		return nil, err
	}
	_, err = record.Decode(path, data, r)
	return r, err
}

// OpenLog returns a log with at least one commit.
func (s *Store) OpenLog() (*gitstore.Log, error) {
	log, err := s.files.Log()
	if err == nil && log.Len() == 0 {
		log.Close()
		return nil, record.NoStore()
	}
	return log, record.Unavailable.Wrap(err)
}

// CommitsBackward yields the commits, the last to arrive first. Stop at an error.
func (s *Store) CommitsBackward() iter.Seq2[*gitstore.Commit, error] {
	return func(yield func(*gitstore.Commit, error) bool) {
		log, err := s.OpenLog()
		if err != nil {
			yield(nil, err)
			return
		}
		defer log.Close()
		for position := log.Len() - 1; position >= 0; position-- {
			if !yield(log.Commit(position)) {
				return
			}
		}
	}
}
