package land

import (
	"os"
	"slices"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow/record"
)

const orBranch = "; or add --branch NAME, which touches no checkout"

// inspect works out which files of the caller's checkout the landing must rewrite, and refuses if that would
// lose an edit. Each tracked file must match the old tip, the landing, or a version that was handed off.
func (l *landing) inspect() error {
	if !l.target.checkedOut {
		return nil
	}
	s := l.s
	l.files = s.Capture(nil)
	if len(l.files.Unmerged) > 0 {
		return refuse(l.files.Unmerged, "these files have a conflict that is not resolved").
			WithHint("git restore --source=HEAD --staged --worktree -- FILES, " +
				"since a landing takes nothing from here" + orBranch)
	}
	saved := checkout.Versions{}
	saved.Add(s.Diff(l.target.tip, l.tree))
	for _, h := range l.changes {
		saved.Add(h.Work.Changes)
	}
	extra := saved.Lacks(s.Diff(l.target.tip, l.files.Tree))
	ahead, err := l.editedByLaterPhase(extra)
	if err != nil {
		return err
	}
	extra = extra.Outside(ahead)
	if strays := extra.OfOldFiles().Paths(); len(strays) > 0 {
		return refuse(strays, "tracked files are modified here, and not as the phase's approved changes have them").
			WithHint("git stash push -- %s, land, and git stash pop%s; to land these edits, hand them off",
				fewFiles(strays), orBranch)
	}
	l.incoming = s.Diff(l.files.Tree, l.tree).Outside(ahead).Where(func(c record.FileDelta) bool {
		return s.Entry(l.target.tip, c.Path) != c.New
	})
	blocked := slices.Concat(extra.Under(l.incoming.Set()).Paths(), inTheWay(s, l.files, l.incoming))
	if len(blocked) > 0 {
		return refuse(record.NewPaths(blocked...), "files that no approved change holds are in the way of the landing").
			WithHint("move them away" + orBranch)
	}
	l.out.Unlinked = extra.Where(func(file record.FileDelta) bool {
		return slices.ContainsFunc(l.work.Tasks, func(t *record.Task) bool { return record.InScope(t.Scope, file.Path) })
	}).Paths()
	return l.checkNoneHidden()
}

// fewFiles quotes files for a command in a hint, or gives a placeholder if there are many.
func fewFiles(files []string) string {
	if len(files) > 5 {
		return "FILES"
	}
	return shellquote.Join(files...)
}

// editedByLaterPhase picks the edited files that hold a later phase's hand-off, made in this checkout on top
// of the version that is landing. They already have the landing's lines, so it leaves them alone.
func (l *landing) editedByLaterPhase(edited checkout.Changes) (record.Paths, error) {
	edited = edited.Under(l.out.Files)
	if len(edited) == 0 {
		return nil, nil
	}
	later, err := l.earlierHandOffs(l.s, l.s.ReadMemo().Token, l.target.branch, base{fork: l.target.tip})
	ahead := checkout.Versions{}
	for _, h := range slices.DeleteFunc(later, func(h history.HandOff) bool { return !h.Task.Frozen() }) {
		ahead.Add(checkout.Changes(h.Work.Changes).Where(func(c record.FileDelta) bool {
			return c.Old == l.s.Entry(l.tree, c.Path) || ahead.Has(c.Path, c.Old)
		}))
	}
	return edited.Where(func(c record.FileDelta) bool { return ahead.Has(c.Path, c.New) }).Set(), err
}

// checkNoneHidden refuses to replace a file whose edits git would not have shown.
func (l *landing) checkNoneHidden() error {
	replaced := l.incoming.OfOldFiles().Set()
	if len(replaced) == 0 {
		return nil
	}
	hidden := slices.DeleteFunc(l.s.Hidden(), func(file string) bool {
		if !replaced.Cover(file) {
			return true
		}
		_, err := os.Lstat(l.s.PathOf(file))
		return err != nil
	})
	if len(hidden) == 0 {
		return nil
	}
	return refuse(hidden, "the landing changes files that git was told not to look at here, and that may have edits").
		WithHint("git update-index --no-skip-worktree -- %s, and the same with --no-assume-unchanged%s",
			fewFiles(hidden), orBranch)
}

// overwritten lists the files that lose lines when the checkout is updated, such as the lines of an abandoned
// task that edited the same file.
func (l *landing) overwritten() []string {
	s, tip := l.s, l.target.tip
	edits := s.Diff(tip, l.files.Tree).Under(l.incoming.Set()).Outside(l.out.Reformatted)
	if len(edits) == 0 {
		return nil
	}
	return s.Diff(l.tree, s.Apply(tip, l.tree, s.Overlay(tip, edits))).Paths()
}
