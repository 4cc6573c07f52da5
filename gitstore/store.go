package gitstore

import (
	"errors"

	"github.com/stint/stint/internal/lib/disk"
)

const (
	// Ref holds the whole store.
	Ref = "refs/stint/state"
	// logAlias is a symbolic ref to Ref. Git finds it for the name "refs/stint",
	// and neither "git branch" nor "git tag" lists it.
	logAlias = "refs/refs/stint"

	writeLock = "write.lock"
)

// Options configure a [Store].
type Options struct {
	// Tally summarises a commit's events for the journal. Without it each line
	// of [Message.Events] counts once, under every topic. Calls may overlap.
	Tally func(*Commit) Tally
	// Signs says whether a transaction's commit is to be signed, which git then does
	// with the user's own key. Without it none is.
	Signs func(*Tx) bool
	// ForceGit leaves all reading and writing to the git program.
	ForceGit bool
}

// A Store is the files under [Ref] in one repository. It is safe for concurrent
// use, by goroutines and by processes.
type Store struct {
	repo  *Repo
	local disk.Dir
	tally func(*Commit) Tally
	signs func(*Tx) bool
	// backend serves refs and writes, and readers the objects.
	backend backend
	readers [maxReaders]reader
}

// Open returns a repository's store, which need not have a commit yet. It
// touches no file.
func Open(repo *Repo, options Options) *Store {
	newBackend := func() backend { return &program{repo: repo} }
	if !options.ForceGit && repo.native() {
		newBackend = func() backend { return &native{repo: repo} }
	}
	s := &Store{repo: repo, local: repo.LocalDir(), tally: options.Tally, signs: options.Signs, backend: newBackend()}
	for i := range s.readers {
		s.readers[i].backend = newBackend()
	}
	if s.tally == nil {
		s.tally = func(c *Commit) Tally { return Tally{Events: len(c.Events), Topics: AllTopics} }
	}
	if s.signs == nil {
		s.signs = func(*Tx) bool { return false }
	}
	return s
}

// Close releases open files and helper processes.
func (s *Store) Close() (err error) {
	for i := range s.readers {
		err = errors.Join(err, s.readers[i].close())
	}
	return err
}

// Repo returns the repository that holds the store.
func (s *Store) Repo() *Repo { return s.repo }

// Head returns the latest snapshot. It takes no lock and writes nothing.
func (s *Store) Head() (*Snapshot, error) {
	h, err := s.readHead()
	if err != nil {
		return nil, err
	}
	return s.At(h.tip)
}

// Update runs fn on the latest snapshot and commits its changes, all or none.
// When it returns, the commit is durable. If nothing changed there is no commit
// and the ID is zero.
//
// Writers queue for one lock, so fn must not wait for anything else. If another
// program moves the ref meanwhile, fn runs again on the new snapshot.
func (s *Store) Update(fn func(*Tx) error) (ID, error) {
	var result outcome
	err := s.locked(func() (err error) {
		for {
			result, err = s.attempt(fn)
			if !errors.Is(err, errMoved) {
				return err
			}
		}
	})
	if result.packDue {
		_ = s.Compact() // the write stands; a later one will try again
	}
	return result.commit, err
}

// locked runs fn under the write lock.
func (s *Store) locked(fn func() error) error {
	unlock, err := s.local.Lock(writeLock)
	if err != nil {
		return err
	}
	defer unlock()
	return fn()
}

type outcome struct {
	commit  ID
	packDue bool // it is time to pack
}

// build runs fn on the latest snapshot. The commit is nil if there is nothing to commit.
func (s *Store) build(fn func(*Tx) error) (tx *Tx, commit *Commit, objects []object, err error) {
	h, err := s.readHead()
	if err != nil {
		return nil, nil, nil, err
	}
	base, err := s.At(h.tip)
	if err != nil {
		return nil, nil, nil, err
	}
	tx = newTx(h, base)
	if err := tx.run(fn); err != nil {
		return nil, nil, nil, err
	}
	commit, objects, err = tx.buildCommit()
	return tx, commit, objects, err
}

func (s *Store) attempt(fn func(*Tx) error) (result outcome, err error) {
	tx, commit, objects, err := s.build(fn)
	if err != nil {
		return result, err
	}
	tip := tx.base.ID()
	if commit != nil {
		release, err := s.save(commit, commit.message(), objects)
		if err != nil {
			return result, err
		}
		defer release()
		tip = commit.ID
		result.commit = commit.ID
	}
	if tip == tx.head.ref && !tx.adopts && tx.arrived == nil {
		return result, nil
	}
	if tx.dropsCommits() {
		if err := s.repo.removeCommitGraph(); err != nil {
			return outcome{}, err
		}
	}
	// Even with no commit the ref may move: on to a merged history, or back to
	// where it was before another program moved it.
	if err := s.backend.swapRef(Ref, tx.head.ref, tip); err != nil {
		return outcome{}, err
	}
	h := tx.head
	if h.stray != "" {
		s.noteAbandoned(h.stray) // unless it was merged, and then this does no harm
	}
	h.unrecorded = append(h.unrecorded, tx.arrived...)
	if tx.adopts {
		err = s.restartJournal(tx, commit, len(objects)+1)
	} else {
		result.packDue = s.record(h, commit, len(objects)+1)
	}
	for _, fn := range tx.committed {
		fn(tip)
	}
	return result, err
}

// IfIdleAt runs fn under the write lock, but only if the lock is free and id is
// still the latest commit. It lets a reader refresh derived files without
// waiting or undoing a writer's.
//
// fn is given what [Tx.Acknowledged] would return. If it reports true, the
// store acknowledges id.
func (s *Store) IfIdleAt(id ID, fn func(acknowledged ID) bool) {
	unlock, err := s.local.TryLock(writeLock)
	if err != nil {
		return
	}
	defer unlock()
	h, err := s.readHead()
	if err != nil || h.tip != id {
		return
	}
	if fn(h.journal.last.commit) {
		s.record(h, nil, 0)
	}
}
