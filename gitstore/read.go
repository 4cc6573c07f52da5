package gitstore

import (
	"fmt"
	"math/rand/v2"
	"sync"
)

// maxReaders bounds the objects that are read at once. Each reader opens its own files.
const maxReaders = 4

// A reader is a backend for one goroutine at a time.
type reader struct {
	sync.Mutex
	backend backend
}

func (r *reader) close() error {
	r.Lock()
	defer r.Unlock()
	return r.backend.close()
}

func (s *Store) readObject(id ID, limit int64) (object, error) {
	r := s.takeReader()
	defer r.Unlock()
	return r.backend.readObject(id, limit)
}

// takeReader locks the first free reader, so a lone goroutine only ever opens one set of files.
func (s *Store) takeReader() *reader {
	for i := range s.readers {
		if s.readers[i].TryLock() {
			return &s.readers[i]
		}
	}
	r := &s.readers[rand.IntN(maxReaders)]
	r.Lock()
	return r
}

// Commit reads one commit.
func (s *Store) Commit(id ID) (*Commit, error) {
	data, err := s.read(id, commitKind)
	if err != nil {
		return nil, err
	}
	return parseCommit(id, data)
}

// Blob returns the content that a [Change] names. The caller must not change it.
func (s *Store) Blob(id ID) ([]byte, error) { return s.read(id, blobKind) }

func (s *Store) read(id ID, want kind) ([]byte, error) { return s.readUpTo(whole, id, want) }

func (s *Store) readUpTo(limit int64, id ID, want kind) ([]byte, error) {
	if len(id) != int(s.repo.hashSize()) {
		return nil, fmt.Errorf("%q names no object of this repository", id.String())
	}
	o, err := s.readObject(id, limit)
	if err != nil {
		return nil, fmt.Errorf("reading %s %s: %v", want, id, err) //nolint:errorlint // a lost object must never pass for an absent file
	}
	if o.kind != want {
		return nil, fmt.Errorf("%s is a %s, not a %s", id, o.kind, want)
	}
	return o.data, nil
}
