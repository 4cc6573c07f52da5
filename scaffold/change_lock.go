package scaffold

import (
	"slices"
)

func (c *Change) readLock() (l lock, err error) {
	c.lock = &file{}
	c.lock.path, err = c.tree.resolve(LockPath)
	if err != nil {
		return l, err
	}
	c.lock.before, err = c.tree.read(c.lock.path)
	if err != nil {
		return l, err
	}
	if !c.lock.before.exists {
		return guessLock(c.tree), nil
	}
	return parseLock(c.lock.before.text)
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
	text := withLineEndingOf(c.lock.before.text, next.String())
	c.lock.after = state{exists: true, text: text, mode: c.lock.before.mode}
}

// dirsOf returns the directories above a file that stint has made or will make.
func (c *Change) dirsOf(name string) []string {
	dirs := slices.DeleteFunc(slices.Clone(c.dirs), func(dir string) bool { return !within(name, dir) })
	if missing := c.tree.missingDir(name); missing != "" && len(dirs) == 0 {
		return []string{missing}
	}
	return dirs
}
