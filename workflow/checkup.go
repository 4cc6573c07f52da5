package workflow

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
)

// These look at the store without trusting the indexes, and only those that say so write anything.

// Repaired is the event of a repair. Its payload is the commit whose change it took back.
const Repaired EventKind = "repaired"

// CheckRecords is [View.Check] for a store that may not open.
func (t *Tracker) CheckRecords() (Faults, error) {
	head, err := t.store.Head()
	if err != nil {
		return nil, err
	}
	verdict, err := t.examine(head.ID())
	return append(verdict.malformed, verdict.faults...), err
}

// An examination is what is wrong with one commit. Its other faults are known only if no record is malformed.
type examination struct{ malformed, faults Faults }

func (e examination) betterThan(other examination) bool {
	return cmp.Or(len(e.malformed)-len(other.malformed), len(e.faults)-len(other.faults)) < 0
}

func (t *Tracker) examine(commit gitstore.ID) (e examination, _ error) {
	snapshot, err := t.store.At(commit)
	if err != nil {
		return e, err
	}
	v := newView(t, snapshot)
	defer v.close()
	if err = v.openCatalog(nil); err == nil {
		if e.faults, err = v.Check(); !v.hasProject() {
			e.faults.Add(projectPath, "it is missing")
		}
		return e, err
	}
	if CodeOf(err) == Invalid { // a later format, of which we are no judge
		return e, err
	}
	files, listErr := snapshot.Files("")
	for _, file := range files {
		if _, err := readRecord(t.store, file.Path, file.New); err != nil {
			e.malformed.Add(file.Path, "%s", err)
		}
	}
	if e.malformed == nil {
		e.malformed.Add(formatPath, "%s", err)
	}
	return e, listErr
}

func (v *View) hasProject() bool {
	_, err := v.Project()
	return err == nil
}

// RepairRecords takes back the commits that other programs have made in the
// store, as far as that mends it, and returns them. The history keeps what they wrote.
func (t *Tracker) RepairRecords(actor string) (reverted []gitstore.ID, _ error) {
	head, err := t.store.Head()
	if err != nil {
		return nil, err
	}
	commits, err := t.store.Between("", head.ID())
	if err != nil {
		return nil, err
	}
	best, err := t.examine(head.ID())
	for _, commit := range slices.Backward(commits) {
		if err != nil || len(best.malformed)+len(best.faults) == 0 {
			break
		}
		if commit.Op != "" || len(commit.Parents) != 1 {
			continue
		}
		revert := func(files *gitstore.Tx) error { return t.revertFiles(files, commit, actor) }
		var trial examination
		if trial, err = t.tryOut(revert); err == nil && trial.betterThan(best) {
			_, err = t.store.Update(revert)
			best, reverted = trial, append(reverted, commit.ID)
		}
	}
	return reverted, err
}

func (t *Tracker) tryOut(change func(*gitstore.Tx) error) (examination, error) {
	draft, err := t.store.Draft(change)
	if err != nil {
		return examination{}, err
	}
	defer draft.Close()
	return t.examine(draft.ID)
}

// revertFiles puts back the files that a commit changed, unless they have changed since.
func (t *Tracker) revertFiles(files *gitstore.Tx, commit *gitstore.Commit, actor string) error {
	snapshot, err := t.store.At(commit.ID)
	if err != nil {
		return err
	}
	changes, err := newView(t, snapshot).changesSince(commit.Parents[0])
	later, laterErr := files.Base().Since(snapshot)
	for _, change := range changes {
		switch {
		case slices.ContainsFunc(later, func(c gitstore.Change) bool { return c.Path == change.Path }):
		case change.Old == "":
			files.Delete(change.Path)
		default:
			data, readErr := t.store.Blob(change.Old)
			files.Write(change.Path, data)
			err = cmp.Or(err, readErr)
		}
	}
	event, eventErr := jsonx.Marshal(storedEvent{Kind: Repaired, Payload: commit.ID.String(), Actor: actor, At: t.Now()})
	files.Message = gitstore.Message{Author: actor, At: t.Now(), Subject: "repair: take back " + commit.ID.String()[:10], Events: []string{string(event)}}
	return cmp.Or(err, laterErr, eventErr)
}

// Source returns the remote to repair from: the one that a sync would use. Its name is empty if there is none.
func (t *Tracker) Source(a Access) (gitstore.Remote, error) {
	s, err := t.CloneSettings()
	if err == nil && s.Remote == "" {
		if s.Remote, err = t.DefaultRemote(); errors.Is(err, ErrNoRemote) {
			err = nil
		}
	}
	return gitstore.Remote{Name: s.Remote, Ref: s.ref(), Patience: promptPatience, Prompt: a.Prompt}, err
}

// Retreat moves the store back, and forgets how far it had come with its remote.
func (t *Tracker) Retreat(r gitstore.Retreat) error {
	return cmp.Or(os.RemoveAll(t.store.Repo().LocalDir().Join(contactFile)), t.store.Retreat(r))
}
