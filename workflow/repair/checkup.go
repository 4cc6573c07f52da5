package repair

import (
	"cmp"
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// CheckRecords lists the faults of the stored records. It works on a store that is too damaged to open.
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
	err = v.OpenCatalog(nil)
	if err == nil {
		e.faults, err = v.Check()
		if !hasProject(v) {
			e.faults.Add(record.ProjectPath, "it is missing")
		}
		return e, err
	}
	if record.CodeOf(err) == record.Invalid { // a later format, which this version cannot check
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

// MendRecords takes back the commits that other programs have made in the
// store, where that leaves fewer faults, and returns them. The history keeps what they wrote.
// Then it drops the relations that are still broken.
func MendRecords(tracker *workflow.Tracker, actor string) (reverted []gitstore.ID, _ error) {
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
		trial, err = tryOut(t, revert)
		if err == nil && trial.betterThan(best) {
			_, err = t.Files().Update(revert)
			best, reverted = trial, append(reverted, commit.ID)
		}
	}
	if err != nil || len(best.malformed) > 0 || len(best.faults) == 0 {
		return reverted, err
	}
	return reverted, tracker.Update(actor, MendRelations)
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
	if err != nil {
		return err
	}
	later, err := files.Base().Since(snapshot)
	if err != nil {
		return err
	}
	for _, change := range changes {
		switch {
		case slices.ContainsFunc(later, func(c gitstore.Change) bool { return c.Path == change.Path }):
		case change.Old == "":
			files.Delete(change.Path)
		default:
			data, err := t.Files().Blob(change.Old)
			if err != nil {
				return err
			}
			files.Write(change.Path, data)
		}
	}
	repaired := event.New(event.Repaired, record.Owner{}, event.TakenBack{Commit: commit.ID})
	repaired.Actor = actor
	repaired.At = t.Now()
	line, err := jsonx.Marshal(repaired)
	if err != nil {
		return err
	}
	files.Message = gitstore.Message{
		Author: actor, At: t.Now(), Subject: "repair: take back " + commit.ID.String()[:10], Events: []string{string(line)},
	}
	return nil
}
