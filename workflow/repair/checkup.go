package repair

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
)

// CheckRecords is [View.Check] for a store that may not open.
func CheckRecords(tracker *workflow.Tracker) (record.Faults, error) {
	t := tracker.State(state.Key{})

	head, err := t.Files().Head()
	if err != nil {
		return nil, err
	}
	verdict, err := examine(t, head.ID())
	return append(verdict.malformed, verdict.faults...), err
}

// An examination is what is wrong with one commit. Its other faults are known only if no record is malformed.
type examination struct{ malformed, faults record.Faults }

func (e examination) betterThan(other examination) bool {
	return cmp.Or(len(e.malformed)-len(other.malformed), len(e.faults)-len(other.faults)) < 0
}

func examine(t *state.Store, commit gitstore.ID) (e examination, _ error) {
	snapshot, err := t.Files().At(commit)
	if err != nil {
		return e, err
	}
	v := state.NewView(t, snapshot)
	defer state.Close(v)
	if err = v.OpenCatalog(nil); err == nil {
		if e.faults, err = v.Check(); !hasProject(v) {
			e.faults.Add(record.ProjectPath, "it is missing")
		}
		return e, err
	}
	if record.CodeOf(err) == record.Invalid { // a later format, of which we are no judge
		return e, err
	}
	files, listErr := snapshot.Files("")
	for _, file := range files {
		if _, err := state.ReadRecord(t.Files(), file.Path, file.New); err != nil {
			e.malformed.Add(file.Path, "%s", err)
		}
	}
	if e.malformed == nil {
		e.malformed.Add(record.FormatPath, "%s", err)
	}
	return e, listErr
}

func hasProject(v *workflow.View) bool {
	_, err := v.Project()
	return err == nil
}

// RepairRecords takes back the commits that other programs have made in the
// store, as far as that mends it, and returns them. The history keeps what they wrote.
func RepairRecords(tracker *workflow.Tracker, actor string) (reverted []gitstore.ID, _ error) {
	t := tracker.State(state.Key{})

	head, err := t.Files().Head()
	if err != nil {
		return nil, err
	}
	commits, err := t.Files().Between("", head.ID())
	if err != nil {
		return nil, err
	}
	best, err := examine(t, head.ID())
	for _, commit := range slices.Backward(commits) {
		if err != nil || len(best.malformed)+len(best.faults) == 0 {
			break
		}
		if commit.Op != "" || len(commit.Parents) != 1 {
			continue
		}
		revert := func(files *gitstore.Tx) error { return revertFiles(t, files, commit, actor) }
		var trial examination
		if trial, err = tryOut(t, revert); err == nil && trial.betterThan(best) {
			_, err = t.Files().Update(revert)
			best, reverted = trial, append(reverted, commit.ID)
		}
	}
	return reverted, err
}

func tryOut(t *state.Store, change func(*gitstore.Tx) error) (examination, error) {
	draft, err := t.Files().Draft(change)
	if err != nil {
		return examination{}, err
	}
	defer draft.Close()
	return examine(t, draft.ID)
}

// revertFiles puts back the files that a commit changed, unless they have changed since.
func revertFiles(t *state.Store, files *gitstore.Tx, commit *gitstore.Commit, actor string) error {
	snapshot, err := t.Files().At(commit.ID)
	if err != nil {
		return err
	}
	changes, err := state.NewView(t, snapshot).ChangesSince(commit.Parents[0])
	later, laterErr := files.Base().Since(snapshot)
	for _, change := range changes {
		switch {
		case slices.ContainsFunc(later, func(c gitstore.Change) bool { return c.Path == change.Path }):
		case change.Old == "":
			files.Delete(change.Path)
		default:
			data, readErr := t.Files().Blob(change.Old)
			files.Write(change.Path, data)
			err = cmp.Or(err, readErr)
		}
	}
	repaired := event.New(event.Repaired, record.Owner{}, event.TakenBack{Commit: commit.ID})
	repaired.Actor, repaired.At = actor, t.Now()
	event, eventErr := jsonx.Marshal(repaired)
	files.Message = gitstore.Message{Author: actor, At: t.Now(), Subject: "repair: take back " + commit.ID.String()[:10], Events: []string{string(event)}}
	return cmp.Or(err, laterErr, eventErr)
}

// RepairSource returns the remote to repair from: the one that a sync would use. Its name is empty if there is none.
func RepairSource(tracker *workflow.Tracker, a replica.Access) (gitstore.Remote, error) {
	t := tracker.State(state.Key{})

	s, err := t.CloneSettings()
	if err == nil && s.Remote == "" {
		if s.Remote, err = replica.DefaultRemote(t); errors.Is(err, replica.ErrNoRemote) {
			err = nil
		}
	}
	return gitstore.Remote{Name: s.Remote, Ref: s.StoreRef(), Patience: replica.PromptPatience, Prompt: a.Prompt}, err
}

// Retreat moves the store back, and forgets how far it had come with its remote.
func Retreat(tracker *workflow.Tracker, r gitstore.Retreat) error {
	t := tracker.State(state.Key{})

	return cmp.Or(os.RemoveAll(t.Files().Repo().LocalDir().Join(state.ContactFile)), t.Files().Retreat(r))
}
