package land

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/text"
	"github.com/stint/stint/workflow"
)

// WorkRefs holds a ref TASK/COMMIT for each snapshot. The commit is part of the
// name so that a hand-off which is then refused cannot displace one that was taken.
const WorkRefs = "refs/stint-local/work/"

// keepUnneeded leaves time for a reopen or an undo, since a snapshot may be the only copy of its work.
const keepUnneeded = 30 * 24 * time.Hour

// A HandOff is a snapshot, and what its author should know about it.
type HandOff struct {
	// Work is nil if the task has no files.
	Work *workflow.Work
	// Absent lists the links that name no file, or only ignored ones.
	Absent []string
	// Unlinked lists what a linked worktree has changed, but the snapshot lacks.
	Unlinked []string
	// Dropped lists what the last snapshot changed and this one does not.
	Dropped []string
	// Undone lists the files in which it takes back all of the work that it builds on.
	Undone []string
	// Lacking lists the files that have lost what the task landed. The snapshot does not undo that.
	Lacking []string
}

// Snapshot commits a task's linked files under [WorkRefs]; in the task's own tree
// it takes every changed file. For a task in review it only adds the files that
// were linked since. In the main worktree, a task with no files costs no process.
func (w *Workspace) Snapshot(t *workflow.Task, lookup Lookup, now time.Time) (HandOff, error) {
	home, err := w.homeOf(t)
	if err := cmp.Or(err, t.CheckWork()); err != nil {
		return HandOff{}, err
	}
	if home.Root() == "" || t.Status == workflow.InReview && t.Work != nil && home.originOf(t.Work) != home {
		return HandOff{Work: t.Work}, nil
	}
	h, err := home.snapshot(t, lookup, now)
	if err != nil || h.Work == nil || len(h.Work.Changes) > 0 || t.Work == nil || t.Work.Origin == h.Work.Origin {
		return h, err
	}
	// Nothing was done here, so this is a hand-off on behalf of another tree.
	if origin := w.originOf(t.Work); origin != nil {
		return origin.snapshot(t, lookup, now)
	}
	return HandOff{Work: t.Work}, nil
}

func (w *Workspace) snapshot(t *workflow.Task, lookup Lookup, now time.Time) (h HandOff, err error) {
	bound, err := w.Task()
	files := t.Files()
	if err != nil || len(files) == 0 && bound != t.ID && (bound != 0 || !w.linked()) {
		return h, err
	}
	s := w.begin()
	defer s.end(&err)
	d := s.draft(t, lookup)
	changed := s.own(d)
	if bound == t.ID && t.Status != workflow.InReview {
		files = workflow.NewPaths(append(files, changed.outside(files).paths()...)...)
	}
	if s.linked() {
		h.Unlinked = changed.outside(files).paths()
	}
	if len(files) == 0 {
		return h, nil
	}
	h.Work = s.take(t, d, changed.under(files), files)
	h.Work.At = now
	h.Work.Origin, h.Absent, h.Lacking = s.keep(t, h.Work, d.spent).Token, s.absent(h.Work), d.lacking
	if d.fork != "" && h.Work.Base != d.fork && s.linked() {
		h.Undone = changes(h.Work.Changes).outside(s.diff(d.fork, h.Work.Commit).set()).paths()
	}
	if t.Work != nil {
		h.Dropped = changes(t.Work.Changes).outside(changes(h.Work.Changes).set()).paths()
	}
	return h, nil
}

func (s *session) take(t *workflow.Task, d *draft, own changes, files workflow.Paths) *workflow.Work {
	work := &workflow.Work{
		Base: s.extend(d.start, d.base, "The worktree before this task"), Fork: d.fork, Head: d.head, Paths: files, Inherits: slices.Clone(d.inherits),
	}
	if old := t.Work; t.Status == workflow.InReview && old != nil {
		work.Base, work.Fork, work.Head, work.Inherits = old.Base, old.Fork, old.Head, slices.Clone(old.Inherits)
		own = append(own.outside(old.Paths), old.Changes...)
	}
	tree := s.overlay(work.Base, own)
	work.Commit = s.commit(tree, fmt.Sprintf("Task %d: %s", t.ID, text.Cut(text.Line(t.Title), 200)), work.Base)
	work.Changes, work.Tested = s.measure(work.Base, tree), s.identify(tree, files)
	if t.Status != workflow.InReview {
		work.Tree = d.files // a run on the same files proves the snapshot, whatever was linked then
	}
	for _, change := range work.Changes {
		if owner := d.owners[change.Path]; owner != 0 && owner != t.ID && !slices.Contains(work.Inherits, owner) {
			work.Inherits = append(work.Inherits, owner)
		}
	}
	return work
}

// keep gives a snapshot its ref, and drops the task's others but the one on record.
func (s *session) keep(t *workflow.Task, work *workflow.Work, spent []workflow.TaskID) memo {
	prefix := fmt.Sprintf("%s%d/", WorkRefs, t.ID)
	orders := "update " + prefix + work.Commit + " " + work.Commit + "\n"
	for _, ref := range s.snapshotRefs(prefix) {
		if commit := strings.TrimPrefix(ref, prefix); commit != work.Commit && (t.Work == nil || commit != t.Work.Commit) {
			orders += "delete " + ref + "\n"
		}
	}
	if s.with(s.run.WithInput(strings.NewReader(orders)), "update-ref", "--stdin"); s.err != nil {
		return memo{}
	}
	branch, resets := s.branch(), s.resets()
	m, err := s.remember(func(m *memo) {
		if m.handOff(t.ID, work.Fork, branch, spent); m.Resets != resets {
			m.Resets, m.Calm = resets, work.At
		}
	})
	s.fail(err)
	return m
}

// handOff notes a hand-off. It forgets spent tasks only when the fork moves,
// since one that another agent is handing off just now looks spent too.
func (m *memo) handOff(id workflow.TaskID, fork, branch string, spent []workflow.TaskID) {
	branches := map[workflow.TaskID]string{id: branch}
	m.Handed = slices.DeleteFunc(m.Handed, func(other workflow.TaskID) bool {
		return other == id || m.Fork != fork && slices.Contains(spent, other)
	})
	for _, other := range m.Handed {
		branches[other] = m.Branches[other]
	}
	m.Fork, m.Handed, m.Branches = fork, append(m.Handed, id), branches
}

func (s *session) snapshotRefs(prefixes ...string) []string {
	return strings.Fields(s.git(append([]string{"for-each-ref", "--format=%(refname)"}, prefixes...)...))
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
		s.with(s.run.WithInput(strings.NewReader(orders.String())), "update-ref", "--stdin")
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

// absent lists the paths of some work that name nothing before it or after.
func (s *session) absent(work *workflow.Work) []string {
	names := changes(work.Changes).paths()
	s.walk(work.Commit, func(path, _ string) { names = append(names, path) }, work.Paths...)
	return unmatched(work.Paths, names)
}

// unmatched lists the paths that cover none of the files.
func unmatched(paths workflow.Paths, files []string) []string {
	slices.Sort(files)
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, exact := slices.BinarySearch(files, path)
		below, _ := slices.BinarySearch(files, path+"/")
		return path == "." || exact || below < len(files) && strings.HasPrefix(files[below], path+"/")
	})
}

// Unsaved lists the uncommitted changes of the worktree that none of the tasks
// has in a snapshot or a landed commit. Removing the tree would lose them.
func (w *Workspace) Unsaved(tasks ...*workflow.Task) (files []string, err error) {
	s := w.begin()
	defer s.end(&err)
	saved := map[[2]string]bool{}
	note := func(work *workflow.Work, commit string) {
		if work != nil && s.resolve(commit) != "" {
			for _, change := range work.Changes {
				saved[[2]string{change.Path, change.New}] = true
			}
		}
	}
	for _, t := range tasks {
		note(t.Work, cmp.Or(t.Work, &workflow.Work{}).Commit)
		for _, link := range t.Landings() {
			note(link.Landed, link.Value)
		}
	}
	dirty := s.diff(s.treeOf(s.resolve("HEAD")), s.capture()).outside(s.recall().Exclude)
	return dirty.where(func(c workflow.FileDelta) bool { return !saved[[2]string{c.Path, c.New}] }).paths(), nil
}
