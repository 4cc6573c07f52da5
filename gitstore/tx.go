package gitstore

import (
	"crypto/rand"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/parallel"
)

// A Tx gathers the changes of one commit.
type Tx struct {
	// Message describes the commit. A zero time means now.
	Message Message

	head    head
	base    *Snapshot
	parents []ID
	// arriving is [Merge.Arrived], and arrived its result once the transaction has run.
	// If adopts is set, those commits take the place of the history; see [Tx.Adopt].
	arriving func() ([]*Commit, error)
	arrived  []*Commit
	adopts   bool

	// edits holds the new content of each path; nil deletes it.
	edits     map[string][]byte
	committed []func(ID)
}

func newTx(h head, base *Snapshot) *Tx {
	tx := &Tx{head: h, base: base, edits: map[string][]byte{}}
	if base.id != "" {
		tx.parents = []ID{base.id}
	}
	return tx
}

// run runs the caller's part of the transaction. It leaves nothing reading in the background.
func (tx *Tx) run(fn func(*Tx) error) error {
	err := fn(tx)
	if tx.arriving == nil {
		return err
	}
	arrived, readErr := tx.arriving() // even after a failure, so that the reading has ended
	if err != nil {
		return err
	}
	tx.arrived = arrived
	return readErr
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

// buildCommit builds the commit, which has no ID yet, and the objects that it needs. It returns
// a nil commit if the transaction changed no file, has no event to tell and joins no histories.
func (tx *Tx) buildCommit() (*Commit, []object, error) {
	b := builder{
		tx:      tx,
		objects: make([]object, 0, len(tx.edits)*9/8+8),
		seen:    make(map[ID]bool, len(tx.edits)),
	}
	old := tx.base.root()
	root, err := b.directory(old, tx.files(), 0)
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
	c.committed = max(c.At.Unix(), 0)
	c.depth = 1
	for _, id := range tx.parents {
		parent, err := tx.base.store.Commit(id)
		if err != nil {
			return nil, nil, err
		}
		depth, err := tx.base.store.depthOf(parent, map[ID]int64{})
		if err != nil {
			return nil, nil, err
		}
		c.Parents = append(c.Parents, parent.ID)
		c.committed = max(c.committed, parent.committed)
		c.depth = max(c.depth, depth+1)
	}
	c.emails = tx.base.store.repo.emails()
	c.signed = tx.base.store.signs(tx)
	return c, b.objects, nil
}

// A file is one edit. Its blob has no id if the edit deletes it.
type file struct {
	path string
	blob object
}

// files returns the edits in the order of their paths.
func (tx *Tx) files() []file {
	size := tx.base.store.repo.hashSize()
	files, _ := parallel.Map(slices.Sorted(maps.Keys(tx.edits)), func(path string) (file, error) {
		f := file{path: path}
		if data := tx.edits[path]; data != nil {
			f.blob = size.object(blobKind, data)
		}
		return f, nil
	})
	return files
}

// A builder turns a transaction's edits into objects.
type builder struct {
	tx      *Tx
	objects []object
	seen    map[ID]bool
}

func (b *builder) add(k kind, data []byte) ID { return b.addUnless("", b.object(k, data)) }

func (b *builder) object(k kind, data []byte) object {
	return b.tx.base.store.repo.hashSize().object(k, data)
}

// addUnless adds an object unless it is the one that is already stored.
func (b *builder) addUnless(stored ID, o object) ID {
	if o.id != stored && !b.seen[o.id] {
		b.seen[o.id] = true
		b.objects = append(b.objects, o)
	}
	return o.id
}

// directory applies edits, sorted by path, to dir. The first skip bytes of each
// path name dir itself. It returns the new tree, or zero if nothing is left in it.
func (b *builder) directory(dir treeEntry, files []file, skip int) (ID, error) {
	old, err := b.tx.base.list(dir)
	if err != nil {
		return "", err
	}
	updates := map[string]treeEntry{}
	for len(files) > 0 {
		name, _, nested := strings.Cut(files[0].path[skip:], "/")
		entry := treeEntry{mode: fileMode, name: name}
		taken := 1
		if nested {
			prefix := files[0].path[:skip+len(name)+1]
			for taken < len(files) && strings.HasPrefix(files[taken].path, prefix) {
				taken++
			}
			entry.mode = dirMode
			entry.id, err = b.directory(old.find(name), files[:taken], len(prefix))
			if err != nil {
				return "", err
			}
		} else if blob := files[0].blob; blob.id != "" {
			entry.id = b.addUnless(old.find(name).id, blob)
		}
		updates[name] = entry
		files = files[taken:]
	}
	next := old.with(updates)
	if len(next) == 0 {
		return "", nil
	}
	return b.addUnless(dir.id, b.object(treeKind, next.encode())), nil
}
