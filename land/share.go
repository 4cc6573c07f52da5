package land

import (
	"cmp"
	"slices"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/replica"
)

// fetched replaces the task's uid in the ref of a change that was fetched from the remote.
const fetched = "fetched"

// sharing reports whether this clone publishes its changes.
func (w *Workspace) sharing() bool {
	settings, err := w.Tracker.CloneSettings()
	return err == nil && settings.ShareWork
}

// publish pushes changes to the remote, if this clone shares its work. A failure is only a notice: the
// hand-off still counts, and the next sync tries again.
func (w *Workspace) publish(commits ...string) {
	if !w.sharing() || len(commits) == 0 {
		return
	}
	remote, err := replica.WorkRemoteOf(w.Tracker, w.here.Repo, w.Access)
	switch {
	case err == nil && remote == nil:
		w.notify("other clones cannot fetch the change until you run %s", remedy.Sync())
		return
	case err == nil:
		err = remote.Publish(commits)
	}
	if err != nil {
		w.notify("other clones cannot fetch the change until %s can publish it: %v; if the host refuses its commit, "+
			"which is unsigned and by stint@localhost, commit the work and push its branch instead", remedy.Sync(), err)
	}
}

// PublishChanges publishes every unlanded change that was made in this clone, if it shares its work.
func (w *Workspace) PublishChanges() (err error) {
	if !w.sharing() {
		return nil
	}
	tasks, err := read(w, func(v *workflow.View) ([]*record.Task, error) { return v.TasksWithChanges("") })
	if err != nil {
		return err
	}
	s := w.here.Begin()
	defer s.End(&err)
	var commits []string
	for _, t := range tasks {
		if t.Work != nil && t.Status != record.Abandoned && t.CheckWork() == nil && s.Has(t.Work.Commit) {
			commits = append(commits, t.Work.Commit)
		}
	}
	w.publish(commits...)
	return nil
}

// fetch brings in those of some changes that another clone has published.
func (w *Workspace) fetch(commits ...string) error {
	remote, err := replica.WorkRemoteOf(w.Tracker, w.here.Repo, w.Access)
	commits = checkout.NonEmpty(commits...)
	if err != nil || remote == nil || len(commits) == 0 {
		return err
	}
	return remote.Fetch(commits, func(commit string) string { return checkout.WorkRef(fetched, commit) })
}

// fetchMissing fetches in one go the changes that this clone lacks. It ignores a failure, which requireChange
// reports later.
func (w *Workspace) fetchMissing(s *checkout.Session, changes []history.HandOff) {
	var missing []string
	for _, h := range changes {
		if h.Work.HasFiles() && !s.Has(h.Work.Commit) {
			missing = append(missing, h.Work.Commit)
		}
	}
	_ = w.fetch(missing...)
	for _, h := range changes {
		if slices.Contains(missing, h.Work.Commit) {
			_ = w.fetchBranchOf(s, h)
		}
	}
}

// fetchBranchOf looks for a change that this clone lacks on the remotes: on the branch that it was made on, and
// then on the trunk, since a merge often deletes the branch.
func (w *Workspace) fetchBranchOf(s *checkout.Session, h history.HandOff) error {
	if _, found := history.Open(s, h.Task, h.Work); found {
		return nil
	}
	main := w.findTrunk(s)
	if h.Work.Branch == main.Ref {
		return main.Fetch(w.Access)
	}
	tip, err := main.FetchBranch(w.Access, h.Work.Branch, w.Tracker.Now())
	if tip != "" {
		return nil
	}
	return cmp.Or(main.Fetch(w.Access), err)
}

// published lists the commits that the remote may have for some changes, including those of earlier rounds of
// review.
func (w *Workspace) published(s *checkout.Session, changes []history.HandOff) (commits []string) {
	sharing := w.sharing()
	for _, h := range changes {
		if !sharing && s.Branch(checkout.WorkRef(fetched, h.Work.Commit)) == "" {
			continue
		}
		commits = append(commits, h.Work.Commit)
		for _, review := range h.Task.Reviews {
			commits = append(commits, review.Commit)
		}
	}
	return checkout.NonEmpty(slices.Compact(slices.Sorted(slices.Values(commits)))...)
}

// withdraw deletes from the remote the refs of changes that have landed.
func (w *Workspace) withdraw(commits []string) {
	remote, err := replica.WorkRemoteOf(w.Tracker, w.here.Repo, w.Access)
	if err == nil && remote != nil && len(commits) > 0 {
		err = remote.Withdraw(commits)
	}
	if err != nil {
		w.notify("the remote still has the refs of the changes that landed: %v", err)
	}
}
