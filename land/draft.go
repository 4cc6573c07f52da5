package land

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/land/worktree"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// A draft is a task's work in one checkout, as a hand-off would take it now.
type draft struct {
	*checkout.Session
	task *record.Task
	// own is set in the task's own tree, or on its own branch, where every changed file is the task's.
	own   bool
	files checkout.Files
	base  base
	chain chain
	// before is a commit of the base with the chain.
	before string
	// changed is how the files differ from before, linked or not, without what is left out.
	changed checkout.Changes
	// secrets lists the new files that are left out for looking like secrets.
	secrets []string
	// discarded lists the files that have lost work which landed from here.
	discarded []string
}

// draftIn reads a task's work in a checkout. It changes nothing that a user can see.
func (w *Workspace) draftIn(s *checkout.Session, t *record.Task) (*draft, error) {
	policy, err := worktree.ReadPolicy(s.Repo)
	if err != nil {
		return nil, err
	}
	m := s.ReadMemo()
	linked := t.Files()
	provided := s.Provided()
	leaveOut := func(file string) bool {
		return !slices.Contains(linked, file) && (provided(file) || policy.LooksSecret(s.Root(), file))
	}
	d := &draft{Session: s, task: t, files: s.Capture(leaveOut)}
	d.own = m.IsFor(t) || t.OwnsBranch(m.Token, d.files.Branch)
	d.base = baseOf(s, t, m, d.files)
	earlier, err := w.earlierHandOffs(s, m.Token, d.files.Branch, d.base)
	if err != nil {
		return nil, err
	}
	d.chain = chainFor(s, t, d.base, earlier)
	d.discarded = d.chain.dropDiscarded(s, d.base, d.files.Tree)
	earlierEdits := append(d.chain.changes(s, d.base), d.uncommittedReverts()...)
	d.before = s.Extend(d.base.commit, s.Overlay(d.base.commit, earlierEdits), "The checkout before this task")

	// A file that was staged or committed is left out like an untracked one.
	leftOut := d.files.LeftOut
	d.changed = s.Diff(d.before, d.files.Tree).Where(func(c record.FileDelta) bool {
		if c.Old == "" && leaveOut(c.Path) {
			leftOut = append(leftOut, c.Path)
			return false
		}
		return !slices.Contains(d.files.LeftOut, c.Path) // it is there, though an earlier task linked it by name
	})
	d.secrets = slices.DeleteFunc(record.NewPaths(leftOut...), func(file string) bool {
		return provided(file) || s.Exists(d.before, file)
	})
	return d, s.Err()
}

// uncommittedReverts finds the files that were committed after the base, and then edited back to how the base
// has them. Compared with the base they show no change, so they are compared with HEAD.
func (d *draft) uncommittedReverts() checkout.Changes {
	if !d.base.onTrunk {
		return nil
	}
	return d.Diff(d.files.Tree, d.files.Head).Where(func(c record.FileDelta) bool {
		_, chained := d.chain[c.Path]
		return !chained && c.Old == d.Entry(d.base.commit, c.Path)
	})
}

// covers reports whether a path is the task's, or holds a file that is.
func (d *draft) covers(path string) bool {
	linked := d.task.Files()
	return d.own || linked.Cover(path) || slices.ContainsFunc(linked, record.Paths{path}.Cover)
}

func (d *draft) covered(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !d.covers(path) })
}

// taken returns the task's part of what has changed.
func (d *draft) taken() checkout.Changes {
	if d.own {
		return d.changed
	}
	return d.changed.Under(d.task.Files())
}

// work returns the change that a hand-off would make from the draft, without line counts. It returns nil if
// the draft is nil or the task has no files.
func (d *draft) work() *record.Work {
	if d == nil {
		return nil
	}
	taken := d.taken()
	linked := d.task.Files()
	paths := record.NewPaths(append(linked, taken.Outside(linked).Paths()...)...)
	if len(paths) == 0 {
		return nil
	}
	work := &record.Work{
		Commit:   d.Commit(d.Overlay(d.before, taken), history.ChangeMessage(d.task), d.before),
		Base:     d.before,
		Fork:     d.base.fork,
		Inherits: slices.Clone(d.base.inherits), Branch: d.files.Branch, Head: d.files.Head, Tree: d.files.Tree,
		Paths: paths, Changes: taken, LeftOut: d.covered(d.secrets),
	}
	for i, change := range work.Changes {
		earlier, chained := d.chain[change.Path]
		if chained && earlier.by.Task.UID != d.task.UID && !slices.Contains(work.Inherits, earlier.by.Task.ID) {
			work.Inherits = append(work.Inherits, earlier.by.Task.ID)
		}
		committed := d.Entry(d.files.Head, change.Path)
		if !chained && d.base.onTrunk && committed != change.Old && committed != change.New {
			work.Changes[i].Committed = committed
		}
	}
	return work
}

// draftOf reads a task's work in progress from the first checkout that has any. It tries the task's own tree,
// its own branch, the caller's, the one where its files were linked, and the one that it was last handed off from.
//
// It returns nil if the task has no files. In the main checkout, that starts no git process.
func (w *Workspace) draftOf(s *checkout.Session, t *record.Task) (*draft, error) {
	places, err := w.checkoutsOf(t)
	if err != nil {
		return nil, err
	}
	var first *draft
	for _, place := range places {
		d, err := w.draftIn(s.In(place), t)
		if err != nil {
			return nil, err
		}
		if len(d.taken()) > 0 || d.checkCapturable() != nil {
			return d, nil
		}
		first = cmp.Or(first, d)
	}
	return first, nil
}

// checkoutsOf lists the checkouts that may have a task's work, in the order that draftOf tries them.
func (w *Workspace) checkoutsOf(t *record.Task) (places []*checkout.Checkout, _ error) {
	add := func(place *checkout.Checkout) {
		if place != nil && place.Root() != "" && !slices.ContainsFunc(places, place.Is) {
			places = append(places, place)
		}
	}
	add(w.here.TaskTree(t))
	if w.Side != nil {
		return places, nil
	}
	onBranch, err := w.branchCheckout(t)
	if err != nil && places == nil {
		return nil, err
	}
	add(onBranch)
	if len(t.Files()) == 0 {
		if places == nil && w.here.Linked() { // to tell of changes that nobody has linked
			add(w.here)
		}
		return places, nil
	}
	linkedIn := w.here.WithToken(t.LinkedIn)
	if t.LinkedIn != "" && linkedIn == nil && places == nil && t.Work == nil {
		return nil, record.Invalid.Errorf("the files of task %d were linked in %s, or in a worktree that is gone",
			t.ID, t.Whereabouts(t.LinkedIn)).
			WithHint("run it there; or if the work is here, %s", remedy.LinkChanged(t.ID))
	}
	add(w.here)
	add(linkedIn)
	if t.Work != nil {
		add(w.here.WithToken(t.Work.Origin))
	}
	if places == nil && t.Work == nil {
		return nil, record.Invalid.Errorf("task %d links files, and %s has no work tree", t.ID, w.here.Repo.GitDir).
			WithHint("run it in the worktree that has them")
	}
	return places, nil
}

// checkCapturable refuses a checkout whose state a commit cannot represent, such as one with an unfinished
// merge, or with uncommitted edits inside a submodule.
func (d *draft) checkCapturable() error {
	if !d.own && len(d.task.Files()) == 0 {
		return nil
	}
	if err := d.CheckSettled(); err != nil {
		return err
	}
	if unmerged := d.covered(d.files.Unmerged); len(unmerged) > 0 {
		return refuse(unmerged, "these files have a conflict that is not resolved").
			WithHint("resolve it, and git add or git rm them; git status says what each side did")
	}
	if edited := d.covered(d.files.Edited); len(edited) > 0 {
		return refuse(edited, "a change holds only a submodule's pointer, "+
			"and these have uncommitted edits or an unrelated commit").
			WithHint("commit inside the submodule and git add it here, or git submodule update --force")
	}
	if unnamed := slices.DeleteFunc(d.taken().Paths(), utf8.ValidString); len(unnamed) > 0 {
		return record.Invalid.Errorf("a change cannot hold a file whose name is not UTF-8: %q", unnamed[0]).
			WithHint("rename it")
	}
	twins := d.taken().OfOldFiles().Where(func(c record.FileDelta) bool {
		return c.New != "" && d.Twin(d.files.Tree, c.Path) != ""
	})
	if len(twins) > 0 {
		return refuse(twins.Paths(), "on this disk each of these is one file with another, so an edit changes both").
			WithHint("git mv one of each pair to a name that differs in more than case")
	}
	nested := d.covered(d.files.Nested)
	for _, change := range d.taken() {
		if checkout.IsSubmodule(change.New) && !checkout.IsSubmodule(change.Old) &&
			checkout.Submodules(d.Root())[change.Path] == "" {
			nested = append(nested, change.Path)
		}
	}
	if len(nested) > 0 {
		return refuse(nested, "a change cannot hold the files of a nested repository").
			WithHint("move its .git directory away to make it plain files, or git submodule add it, or ignore it")
	}
	return nil
}
