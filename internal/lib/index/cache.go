package index

import (
	"os"
	"slices"

	"github.com/stint/stint/internal/lib/disk"
)

const (
	// A save rewrites a layer that is small, or not many times larger than what
	// is being saved above it. The stack stays shallow and rewrites of the large
	// layers are rare.
	smallLayer = 16 << 10
	growth     = 12
	// It also stays if it is larger by this much, or each batch edit would rewrite the whole index.
	largeLayer = 4 << 20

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
	return &Index{cache: c}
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
		x.layers = append(x.layers, l)
		name = l.below
		if len(x.layers) > maxLayers {
			x.Close()
			return nil
		}
	}
	return x
}

// OpenLatest returns the most recent state that is whole, or nil. A save deletes
// every file but its own layers, so the latest state is the one with most layers.
func (c Cache) OpenLatest() (latest *Index) {
	// A writer may replace the state between the listing and the opening.
	for tries := 0; latest == nil && tries < 3; tries++ {
		for _, name := range c.files() {
			x := c.Open(name)
			if x != nil && (latest == nil || len(x.layers) > len(latest.layers)) {
				x, latest = latest, x
			}
			if x != nil {
				x.Close()
			}
		}
	}
	return latest
}

func (c Cache) files() (names []string) {
	entries, _ := os.ReadDir(c.Dir.Path) // what cannot be listed is not cached
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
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
	rewritten := 0
	size := x.changedBytes
	for rewritten < len(x.layers) && x.layers[rewritten].size < max(smallLayer, min(growth*(size-smallLayer/2), largeLayer+size)) {
		size += x.layers[rewritten].size
		rewritten++
	}
	kept := x.layers[rewritten:]
	below := ""
	if len(kept) > 0 {
		below = kept[0].name
	}
	err := x.cache.Dir.Publish(name, func(f *os.File) error {
		return writeLayer(f, x.cache.Version, name, below, func(yield func(entry) bool) {
			for e := range x.merged("", x.layers[:rewritten]) {
				if e.deleted && below == "" {
					continue // there is no older value to hide
				}
				if !yield(e) {
					return
				}
			}
		})
	})
	if err != nil {
		return err
	}
	for _, file := range x.cache.files() {
		if file != name && !slices.ContainsFunc(kept, func(l *layer) bool { return l.name == file }) {
			_ = os.Remove(x.cache.Dir.Join(file)) // the next save tries again
		}
	}
	return nil
}
