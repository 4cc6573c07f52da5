package land

import (
	"fmt"
	"strings"
	"time"

	"github.com/stint/stint/workflow"
)

// WorkRefs holds a ref TASK/COMMIT for each snapshot. The commit is part of the
// name so that a hand-off which is then refused cannot displace one that was taken.
const WorkRefs = "refs/stint-local/work/"

// keepUnneeded leaves time for a reopen or an undo, since a snapshot may be the only copy of its work.
const keepUnneeded = 30 * 24 * time.Hour

// keep gives a snapshot its ref, and drops the task's others but the one on record.
func (s *session) keep(t *workflow.Task, work *workflow.Work, spent []workflow.TaskID) memo {
	prefix := fmt.Sprintf("%s%d/", WorkRefs, t.ID)
	orders := "update " + prefix + work.Commit + " " + work.Commit + "\n"
	for _, ref := range strings.Fields(s.git("for-each-ref", "--format=%(refname)", prefix)) {
		if commit := strings.TrimPrefix(ref, prefix); commit != work.Commit && (t.Work == nil || commit != t.Work.Commit) {
			orders += "delete " + ref + "\n"
		}
	}
	s.feed(orders, "update-ref", "--stdin")
	branch, resets := s.branch(), s.resets()
	if s.err != nil {
		return memo{}
	}
	m, err := s.remember(func(m *memo) { m.handOff(t.ID, work, branch, resets, spent) })
	s.fail(err)
	return m
}

// drop lets go of the snapshots of a landing, and of any that no task has needed for [keepUnneeded].
func (s *session) drop(l workflow.Landing, ledger Ledger) {
	var orders strings.Builder
	for line := range strings.Lines(s.git("for-each-ref", "--format=%(refname) %(committerdate:unix)", WorkRefs)) {
		var id workflow.TaskID
		var commit string
		var made int64
		if _, err := fmt.Sscanf(line, WorkRefs+"%d/%s %d", &id, &commit, &made); err == nil && (l.Work[id] != nil || ledger.expired(id, time.Unix(made, 0))) {
			fmt.Fprintf(&orders, "delete %s%d/%s\n", WorkRefs, id, commit)
		}
	}
	if orders.Len() > 0 {
		s.feed(orders.String(), "update-ref", "--stdin")
	}
}

// expired reports whether a snapshot is old, and its task deleted, long abandoned or landed from elsewhere.
func (l Ledger) expired(id workflow.TaskID, made time.Time) bool {
	old := func(at time.Time) bool { return l.Now.Sub(at) > keepUnneeded }
	if !old(made) {
		return false
	}
	t, err := l.Task(id)
	return err == nil && (t == nil || old(t.UpdatedAt) && (t.Status == workflow.Abandoned || t.Status == workflow.Done && t.Work == nil))
}

// Unsaved lists the uncommitted changes of the worktree that a task has in
// neither a snapshot nor a landed commit. Removing the tree would lose them.
func (w *Workspace) Unsaved(t *workflow.Task) (files []string, err error) {
	s := w.begin()
	defer s.end(&err)
	saved := versions{}
	if t.Work != nil && s.resolve(t.Work.Commit) != "" {
		saved.add(t.Work.Changes)
	}
	for _, link := range t.Landings() {
		if s.resolve(link.Value) != "" {
			saved.add(link.Landed.Changes)
		}
	}
	dirty := s.diff(s.treeOf(s.resolve("HEAD")), s.capture()).outside(s.recall().Exclude)
	return saved.lacks(dirty).paths(), nil
}
