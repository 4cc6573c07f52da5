package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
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
	c.Report.Targets = o.targets(old.Targets)
	c.dirs = old.Dirs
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

// gather sorts the lock's records and the wanted pieces by file. If a slot has
// two, as when two clients share AGENTS.md, the first counts.
func (c *Change) gather(records []record, pieces []piece) error {
	for _, r := range records {
		f, err := c.file(r.Path)
		if err != nil {
			return err
		}
		r.Path = f.path
		if !slices.ContainsFunc(f.records, func(other record) bool { return other.Slot == r.Slot }) {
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
		skip := Skip{Path: name, Reason: err.Error()}
		if !slices.Contains(c.Report.Skipped, skip) {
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
	f.before, err = c.tree.read(f.path)
	if err != nil {
		return err
	}
	replaced, err := f.reconcile(o)
	if replaced {
		f.backup = c.tree.backupFor(f.path, f.before.text)
	}
	return err
}
