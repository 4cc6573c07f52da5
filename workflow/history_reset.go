package workflow

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
)

const (
	// previousOpsPath lists the latest commits before a reset, by the start of
	// their operation ids. They are random, so they tell a clone which of its
	// commits the new history took in, and nothing else.
	previousOpsPath = "previous-ops.txt"
	maxPreviousOps  = 10_000
	opPrefix        = 10
)

var errOlderEpoch = errors.New("the remote has a history from before this clone's last reset")

// A Reset says what [Tracker.ResetHistory] did.
type Reset struct {
	Epoch  int    `json:"epoch"`
	Commit string `json:"commit"`
	// Published is set if the new history replaced the remote's too.
	Published bool     `json:"published"`
	Notices   []string `json:"-"`
}

// ResetHistory starts a new history from the present state, here and on the
// remote of a shared clone, and deletes what it can of the old one.
func (t *Tracker) ResetHistory(actor string, a Access) (reset Reset, err error) {
	settings, err := t.CloneSettings()
	x := t.newExchange(a, actor, settings)
	switch {
	case err == nil && settings.Shared:
		x, err = t.syncExchange(actor, SyncOptions{Access: a})
	case settings.Pulled:
		err = Invalid.Errorf("the history came from %s, and this clone has only pulled, so it cannot replace it there", x.remoteName()).WithHint("stint sync")
	}
	if err != nil {
		return reset, err
	}
	x.passing = !settings.Shared
	rule := needingStore(func(tx *Tx) (err error) {
		reset.Epoch, err = tx.startEpoch()
		return err
	})
	err = x.inTurn(t.store.Repo().LocalDir().Lock, func() error {
		if err := x.replaceHistory(rule); err != nil {
			return err
		}
		return x.purge()
	})
	reset.Commit, reset.Published, reset.Notices = x.tip.String(), settings.Shared, x.result.Notices
	return reset, err
}

func (x *exchange) replaceHistory(rule func(*Tx) error) error {
	if x.settings.Shared {
		if err := x.pull(); err != nil && !errors.Is(err, errOlderEpoch) {
			return err
		}
		return x.publish(rule)
	}
	d, err := x.draft(x.actor, x.settings, rule)
	if err != nil {
		return err
	}
	defer d.Close()
	x.tip = d.ID
	return x.take(d.ID, true)
}

func (tx *Tx) startEpoch() (int, error) {
	f, err := load[*format](tx.View, formatPath)
	if err != nil {
		return 0, err
	}
	var ops []string
	for c, err := range tx.tracker.commitsBackward() {
		if err != nil {
			return 0, err
		}
		if ops = append(ops, shortOp(c)); len(ops) == maxPreviousOps {
			break
		}
	}
	earlier, err := previousOps(tx.snapshot) // for a clone that has missed two resets
	ops = append(ops, earlier...)
	tx.previousOps = []byte(strings.Join(ops[:min(len(ops), maxPreviousOps)], "\n") + "\n")
	f.Epoch++
	tx.putChecked(f)
	tx.emit(storedEvent{Kind: HistoryReset})
	tx.describe("reset the history")
	return f.Epoch, err
}

func shortOp(c *gitstore.Commit) string { return c.Op[:min(len(c.Op), opPrefix)] }

func previousOps(snapshot *gitstore.Snapshot) ([]string, error) {
	data, err := snapshot.Read(previousOpsPath)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return strings.Fields(string(data)), err
}

// lastBeforeReset returns the latest commit of ours that a new epoch took in.
// Only what came after it may be carried over: the rest could be the secret.
func (t *Tracker) lastBeforeReset(ours, theirs *gitstore.Snapshot, published gitstore.ID) (gitstore.ID, error) {
	ops, err := previousOps(theirs)
	if err != nil {
		return "", err
	}
	slices.Sort(ops)
	for c, err := range t.commitsBackward() {
		if err != nil {
			return "", err
		}
		if hasSorted(ops, shortOp(c)) {
			return c.ID, nil
		}
	}
	if published != "" {
		return published, nil
	}
	projects, err := loadEach([]*gitstore.Snapshot{ours, theirs}, func(s *gitstore.Snapshot) (*Project, error) { return newView(t, s).Project() })
	if err == nil && projects[0].UID == projects[1].UID {
		err = Conflict.Errorf("this clone is too far behind the reset to tell which of its changes are unpublished").WithHint("use a fresh clone")
	}
	return "", err
}

// purge deletes the old history, and everything that was derived from it.
func (x *exchange) purge() error {
	remains, err := x.store.Purge(func() error { return errors.Join(os.RemoveAll(x.cache.Dir.Path), os.RemoveAll(x.textCache().Dir.Path)) })
	const collect = "git fetch --prune && git reflog expire --expire-unreachable=now --all && git gc --prune=now"
	switch remains {
	case gitstore.HeldByGit:
		x.notice("git still holds parts of the old history, in its own packs or under other refs; to remove them run: " + collect)
	case gitstore.HeldByMaintenance:
		x.notice("the old history is not deleted, because git's maintenance is running; when that has ended run: " + collect)
	case gitstore.HeldAsPrecious:
		x.notice("the old history is not deleted, and any secret in it can still be read: this repository sets extensions.preciousObjects; " +
			"if no other repository borrows its objects, run: git config --unset extensions.preciousObjects && " + collect)
	case gitstore.NothingRemains:
	}
	return Unavailable.Wrap(err)
}
