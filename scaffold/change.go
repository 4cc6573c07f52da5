package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Options say how the scaffold is to differ from what the lock records.
type Options struct {
	// Add and Remove change the set of targets. A change that removes one brings
	// back nothing that the user has deleted.
	Add, Remove []Target
	// Default is the target to add if there would be none.
	Default Target
	// KeepEdits leaves a prompt that the user has edited. Without it the prompt
	// is backed up and replaced. An edited setting stays either way.
	KeepEdits bool
}

// A Report sorts the files by what happens to them.
type Report struct {
	Targets []Target `json:"targets"`
	Created []string `json:"created"`
	Updated []string `json:"updated"`
	// BackedUp had edits, which are now in Backups, in the same order.
	BackedUp  []string `json:"backed_up"`
	Backups   []string `json:"backups"`
	Unchanged []string `json:"unchanged"`
	Removed   []string `json:"removed"`
	// Kept have edits that were left in place.
	Kept    []string `json:"kept"`
	Skipped []Skip   `json:"skipped"`
	// Diff is for the caller to fill from [Change.Diff].
	Diff string `json:"diff,omitempty"`
}

// A Skip is a file that stint must not touch.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// A Change is all that reconciling a work tree would write.
type Change struct {
	Report Report

	tree  tree
	files map[string]*file // by resolved path, so that two links to one file are one
	lock  *file
	dirs  []string
}

// Plan works out the change, and writes nothing. root is absolute, and need not
// exist yet. An error names the file that stands in the way.
func Plan(root string, o Options) (*Change, error) {
	c := &Change{tree: tree(root), files: map[string]*file{}}
	old, err := c.readLock()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", LockPath, err)
	}
	c.Report.Targets, c.dirs = o.targets(old.Targets), old.Dirs
	if err := c.gather(old.Files, render(c.Report.Targets)); err != nil {
		return nil, err
	}
	for _, f := range c.sorted() {
		if err := c.reconcile(f, o); err != nil {
			return nil, fmt.Errorf("%s: %w", f.path, err)
		}
		c.Report.add(f)
	}
	c.planLock()
	return c, nil
}

func (o Options) targets(current []Target) []Target {
	targets := slices.DeleteFunc(Targets(), func(t Target) bool {
		return slices.Contains(o.Remove, t) || !slices.Contains(current, t) && !slices.Contains(o.Add, t)
	})
	if len(targets) == 0 && o.Default != "" {
		return []Target{o.Default}
	}
	return targets
}

func (c *Change) readLock() (l lock, err error) {
	c.lock = &file{}
	if c.lock.path, err = c.tree.resolve(LockPath); err != nil {
		return l, err
	}
	if c.lock.before, err = c.tree.read(c.lock.path); err != nil {
		return l, err
	}
	if !c.lock.before.exists {
		return guessLock(c.tree), nil
	}
	return parseLock(c.lock.before.text)
}

// gather gives each file its records and its pieces. Of two for one slot, the first counts.
func (c *Change) gather(records []record, pieces []piece) error {
	for _, r := range records {
		f, err := c.file(r.Path)
		if err != nil {
			return err
		}
		if r.Path = f.path; !slices.ContainsFunc(f.records, func(other record) bool { return other.Slot == r.Slot }) {
			f.records = append(f.records, r)
		}
	}
	for _, p := range pieces {
		f, err := c.file(p.path)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(f.wanted, func(other piece) bool { return other.slot == p.slot }) {
			f.wanted = append(f.wanted, p)
		}
	}
	return nil
}

// file returns the file that a path leads to. One outside the tree is not part of the change.
func (c *Change) file(name string) (*file, error) {
	path, err := c.tree.resolve(name)
	switch {
	case errors.Is(err, errOutside):
		if skip := (Skip{name, err.Error()}); !slices.Contains(c.Report.Skipped, skip) {
			c.Report.Skipped = append(c.Report.Skipped, skip)
		}
		return &file{}, nil
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case c.files[path] == nil:
		c.files[path] = &file{path: path}
	}
	return c.files[path], nil
}

func (c *Change) sorted() []*file {
	return slices.SortedFunc(maps.Values(c.files), func(a, b *file) int { return cmp.Compare(a.path, b.path) })
}

func (c *Change) reconcile(f *file, o Options) (err error) {
	if f.before, err = c.tree.read(f.path); err != nil {
		return err
	}
	replaced, err := f.reconcile(o)
	if replaced {
		f.backup = c.tree.backupFor(f.path, f.before.text)
	}
	return err
}

func (r *Report) add(f *file) {
	if f.kept {
		r.Kept = append(r.Kept, f.path)
	}
	switch {
	case f.backup != "":
		r.BackedUp, r.Backups = append(r.BackedUp, f.path), append(r.Backups, f.backup)
	case f.changed() && !f.before.exists:
		r.Created = append(r.Created, f.path)
	case f.changed() && !f.after.exists:
		r.Removed = append(r.Removed, f.path)
	case f.changed():
		r.Updated = append(r.Updated, f.path)
	case !f.kept && f.after.exists:
		r.Unchanged = append(r.Unchanged, f.path)
	}
}

func (c *Change) planLock() {
	if len(c.Report.Targets) == 0 {
		return
	}
	next := lock{Schema: lockSchema, Targets: c.Report.Targets}
	for _, f := range append(c.sorted(), c.lock) {
		next.Files = append(next.Files, f.records...)
		if len(f.records) > 0 || f == c.lock {
			next.Dirs = append(next.Dirs, c.dirsOf(f.path)...)
		}
	}
	next.Dirs = slices.Compact(slices.Sorted(slices.Values(next.Dirs)))
	c.lock.after = state{true, inLinesOf(c.lock.before.text, next.String()), c.lock.before.mode}
}

// dirsOf returns the directories above a file that stint has made or will make.
func (c *Change) dirsOf(name string) []string {
	dirs := slices.DeleteFunc(slices.Clone(c.dirs), func(dir string) bool { return !within(name, dir) })
	if missing := c.tree.missingDir(name); missing != "" && len(dirs) == 0 {
		return []string{missing}
	}
	return dirs
}

// Apply writes the change: each backup before its file, and the lock last, so
// that a run which was cut short can be repeated.
func (c *Change) Apply() error {
	for _, f := range append(c.sorted(), c.lock) {
		if err := c.write(f); err != nil {
			return fmt.Errorf("writing %s: %w", f.path, err)
		}
		if !f.after.exists {
			c.tree.prune(f.path, c.dirs)
		}
	}
	return nil
}

func (c *Change) write(f *file) error {
	if !f.changed() {
		return nil
	}
	if f.backup != "" && !c.tree.has(f.backup) {
		if err := c.tree.write(f.backup, f.before); err != nil {
			return err
		}
	}
	return c.tree.write(f.path, f.after)
}

// Diff returns the change to every file but the lock, as a unified diff.
func (c *Change) Diff() string {
	var out strings.Builder
	for _, f := range c.sorted() {
		out.Write(diff.Diff(f.before.label("a/"+f.path), []byte(f.before.text), f.after.label("b/"+f.path), []byte(f.after.text)))
	}
	return out.String()
}

func (s state) label(name string) string {
	if !s.exists {
		return "/dev/null"
	}
	return name
}
