package index

import (
	"io/fs"
	"os"
	"slices"

	"github.com/google/btree"

	"github.com/stint/stint/internal/disk"
)

const (
	// A save rewrites a layer that is small, or not many times larger than what
	// is being saved above it. The stack stays shallow and rewrites of the large
	// layers are rare.
	smallLayer = 16 << 10
	growth     = 12

	maxLayers = 32
)

// A Cache is a directory of saved states.
type Cache struct {
	Dir disk.Dir
	// Version changes whenever the meaning of keys or values does. A state saved
	// under another version does not open.
	Version string
}

// New returns an empty index.
func (c Cache) New() *Index {
	return &Index{cache: c, changes: btree.NewG(16, func(a, b entry) bool { return a.key < b.key })}
}

// Open returns the state saved under a name, or nil if it is not there whole.
func (c Cache) Open(name string) *Index {
	x := c.New()
	for name != "" {
		l, err := openLayer(c.Dir.Join(name), c.Version, name)
		if err != nil {
			x.Close()
			return nil
		}
		x.layers, name = append(x.layers, l), l.below
		if len(x.layers) > maxLayers {
			x.Close()
			return nil
		}
	}
	return x
}

// OpenLatest returns the most recently saved state that is whole, or nil.
func (c Cache) OpenLatest() *Index {
	for range 3 { // a writer may replace the state between the listing and the opening
		files := c.files()
		if len(files) == 0 {
			break
		}
		slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
		for _, file := range files {
			if x := c.Open(file.Name()); x != nil {
				return x
			}
		}
	}
	return nil
}

func (c Cache) files() []fs.FileInfo {
	entries, _ := os.ReadDir(c.Dir.Path) // what cannot be listed is not cached
	var files []fs.FileInfo
	for _, e := range entries {
		if info, err := e.Info(); err == nil {
			files = append(files, info)
		}
	}
	return files
}

// Name returns the name of the saved state that x started from, if any.
func (x *Index) Name() string {
	if len(x.layers) == 0 {
		return ""
	}
	return x.layers[0].name
}

// Save stores the present state under a new name, and deletes the files that it
// does not need. Readers that have them open go on undisturbed. The caller
// keeps other savers out.
func (x *Index) Save(name string) error {
	rewritten, size := 0, x.changedBytes
	for rewritten < len(x.layers) && x.layers[rewritten].size < max(smallLayer, growth*(size-smallLayer/2)) {
		size += x.layers[rewritten].size
		rewritten++
	}
	kept, below := x.layers[rewritten:], ""
	if len(kept) > 0 {
		below = kept[0].name
	}
	err := x.cache.Dir.Publish(name, func(f *os.File) error {
		return writeLayer(f, x.cache.Version, name, below, func(yield func(entry) bool) {
			for e := range x.merged("", x.layers[:rewritten]) {
				if hidesNothing := e.deleted && below == ""; !hidesNothing && !yield(e) {
					return
				}
			}
		})
	})
	if err != nil {
		return err
	}
	files, err := os.ReadDir(x.cache.Dir.Path)
	for _, file := range files {
		if file.Name() != name && !slices.ContainsFunc(kept, func(l *layer) bool { return l.name == file.Name() }) {
			_ = os.Remove(x.cache.Dir.Join(file.Name())) // the next save tries again
		}
	}
	return err
}
