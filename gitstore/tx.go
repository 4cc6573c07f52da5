package gitstore

import (
	"crypto/rand"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"
)

// A Tx gathers the changes of one commit.
type Tx struct {
	// Message describes the commit. A zero time means now.
	Message Message

	head    head
	base    *Snapshot
	parents []*Commit
	// arriving lists the commits that a merge brings, parents first. With
	// restarts they take the place of the history.
	arriving []*Commit
	restarts bool

	// edits holds the new content of each path; nil deletes it.
	edits     map[string][]byte
	committed []func(ID)
}

func newTx(h head, base *Snapshot) *Tx {
	tx := &Tx{head: h, base: base, edits: map[string][]byte{}}
	if base.commit != nil {
		tx.parents = []*Commit{base.commit}
	}
	return tx
}

// Base returns the snapshot that the transaction started from.
func (tx *Tx) Base() *Snapshot { return tx.base }

// Read is [Snapshot.Read], and sees the transaction's own writes.
func (tx *Tx) Read(path string) ([]byte, error) {
	data, edited := tx.edits[path]
	switch {
	case !edited:
		return tx.base.Read(path)
	case data == nil:
		return nil, fs.ErrNotExist
	}
	return data, nil
}

// Write sets the content of the file at a slash-separated path. It keeps data.
func (tx *Tx) Write(path string, data []byte) {
	if data == nil {
		data = []byte{}
	}
	tx.edits[path] = data
}

// Delete removes a file if it exists.
func (tx *Tx) Delete(path string) { tx.edits[path] = nil }

// OnCommit arranges for fn to run once the commit is durable, while the write
// lock is still held. It does not run if the ref does not move.
func (tx *Tx) OnCommit(fn func(ID)) { tx.committed = append(tx.committed, fn) }

// seal builds the commit and the objects that it needs. It returns a nil commit
// if the transaction changed no file, has no event to tell and joins no histories.
func (tx *Tx) seal() (*Commit, []object, error) {
	b := builder{tx: tx, seen: map[ID]bool{}}
	old := tx.base.root()
	root, err := b.directory(old, slices.Sorted(maps.Keys(tx.edits)), 0)
	if err != nil || root == old.id && len(tx.Message.Events) == 0 && len(tx.parents) < 2 {
		return nil, nil, err
	}
	if root == "" {
		root = b.add(treeKind, nil)
	}
	c := &Commit{Message: tx.Message, Op: strings.ToLower(rand.Text()), tree: root}
	if c.At.IsZero() {
		c.At = time.Now()
	}
	c.committed, c.depth = max(c.At.Unix(), 0), 1
	for _, parent := range tx.parents {
		depth, err := tx.base.store.depthOf(parent, map[ID]int64{})
		if err != nil {
			return nil, nil, err
		}
		c.Parents, c.committed, c.depth = append(c.Parents, parent.ID), max(c.committed, parent.committed), max(c.depth, depth+1)
	}
	c.ID = b.add(commitKind, c.encode())
	return c, b.objects, nil
}

// A builder turns a transaction's edits into objects.
type builder struct {
	tx      *Tx
	objects []object
	seen    map[ID]bool
}

func (b *builder) add(k kind, data []byte) ID { return b.addUnless("", k, data) }

// addUnless adds an object unless it is the one that is already stored.
func (b *builder) addUnless(stored ID, k kind, data []byte) ID {
	o := b.tx.base.store.repo.hashSize().object(k, data)
	if o.id != stored && !b.seen[o.id] {
		b.seen[o.id] = true
		b.objects = append(b.objects, o)
	}
	return o.id
}

// directory applies the edits of the sorted paths, whose first skip bytes name
// dir. It returns the new tree, or zero if nothing is left in it.
func (b *builder) directory(dir treeEntry, paths []string, skip int) (ID, error) {
	old, err := b.tx.base.list(dir)
	if err != nil {
		return "", err
	}
	updates := map[string]treeEntry{}
	for len(paths) > 0 {
		name, _, nested := strings.Cut(paths[0][skip:], "/")
		entry, taken := treeEntry{mode: fileMode, name: name}, 1
		if nested {
			prefix := paths[0][:skip+len(name)+1]
			for taken < len(paths) && strings.HasPrefix(paths[taken], prefix) {
				taken++
			}
			entry.mode = dirMode
			if entry.id, err = b.directory(old.find(name), paths[:taken], len(prefix)); err != nil {
				return "", err
			}
		} else if data := b.tx.edits[paths[0]]; data != nil {
			entry.id = b.addUnless(old.find(name).id, blobKind, data)
		}
		updates[name], paths = entry, paths[taken:]
	}
	next := old.with(updates)
	if len(next) == 0 {
		return "", nil
	}
	return b.addUnless(dir.id, treeKind, next.encode()), nil
}
