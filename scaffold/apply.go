package scaffold

import (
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
