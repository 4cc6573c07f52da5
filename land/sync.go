package land

import (
	"errors"
	"maps"
	"slices"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/trunk"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
)

// Synced says what a sync did.
type Synced struct {
	replica.SyncResult
	// Tasks are those that new commits of the trunk name, or revert.
	Tasks []workflow.Arrived `json:"tasks,omitempty"`
}

// Sync exchanges the store with the remote, links the trunk's new commits to the tasks that they name, and then
// publishes this clone's unlanded changes if it shares its work. A pull does only the first, and a dry run none.
//
// arrived is given the notices of an exchange as soon as that ends, even if it failed.
func (w *Workspace) Sync(actor string, options replica.SyncOptions, arrived func(notices []string)) (Synced, error) {
	result, err := replica.Sync(w.Tracker, actor, options)
	arrived(result.Notices)
	out := Synced{SyncResult: result}
	alone := errors.Is(err, replica.ErrNoRemote)
	if err != nil && !alone || options.Pull {
		return out, err
	}
	var unread error
	out.Tasks, unread = w.readTrunk(actor, options.DryRun)
	if unread != nil && !errors.Is(unread, record.ErrNoStore) {
		w.notify("the trunk could not be read for commits that name tasks, so the next sync tries again: %v", unread)
	}
	if alone && len(out.Tasks) > 0 {
		w.notify("nothing was shared, since the repository has no remote")
		return out, nil
	}
	if alone || options.DryRun {
		return out, err
	}
	if len(out.Tasks) > 0 {
		options.Adopt = false
		again, err := replica.Sync(w.Tracker, actor, options)
		arrived(again.Notices)
		if err != nil {
			w.notify("the remote lacks what the trunk's commits did to their tasks, until the next sync: %v", err)
		}
		out.Add(again)
	}
	return out, w.PublishChanges()
}

// readTrunk gives the trunk's new commits their effect on the tasks that they name, in one local change.
func (w *Workspace) readTrunk(actor string, dryRun bool) (reports []workflow.Arrived, err error) {
	var project *record.Project
	var awaited bool
	err = w.Tracker.View(func(v *workflow.View) (err error) {
		project, err = v.Project()
		awaited = awaitsCommits(v)
		return err
	})
	if err != nil {
		return nil, err
	}
	s := w.here.Begin()
	defer s.End(&err)
	main := w.findTrunk(s)
	if awaited {
		if err := main.Fetch(w.Access); err != nil {
			w.notify("the remote's trunk could not be fetched, so only the commits that are here were read: %v", err)
		}
	}
	news := main.Read(project)
	arrivals := map[record.TaskID]workflow.Arrival{}
	for _, id := range slices.Sorted(maps.Keys(news.Named)) {
		t, err := w.storedTask(id)
		if record.CodeOf(err) == record.NotFound {
			w.notify("commit %.12s names task %d, which does not exist", news.Named[id][0], id)
			continue
		}
		if err != nil {
			return nil, err
		}
		if a, isNew := main.Arrival(t, news.Named[id]); isNew {
			if w.apart() && t.Work != nil && t.Work.Fork != "" && !s.Has(t.Work.Fork) {
				a.Fault = record.Invalid.Errorf("the change of task %d is in another repository", id)
			}
			arrivals[id] = a
		}
	}
	if err := w.Tracker.View(func(v *workflow.View) error { return main.AddReversals(v, news, arrivals) }); err != nil {
		return nil, err
	}
	if s.Err() != nil {
		return nil, s.Err()
	}
	apply := w.Tracker.Update
	if dryRun {
		apply = w.Tracker.Preview
	}
	if len(arrivals) > 0 {
		err = apply(actor, func(tx *workflow.Tx) (err error) {
			reports, err = tx.Arrive(arrivals)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	w.warnOfDropped(news)
	if dryRun {
		return reports, nil
	}
	return reports, main.MarkRead(news)
}

// warnOfDropped names the tasks that rest on a commit which has left the trunk, with no other in its place. They
// stay as they are, since the work may only have moved to a branch.
func (w *Workspace) warnOfDropped(news trunk.News) {
	for _, id := range slices.Sorted(maps.Keys(news.Dropped)) {
		t, err := w.storedTask(id)
		if err != nil || len(news.Named[id]) > 0 || t.Status != record.Done && t.Status != record.InReview {
			continue
		}
		if at := slices.IndexFunc(news.Dropped[id], t.HasSeen); at >= 0 {
			w.notify("the trunk no longer has commit %.12s, but task %d still has the status %s; "+
				"if the work is gone, %s", news.Dropped[id][at], id, t.Status, record.VerbFor(t, record.InProgress))
		}
	}
}

// findTrunk returns the trunk of this repository. The remotes of a store that is apart from it say nothing of that.
func (w *Workspace) findTrunk(s *checkout.Session) trunk.Trunk {
	if w.apart() {
		return trunk.Find(s, "")
	}
	settings, err := w.Tracker.CloneSettings()
	s.Fail(err)
	return trunk.Find(s, settings.Remote)
}

// storedTask is [Workspace.task] that never asks the remote.
func (w *Workspace) storedTask(id record.TaskID) (t *record.Task, err error) {
	err = w.Tracker.View(func(v *workflow.View) (err error) {
		t, err = v.Task(id)
		return err
	})
	if err != nil {
		return nil, err
	}
	return t, t.CheckWork()
}

// awaitsCommits reports whether any task is unfinished, or has a change that is not on its branch.
func awaitsCommits(v *workflow.View) bool {
	for row := range v.Tasks(record.TaskFilter{}) {
		if !row.Status.Finished() {
			return true
		}
	}
	return len(v.TaskIDsWithChanges("")) > 0
}
