package land

import (
	"cmp"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/stint/stint/workflow"
)

// Files is the data of a refusal that concerns some files.
type Files struct {
	Files []string `json:"files"`
}

func refuse(files []string, format string, args ...any) *workflow.Error {
	return workflow.Invalid.Errorf(format+": %s", append(args, workflow.List(files))...).WithData(Files{files})
}

// inspect refuses a load that would take too much or too little.
func (s *session) inspect(l *load, c *workflow.Cargo) error {
	return cmp.Or(s.checkStrays(l), s.checkInTheWay(l), s.checkLateLinks(l), s.checkStillHere(l), s.checkInherited(l, c), s.checkUnedited(l, c.Plan), l.checkUnmixed(c))
}

// incoming lists what the gathered work changes in the working files.
func (s *session) incoming(l *load) changes {
	return s.diff(l.files, l.tree).under(s.diff(l.ours, l.tree).set())
}

func (s *session) checkStrays(l *load) error {
	settled := s.diff(l.ours, l.tree).outside(s.incoming(l).set()).set() // edited here just as the gathered work does
	strays := l.dirty.outside(l.standing).outside(settled).ofOldFiles()
	if len(strays) == 0 {
		return nil
	}
	return refuse(strays.paths(), "tracked files are modified here, but are not the work of the phase's tasks").
		WithHint("commit or stash them, or stint task link add TASK --kind file --value PATH")
}

// unlinked lists the files that a task may have made and forgotten to link.
func (s *session) unlinked(l *load, c *workflow.Cargo) []string {
	inScope := l.dirty.outside(l.standing).where(func(file workflow.FileDelta) bool {
		return slices.ContainsFunc(c.Tasks, func(t *workflow.Task) bool { return workflow.InScope(t.Scope, file.Path) })
	})
	if len(inScope) == 0 {
		return nil
	}
	return inScope.outside(s.diff(l.ours, l.tree).set()).paths()
}

// checkInTheWay protects the files, ignored ones too, that gathered work would replace.
func (s *session) checkInTheWay(l *load) error {
	incoming, extra := s.incoming(l), l.dirty.outside(l.standing).set()
	removed := incoming.where(func(c workflow.FileDelta) bool { return c.New == "" }).set()
	blocked := incoming.where(func(c workflow.FileDelta) bool {
		if c.Old != "" || extra.Cover(c.Path) {
			return extra.Cover(c.Path)
		}
		return !removed.Cover(c.Path) && s.occupied(c.Path, removed)
	})
	if len(blocked) == 0 {
		return nil
	}
	return refuse(blocked.paths(), "untracked files are in the way of work from other worktrees").WithHint("move them away")
}

// occupied reports whether writing a new file would replace one that stays.
func (s *session) occupied(file string, removed workflow.Paths) (found bool) {
	if s.behindLink(file) {
		return true
	}
	_ = filepath.WalkDir(s.pathOf(file), func(name string, entry fs.DirEntry, err error) error { // only nil is returned
		if rel, _ := filepath.Rel(s.Root(), name); err == nil && !entry.IsDir() && !removed.Cover(filepath.ToSlash(rel)) {
			found = true
		}
		return nil
	})
	return found
}

// checkLateLinks refuses a file that was linked after a hand-off and is not here to be taken.
func (s *session) checkLateLinks(l *load) error {
	for _, t := range slices.Concat(l.local, l.gathered) {
		lost := unmatched(t.LateFiles(), l.dirty.paths())
		if len(lost) > 0 && slices.Contains(l.local, t) {
			lost = unmatched(lost, slices.Collect(maps.Keys(s.list(l.files, lost...))))
		}
		if lost = s.withoutIgnored(lost); len(lost) > 0 {
			return refuse(lost, "task %d links files that are neither in its snapshot nor changed here", t.ID).
				WithHint("stint task link remove LINK, or stint task reopen %d --body TEXT and hand it off again", t.ID)
		}
	}
	return nil
}

func (s *session) withoutIgnored(files []string) []string {
	if len(files) == 0 {
		return nil
	}
	out, _ := s.try(s.run.WithInput(nulSeparated(files)), "check-ignore", "-z", "--stdin") // it fails if there is none
	return slices.DeleteFunc(files, workflow.NewPaths(fields(out)...).Cover)
}

// checkStillHere refuses a task whose change to a file has vanished from this tree,
// as after a stash or a switch of branch. Landing would drop its snapshot, the only copy.
func (s *session) checkStillHere(l *load) error {
	files := s.list(l.files)
	for _, t := range l.local {
		if t.Work == nil {
			continue
		}
		own := changes(t.Work.Changes).under(t.Files()).differingFrom(files)
		for _, later := range l.local {
			if builtOn(t)(later) {
				own = own.outside(changes(later.Work.Changes).set())
			}
		}
		if gone := s.gone(l.files, own); len(gone) > 0 {
			return refuse(gone.paths(), "task %d was done in this worktree, but its changes to these files are no longer here", t.ID).
				WithHint("git stash pop, or git restore --source=%s -- FILES, or stint task link remove LINK", t.Work.Commit)
		}
	}
	return nil
}

func builtOn(t *workflow.Task) func(*workflow.Task) bool {
	return func(other *workflow.Task) bool {
		return other.Work != nil && slices.Contains(other.Work.Inherits, t.ID)
	}
}

// checkInherited refuses work that was built on, and tested with, code that would still be missing.
func (s *session) checkInherited(l *load, c *workflow.Cargo) error {
	for _, source := range c.Outside {
		i := slices.IndexFunc(l.gathered, builtOn(source))
		if i >= 0 && source.CheckWork() == nil && !s.holds(s.commit(l.ours, "ours", l.head), source, source.Work, false) {
			return workflow.Invalid.Errorf("task %d builds on the work of task %d, which has not landed", l.gathered[i].ID, source.ID).WithHint("stint phase land %d", source.PhaseID)
		}
	}
	return nil
}

// checkUnedited refuses, in a strict plan, a file that is not as in the last snapshot that covers it.
func (s *session) checkUnedited(l *load, plan *workflow.Plan) error {
	if !plan.Strict() {
		return nil
	}
	var judged workflow.Paths
	for _, t := range slices.Backward(slices.SortedStableFunc(slices.Values(l.local), func(a, b *workflow.Task) int { return handedAt(a).Compare(handedAt(b)) })) {
		if s.resolve(cmp.Or(t.Work, &workflow.Work{}).Commit) == "" {
			return workflow.Invalid.Errorf("task %d is in a strict plan, and has no snapshot here to land", t.ID).WithHint("stint task reopen %d --body TEXT", t.ID)
		}
		touched := slices.Concat(l.dirty, t.Work.Changes).set()
		if edited := s.diff(t.Work.Commit, l.files).under(t.Files()).under(touched).outside(judged); len(edited) > 0 {
			return refuse(edited.paths(), "task %d is in a strict plan, and these files were edited since its approval", t.ID).
				WithHint("git restore --source=%s -- FILES, or stint task reopen %d --body TEXT", t.Work.Commit, t.ID)
		}
		judged = workflow.NewPaths(append(judged, t.Files()...)...)
	}
	return nil
}

// checkUnmixed refuses, in a strict plan, a file that also holds the edits of
// a task that is not landing, such as one that was abandoned.
func (l *load) checkUnmixed(c *workflow.Cargo) error {
	if !c.Plan.Strict() {
		return nil
	}
	accounted := versions{}
	accounted.add(l.dirty.reversed())
	for _, t := range l.local { // in the order of their work
		work := cmp.Or(t.Work, &workflow.Work{})
		outsiders := slices.DeleteFunc(slices.Clone(work.Inherits), func(id workflow.TaskID) bool {
			return slices.ContainsFunc(l.local, func(other *workflow.Task) bool { return other.ID == id })
		})
		mixed := accounted.lacks(changes(work.Changes).under(l.dirty.set()).reversed())
		if len(outsiders) > 0 && len(mixed) > 0 {
			return refuse(mixed.paths(), "task %d is in a strict plan, and these files also hold the unlanded edits of task %s", t.ID, workflow.List(outsiders)).
				WithHint("land that work first, or stint task reopen %d --body TEXT and hand it off without them", t.ID)
		}
		accounted.add(work.Changes)
	}
	return nil
}

func handedAt(t *workflow.Task) time.Time { return cmp.Or(t.Work, &workflow.Work{}).At }
