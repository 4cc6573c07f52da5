package scaffold

import "errors"

// Revert takes back as much as [Change.Apply] wrote. A file that someone has
// changed since stays, and so does a backup.
func (c *Change) Revert() (err error) {
	made, _ := parseLock(c.lock.after.text) // without a lock, it made no directory
	for _, f := range append(c.sorted(), c.lock) {
		if !f.changed() {
			continue
		}
		if now, readErr := c.tree.read(f.path); readErr == nil && now.exists == f.after.exists && now.text == f.after.text {
			err = errors.Join(err, c.tree.write(f.path, f.before))
		}
		c.tree.prune(f.path, made.Dirs)
	}
	return err
}
