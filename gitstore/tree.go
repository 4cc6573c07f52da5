package gitstore

import (
	"errors"
	"slices"
	"strings"
)

const (
	fileMode = "100644"
	dirMode  = "40000"
)

type treeEntry struct {
	mode, name string
	id         ID
}

func (e treeEntry) isDir() bool { return e.mode == dirMode }

// A tree is a directory listing, in git's order.
type tree []treeEntry

func parseTree(data []byte, size hashSize) (tree, error) {
	entries := make(tree, 0, len(data)/32+1)
	for rest := string(data); rest != ""; {
		mode, afterMode, _ := strings.Cut(rest, " ")
		name, afterName, ok := strings.Cut(afterMode, "\x00")
		if !ok || len(afterName) < int(size) {
			return nil, errors.New("malformed tree")
		}
		entries = append(entries, treeEntry{mode: mode, name: name, id: ID(afterName[:size])})
		rest = afterName[size:]
	}
	return entries, nil
}

// find returns the entry of that name, or the zero entry.
func (t tree) find(name string) treeEntry {
	for _, e := range t {
		if e.name == name {
			return e
		}
	}
	return treeEntry{}
}

// with returns t with the given entries in place of those of the same name. An
// entry with no id removes its name.
func (t tree) with(updates map[string]treeEntry) tree {
	next := make(tree, 0, len(t)+len(updates))
	for _, e := range t {
		if _, replaced := updates[e.name]; !replaced {
			next = append(next, e)
		}
	}
	for _, e := range updates {
		if e.id != "" {
			next = append(next, e)
		}
	}
	slices.SortFunc(next, compareEntries)
	return next
}

// compareEntries orders as git does: a directory sorts as if a slash ended its name.
func compareEntries(a, b treeEntry) int {
	common := min(len(a.name), len(b.name))
	if order := strings.Compare(a.name[:common], b.name[:common]); order != 0 {
		return order
	}
	return a.byteAt(common) - b.byteAt(common)
}

func (e treeEntry) byteAt(i int) int {
	switch {
	case i < len(e.name):
		return int(e.name[i])
	case e.isDir():
		return '/'
	}
	return 0
}

func (t tree) encode() []byte {
	data := make([]byte, 0, 40*len(t))
	for _, e := range t {
		data = append(append(data, e.mode...), ' ')
		data = append(append(data, e.name...), 0)
		data = append(data, e.id...)
	}
	return data
}
