package replica

import (
	"errors"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// Join brings in the remote's store if this clone has none, and reports whether there was one. It pushes
// nothing, but from then on the clone is shared. A clone that has only ever pulled stays so.
func Join(tracker *workflow.Tracker, actor string, a Access) (joined bool, err error) {
	t := tracker.State(state.Key{})
	if head, _, err := t.Files().Len(); err != nil || head != "" || a.Offline {
		return false, record.Unavailable.Wrap(err)
	}
	x, err := syncExchange(t, actor, SyncOptions{Access: a, Pull: true})
	if err != nil {
		return false, err
	}
	x.joining = !x.settings.MetRemote()
	err = x.inTurn(t.Files().Repo().LocalDir().Lock, func() (err error) {
		if head, _, _ := t.Files().Len(); head != "" { // another process was first
			return nil
		}
		return x.firstPull()
	})
	if errors.Is(err, record.ErrNoStore) || errors.Is(err, ErrNoRemote) {
		return false, nil
	}
	return err == nil, err
}

// join takes a remote's store for the clone's own. Another process may claim as soon as there is a store,
// so the clone is marked as shared first.
func (x *exchange) join(tip gitstore.ID) error {
	mark := func(met bool) error {
		return x.saveSettings(func(s *record.CloneSettings) {
			s.Pulled = met
			s.Shared = met
		})
	}
	if err := mark(true); err != nil {
		return err
	}
	err := x.absorb(tip)
	if err != nil {
		_ = mark(false) // the first error is the one to report
	}
	return err
}

// JoinedNotice tells the caller of a command that it has joined.
func JoinedNotice(tracker *workflow.Tracker) string {
	settings, _ := tracker.CloneSettings() // they were just written
	return "this clone has joined the store on " + gitstore.WithoutPassword(settings.Remote)
}
