package disk

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// ErrLocked reports that [Dir.TryLock] found the lock held.
var ErrLocked = errors.New("locked by another process")

// Lock waits for the exclusive lock of that name. The operating system releases
// it when its holder dies, so no crash leaves it held.
func (d Dir) Lock(name string) (unlock func(), err error) {
	return d.lock(name, func(l *flock.Flock) (bool, error) { return true, l.Lock() })
}

// TryLock takes the lock if it is free, and otherwise returns [ErrLocked].
func (d Dir) TryLock(name string) (unlock func(), err error) {
	return d.lock(name, (*flock.Flock).TryLock)
}

// Held reports whether someone holds the lock. It creates no file, and two that ask at once do not see each other.
func (d Dir) Held(name string) bool {
	l := flock.New(d.Join(name), flock.SetFlag(os.O_RDONLY))
	defer l.Close()
	free, err := l.TryRLock()
	return err == nil && !free
}

func (d Dir) lock(name string, take func(*flock.Flock) (bool, error)) (func(), error) {
	f, err := d.Open(name, os.O_RDWR)
	if err != nil {
		return nil, err
	}
	_ = f.Close()
	l := flock.New(d.Join(name), flock.SetFlag(os.O_RDWR))
	taken, err := take(l)
	if err != nil {
		return nil, err
	}
	if !taken {
		return nil, ErrLocked
	}
	return func() { _ = l.Unlock() }, nil
}

// LockWithin waits some time for the lock, and then returns [ErrLocked].
func (d Dir) LockWithin(name string, limit time.Duration) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	unlock, err = d.lock(name, func(l *flock.Flock) (bool, error) { return l.TryLockContext(ctx, 2*time.Millisecond) })
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrLocked
	}
	return unlock, err
}
