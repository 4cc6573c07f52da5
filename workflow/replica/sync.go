package replica

import (
	"errors"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/merge"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// SyncOptions say what a sync does.
type SyncOptions struct {
	Access
	// Remote is a git remote, a URL or an absolute path. Until the clone is shared it is remembered.
	Remote string
	// Pull writes nothing to the remote, and DryRun nothing to the store either.
	Pull, DryRun bool
	// Adopt accepts a history that was reset.
	Adopt bool
}

// A SyncResult says what a sync did.
type SyncResult struct {
	// Pulled and Pushed count commits.
	Pulled     int                    `json:"pulled"`
	Pushed     int                    `json:"pushed"`
	Conflicts  []record.MergeConflict `json:"conflicts"`
	Renumbered []record.Renumbering   `json:"renumbered"`
	Notices    []string               `json:"-"`
}

// Add counts in what a later sync of the same call did.
func (r *SyncResult) Add(later SyncResult) {
	r.Pulled += later.Pulled
	r.Pushed += later.Pushed
	r.Conflicts = append(r.Conflicts, later.Conflicts...)
	r.Renumbered = append(r.Renumbered, later.Renumbered...)
}

// Sync fetches the remote's store, merges it, and pushes the result. In a clone
// with no store it brings the store in. The first sync that may push makes the clone shared.
func Sync(tracker *workflow.Tracker, actor string, o SyncOptions) (SyncResult, error) {
	t := tracker.State(state.Key{})
	x, err := syncExchange(t, actor, o)
	if err != nil {
		return SyncResult{}, err
	}
	err = x.inTurn(t.Files().Repo().LocalDir().Lock, func() error {
		if err := x.firstPull(); err != nil {
			return err
		}
		if o.Adopt && !o.DryRun {
			if err := x.purge(); err != nil {
				return err
			}
		}
		switch {
		case o.Pull:
			return nil
		case o.DryRun:
			return x.countUnpushed()
		}
		return x.share()
	})
	if err == nil && !o.DryRun {
		TakeVerdicts(tracker, func(Verdict) bool { return true }) // whoever syncs means to look
	}
	if failure, ok := errors.AsType[*record.Error](err); ok && failure.Data == nil && x.result.Pulled > 0 {
		failure.Data = x.result // the merge stands, so the caller must learn of its conflicts and new ids
	}
	return x.result, err
}

func syncExchange(t *state.Store, actor string, o SyncOptions) (*exchange, error) {
	if o.Offline {
		return nil, record.Unavailable.Errorf("this needs the remote, and --offline or STINT_OFFLINE forbids that").
			WithHint("drop --offline, or unset STINT_OFFLINE")
	}
	settings, err := t.CloneSettings()
	if err != nil {
		return nil, err
	}
	another := o.Remote != "" && o.Remote != settings.Remote
	oneOff := another && (settings.Shared && settings.Remote != "" || o.DryRun)
	if another {
		settings.ChooseRemote(o.Remote)
	}
	if another && !oneOff {
		// Even if this sync fails, the next must not fall back to a remote that may be public.
		err = t.Configure(func(s *record.CloneSettings) error {
			s.ChooseRemote(o.Remote)
			return nil
		})
	}
	x := newExchange(t, o.Access, actor, settings)
	x.republish = true
	x.oneOff = oneOff
	x.how = merge.Incoming{Adopt: o.Adopt, DryRun: o.DryRun, Pushing: !o.Pull && !oneOff}
	return x, err
}

// firstPull starts a sync. It also finds a store that is kept on a branch.
func (x *exchange) firstPull() error {
	tip, err := x.fetch()
	if err == nil && tip == "" && x.settings.Ref == "" {
		x.settings.Ref = record.StateBranch
		tip, err = x.fetch()
		if tip == "" {
			x.settings.Ref = ""
		} else {
			x.recall()
		}
	}
	if err != nil {
		return err
	}
	if head, _, err := x.Files().Len(); tip == "" && head == "" {
		if err != nil {
			return record.Unavailable.Wrap(err)
		}
		return record.NotFound.Errorf("%w, and neither has %s", record.ErrNoStore, x.remoteName()).
			WithHint("%s", record.HintOf(record.NoStore()))
	}
	if tip == "" {
		return x.absorb(tip)
	}
	if x.joining {
		return x.join(tip)
	}
	if err := x.absorb(tip); err != nil {
		return err
	}
	return x.saveSettings(func(s *record.CloneSettings) { s.Pulled = true })
}

// saveSettings applies a change to the settings, and stores it with the place and the ref that worked.
func (x *exchange) saveSettings(change func(*record.CloneSettings)) error {
	apply := func(s *record.CloneSettings) error {
		s.Remote = x.home.remote
		s.Address = x.home.shown()
		s.Ref = x.settings.Ref
		change(s)
		return nil
	}
	_ = apply(&x.settings)
	if stored, err := x.CloneSettings(); err != nil || x.oneOff || x.how.DryRun || stored == x.settings {
		return err
	}
	return x.Configure(apply)
}

func (x *exchange) share() error {
	err := x.publish(func(tx *state.Writer) error {
		if x.oneOff {
			return nil
		}
		if err := x.noteOwnRemote(tx); err != nil {
			return err
		}
		return tx.KeepSpareIDs()
	})
	if err != nil {
		return err
	}
	if err := x.notePublished(x.tip); err != nil {
		return err
	}
	return x.saveSettings(func(s *record.CloneSettings) { s.Shared = true })
}

func (x *exchange) countUnpushed() error {
	head, _, err := x.Files().Len()
	var fork gitstore.Fork
	if err == nil && !x.adopted {
		fork, err = x.Files().Compare(head, x.tip)
	}
	x.result.Pushed = len(fork.Ours)
	if len(fork.Ours) > 0 && len(fork.Theirs) > 0 {
		x.result.Pushed++ // the merge
	}
	return record.Unavailable.Wrap(err)
}
