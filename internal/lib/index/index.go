// Package index is a sorted map on disk, made for short-lived processes: opening
// it costs little at any size, and saving costs about as much as the change.
//
// It is a cache. Each saved state has a name, is a stack of immutable files and
// is never synced. Whatever is missing or damaged is noticed, and the caller
// builds it again. It touches only the files in its [Cache]'s directory.
package index

import (
	"iter"
	"strings"

	"github.com/tidwall/btree"
)

// An Index is a saved state and the changes made to it since. Keys are shorter
// than 64 KiB. It is not safe for concurrent use.
//
// Its methods return no errors. Call them inside [Guard], which catches damage
// to a file.
type Index struct {
	cache        Cache
	layers       []*layer // newest first
	changes      btree.Map[string, content]
	changedBytes int64
}

type damage struct{}

// Guard runs fn and reports false if it was stopped by a damaged index file.
func Guard(fn func()) (sound bool) {
	defer func() {
		cause := recover()
		if cause != nil && cause != (damage{}) {
			panic(cause)
		}
	}()
	fn()
	return true
}

// Get returns the value of a key.
func (x *Index) Get(key string) (value string, ok bool) {
	e, ok := x.changes.Get(key)
	for i := 0; !ok && i < len(x.layers); i++ {
		e, ok = x.layers[i].get(key)
	}
	if !ok || e.deleted {
		return "", false
	}
	return e.value, true
}

// Set gives a key a value.
func (x *Index) Set(key, value string) {
	_, replaced := x.changes.Set(key, content{value: value})
	if !replaced {
		x.changedBytes += int64(len(key) + len(value))
	}
}

// Delete removes a key if it exists.
func (x *Index) Delete(key string) { x.changes.Set(key, content{deleted: true}) }

// Scan yields the keys that have a prefix, in order, with their values. It may
// or may not see changes made while it runs.
func (x *Index) Scan(prefix string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for e := range x.merged(prefix, x.layers) {
			if !strings.HasPrefix(e.key, prefix) || !e.deleted && !yield(e.key, e.value) {
				return
			}
		}
	}
}

// A cursor returns the next entry of one sorted source.
type cursor func() (entry, bool)

// merged yields the newest entry of each key, from start on.
func (x *Index) merged(start string, layers []*layer) iter.Seq[entry] {
	type source struct {
		next  cursor
		head  entry
		alive bool
	}
	return func(yield func(entry) bool) {
		sources := append(make([]source, 0, len(layers)+1), source{next: x.changesFrom(start)})
		for _, l := range layers {
			sources = append(sources, source{next: l.from(start)})
		}
		for i := range sources {
			sources[i].head, sources[i].alive = sources[i].next()
		}
		for {
			var least entry
			found := false
			for i := range sources {
				if s := &sources[i]; s.alive && (!found || s.head.key < least.key) {
					least = s.head
					found = true
				}
			}
			if !found || !yield(least) {
				return
			}
			for i := range sources {
				if s := &sources[i]; s.alive && s.head.key == least.key {
					s.head, s.alive = s.next()
				}
			}
		}
	}
}

// changesFrom reads the tree in growing batches, since it cannot be changed
// during its own iteration.
func (x *Index) changesFrom(start string) cursor {
	var batch []entry
	size, at := 2, 0
	return func() (entry, bool) {
		if at == len(batch) {
			batch = batch[:0]
			at = 0
			size = min(2*size, 1024)
			x.changes.Ascend(start, func(key string, c content) bool {
				batch = append(batch, entry{key, c})
				return len(batch) < size
			})
			if len(batch) == 0 {
				return entry{}, false
			}
			start = batch[len(batch)-1].key + "\x00"
		}
		at++
		return batch[at-1], true
	}
}

// Close releases the index's files.
func (x *Index) Close() {
	for _, l := range x.layers {
		_ = l.file.Close()
	}
	x.layers = nil
}
