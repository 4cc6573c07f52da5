package replica

import (
	"errors"
	"os"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/merge"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A Reset says what [ResetHistory] did.
type Reset struct {
	Epoch  int    `json:"epoch"`
	Commit string `json:"commit"`
	// Published is set if the new history replaced the remote's too.
	Published bool     `json:"published"`
	Notices   []string `json:"-"`
}

// ResetHistory starts a new history from the present state, here and on the
// remote of a shared clone, and deletes what it can of the old one.
func ResetHistory(tracker *workflow.Tracker, actor string, a Access) (reset Reset, err error) {
	t := tracker.State(state.Key{})
	settings, err := t.CloneSettings()
	x := newExchange(t, a, actor, settings)
	switch {
	case err == nil && settings.Shared:
		x, err = syncExchange(t, actor, SyncOptions{Access: a})
	case settings.Pulled:
		err = record.Invalid.Errorf(
			"the history came from %s, and this clone has only pulled, so it cannot replace it there",
			x.remoteName()).
			WithRemedy(remedy.Sync())
	}
	if err != nil {
		return reset, err
	}
	x.oneOff = !settings.Shared
	rule := state.NeedingStore(func(tx *state.Writer) (err error) {
		reset.Epoch, err = startEpoch(tx)
		return err
	})
	err = x.inTurn(t.Files().Repo().LocalDir().Lock, func() error {
		if err := x.replaceHistory(rule); err != nil {
			return err
		}
		return x.purge()
	})
	reset.Commit = x.tip.String()
	reset.Published = settings.Shared
	reset.Notices = x.result.Notices
	return reset, err
}

func (x *exchange) replaceHistory(rule func(*state.Writer) error) error {
	if x.settings.Shared {
		if err := x.pull(); err != nil && !errors.Is(err, merge.ErrOlderEpoch) {
			return err
		}
		return x.publish(rule)
	}
	d, err := newDraft(x.Store, x.actor, x.settings, rule)
	if err != nil {
		return err
	}
	defer d.Close()
	x.tip = d.ID
	return x.take(d.ID, true)
}

func startEpoch(tx *state.Writer) (int, error) {
	f, err := state.Load[*record.Format](tx.View, record.FormatPath)
	if err != nil {
		return 0, err
	}
	var ops []string
	for c, err := range state.StoreOf(tx.View).CommitsBackward() {
		if err != nil {
			return 0, err
		}
		ops = append(ops, merge.ShortOp(c))
		if len(ops) == record.MaxPreviousOps {
			break
		}
	}
	earlier, err := merge.PreviousOps(state.Snapshot(tx.View)) // for a clone that has missed two resets
	ops = append(ops, earlier...)
	tx.PreviousOps = []byte(strings.Join(ops[:min(len(ops), record.MaxPreviousOps)], "\n") + "\n")
	f.Epoch++
	tx.PutChecked(f)
	tx.Emit(event.New(event.HistoryReset, record.Owner{}, nil))
	tx.Describe("reset the history")
	return f.Epoch, err
}

// purge deletes the old history, and everything that was derived from it.
func (x *exchange) purge() error {
	remains, err := x.Files().Purge(x.forgetDerived)
	const collect = "git fetch --prune && git reflog expire --expire-unreachable=now --all && git gc --prune=now"
	switch remains {
	case gitstore.HeldByGit:
		x.notice("git still holds parts of the old history, in its own packs or under other refs; to remove them run: " + collect)
	case gitstore.HeldByMaintenance:
		x.notice("the old history is not deleted, because git's maintenance is running; when that has ended run: " + collect)
	case gitstore.HeldAsPrecious:
		x.notice("the old history is not deleted, and any secret in it can still be read: " +
			"this repository sets extensions.preciousObjects; " +
			"if no other repository borrows its objects, run: git config --unset extensions.preciousObjects && " + collect)
	case gitstore.NothingRemains:
	}
	return record.Unavailable.Wrap(err)
}

// forgetDerived removes the clone's files that may quote the old history.
func (x *exchange) forgetDerived() (err error) {
	local := x.Files().Repo().LocalDir()
	for _, path := range []string{
		x.CatalogCache.Dir.Path, x.TextCache().Dir.Path, local.Join(verdictsFile),
		local.Join(record.LogsDir), local.Join(record.TranscriptsDir), local.Join(record.LastImportFile),
	} {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return err
}
