package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A pool says which changes may account for a difference.
type pool int

const (
	approvedOnly pool = iota
	anyChange
)

// A matcher finds the changes of which the difference between two trees is the sum.
type matcher struct {
	*catalog
	*replayer
	s *checkout.Session
	// base is that of the range.
	base string
	// renames has the former names of each file that the base's history has renamed. It is read on first need.
	renames map[string][]string
	// arrivals has, for each change that was asked about, the commits that brought it to the base.
	arrivals map[*change][]string
}

func newMatcher(s *checkout.Session, c *catalog, base string) *matcher {
	return &matcher{catalog: c, replayer: newReplayer(s), s: s, base: base, arrivals: map[*change][]string{}}
}

// A match is what a difference consists of.
type match struct {
	changes []*change
	// unknown lists the edits that are no change's, and lacking the files that are missing from a change.
	unknown checkout.Changes
	lacking map[*change][]string
	// collided lists the files in which someone resolved a merge's conflict.
	collided []string
	// repeated lists the changes that have shipped before.
	repeated []*change
}

// fits reports whether the match accounts for all of the difference, with whole changes from a pool.
func (m match) fits(among pool) bool {
	return len(m.unknown)+len(m.lacking) == 0 && (among == anyChange || len(m.repeated) == 0)
}

// An attempt is one try to account for the difference between two trees.
type attempt struct {
	*matcher
	from, to string
	seg      segment
	among    pool
	// ruledOut holds the changes that earlier attempts found to be of no use.
	ruledOut map[*change]bool
	used     []*edit
}

// match returns a match of whole changes that have not shipped, or else the first that it tried.
//
// Two tasks may make the same edit, so if the change that was picked for it turns out to be there only in
// part, or to have shipped before, it tries again without that one.
func (m *matcher) match(from, to string, seg segment, among pool) match {
	a := attempt{matcher: m, from: from, to: to, seg: seg, among: among, ruledOut: map[*change]bool{}}
	first := a.run()
	for found := first; len(found.unknown) == 0 && m.s.Err() == nil; found = a.run() {
		if found.fits(approvedOnly) {
			return found
		}
		for _, c := range slices.AppendSeq(found.repeated, maps.Keys(found.lacking)) {
			a.ruledOut[c] = true
		}
	}
	return first
}

func (a *attempt) run() (found match) {
	a.used = nil
	files := a.s.Diff(a.from, a.to)
	unknown := files.Where(func(file record.FileDelta) bool { return !a.use(a.replay(file, a.usable(file.Path))) })
	found.unknown = a.followRenames(files, unknown)
	found.lacking = map[*change][]string{}
	for i := 0; i < len(a.used); i++ { // has may use more
		for _, c := range a.used[i].changes {
			if slices.Contains(found.changes, c) {
				continue
			}
			found.changes = append(found.changes, c)
			if len(found.unknown) == 0 && a.shippedBefore(c, a.seg) { // which takes a process
				found.repeated = append(found.repeated, c)
			}
			for _, file := range c.Work.Changes {
				if !a.has(c, file) {
					found.lacking[c] = append(found.lacking[c], file.Path)
				}
			}
		}
	}
	slices.SortStableFunc(found.changes, func(a, b *change) int {
		return cmp.Or(cmp.Compare(a.Task.ID, b.Task.ID), a.Work.At.Compare(b.Work.At))
	})
	return found
}

func (a *attempt) use(edits []*edit, found bool) bool {
	a.used = append(a.used, edits...)
	return found
}

func (a *attempt) usable(path string) []*edit {
	barred := func(c *change) bool { return a.ruledOut[c] || a.among == approvedOnly && len(a.obstaclesOf(c)) > 0 }
	return slices.DeleteFunc(slices.Clone(a.editsOf(path)), func(e *edit) bool {
		return slices.ContainsFunc(e.changes, barred)
	})
}

// has reports whether the tree has one file of a change. It may without an edit of its own: if the file
// was so already, if a hook took the edit back, or if a later change has, which then counts as used.
func (a *attempt) has(c *change, file record.FileDelta) bool {
	before, now := a.s.Entry(a.from, file.Path), a.s.Entry(a.to, file.Path)
	landed, rewritten := deltaOf(c.landing.Rewritten, file.Path)
	if rewritten && landed.New == "" && a.usesLandedAddition(c) {
		// The landing may have carried this file's lines over to a new name, with edits that are not the
		// change's. So it is that version which must go here.
		removes := func(e *edit) bool { return e.path == file.Path && e.old == landed.Old && e.next == "" }
		return slices.ContainsFunc(a.used, removes) || now == "" && a.use(route(a.usable(file.Path), before, landed.Old))
	}
	makes := func(e *edit) bool {
		return e.path == file.Path && (slices.Contains(e.changes, c) || e.old == file.Old && e.next == file.New)
	}
	takenBack := rewritten && landed.Old == landed.New && (landed.Old == file.Old || landed.New == now)
	if slices.ContainsFunc(a.used, makes) || takenBack || now == file.New || a.holds(file, now) {
		return true
	}
	return before == file.Old && a.use(route(a.usable(file.Path), file.New, now))
}

// usesLandedAddition reports whether a new file of a change was found as its landing rewrote it.
func (a *attempt) usesLandedAddition(c *change) bool {
	return slices.ContainsFunc(c.landing.Rewritten, func(file record.FileDelta) bool {
		return file.Old == "" && slices.ContainsFunc(a.used, func(e *edit) bool {
			return e.path == file.Path && e.next == file.New
		})
	})
}

// problems lists all that is wrong with a match.
func (m *matcher) problems(found match) (problems []Problem) {
	add := func(files []string, kind record.ObstacleKind, task record.TaskID, fix remedy.Remedy, reason string) {
		same := func(p Problem) bool { return p.Kind == kind && p.TaskID == task && p.Reason == reason }
		if at := slices.IndexFunc(problems, same); at >= 0 { // from another round of the task
			problems[at].Files = record.NewPaths(slices.Concat(problems[at].Files, files)...)
			return
		}
		obstacle := record.Obstacle{Kind: kind, TaskID: task, Reason: reason, Fix: fix}
		problems = append(problems, Problem{Obstacle: obstacle, Files: files})
	}
	handOff := remedy.Advice("take them out, or hand them off as a task's change and have that approved")
	if len(found.collided) > 0 {
		add(record.NewPaths(found.collided...), WhyUnknown, 0, handOff,
			"the merge had conflicts, and no task's change has the edits that resolve them")
	}
	unknown := found.unknown.Set()
	if len(unknown) > 0 {
		add(unknown, WhyUnknown, 0, handOff, "these files have edits that are in no task's change")
	}
	for _, c := range found.changes {
		id := c.Task.ID
		if lacking := slices.DeleteFunc(found.lacking[c], unknown.Cover); len(lacking) > 0 {
			add(lacking, WhyPartial, id, remedy.DiffTask(id),
				fmt.Sprintf("it has only part of the change of task %d, and lacks that in these files", id))
		}
		for _, o := range m.obstaclesOf(c) {
			add(c.Work.ChangedPaths(), o.Kind, cmp.Or(o.TaskID, id), o.Fix, o.Reason)
		}
		if slices.Contains(found.repeated, c) {
			add(c.Work.ChangedPaths(), WhyRepeated, id, handOff,
				fmt.Sprintf("the change of task %d has shipped before, and these edits bring it back", id))
		}
	}
	return problems
}
