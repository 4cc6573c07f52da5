package scaffold

import (
	"errors"
	"fmt"
)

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

// Revert takes back as much as [Change.Apply] wrote. A file that someone has
// changed since stays, and so does a backup.
func (c *Change) Revert() (err error) {
	made, _ := parseLock(c.lock.after.text) // without a lock, it made no directory
	for _, f := range append(c.sorted(), c.lock) {
		if !f.changed() {
			continue
		}
		now, readErr := c.tree.read(f.path)
		if readErr == nil && now.exists == f.after.exists && now.text == f.after.text {
			err = errors.Join(err, c.tree.write(f.path, f.before))
		}
		c.tree.prune(f.path, made.Dirs)
	}
	return err
}
