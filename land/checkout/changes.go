package checkout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stint/stint/workflow/record"
)

// Changes lists files that differ between two trees, by path.
type Changes []record.FileDelta

// Paths lists the files.
func (c Changes) Paths() []string {
	paths := make([]string, len(c))
	for i, change := range c {
		paths[i] = change.Path
	}
	return paths
}

// Set returns the files as a set.
func (c Changes) Set() record.Paths { return record.NewPaths(c.Paths()...) }

// Where keeps the changes that pass a test.
func (c Changes) Where(keep func(record.FileDelta) bool) Changes {
	return slices.DeleteFunc(slices.Clone(c), func(change record.FileDelta) bool { return !keep(change) })
}

// Under keeps the changes to files that some paths cover.
func (c Changes) Under(paths record.Paths) Changes {
	return c.Where(func(change record.FileDelta) bool { return paths.Cover(change.Path) })
}

// Outside drops the changes to files that some paths cover.
func (c Changes) Outside(paths record.Paths) Changes {
	return c.Where(func(change record.FileDelta) bool { return !paths.Cover(change.Path) })
}

// OfOldFiles drops the changes that make a new file.
func (c Changes) OfOldFiles() Changes {
	return c.Where(func(change record.FileDelta) bool { return change.Old != "" })
}

// Reversed returns the changes that undo these.
func (c Changes) Reversed() Changes {
	c = slices.Clone(c)
	for i := range c {
		c[i].Old, c[i].New = c[i].New, c[i].Old
	}
	return c
}

// Then returns these changes and some later ones, with each file once and the lines of both counted.
func (c Changes) Then(later Changes) Changes {
	all := append(Changes{}, c...)
	places := map[string]int{}
	for i, change := range c {
		places[change.Path] = i
	}
	for _, change := range later {
		i, again := places[change.Path]
		if !again {
			all = append(all, change)
			continue
		}
		all[i].From = cmp.Or(all[i].From, change.From)
		all[i].New = change.New
		all[i].Added += change.Added
		all[i].Deleted += change.Deleted
		all[i].Binary = all[i].Binary || change.Binary
	}
	all.sort()
	return all
}

func (c Changes) sort() {
	slices.SortFunc(c, func(a, b record.FileDelta) int { return strings.Compare(a.Path, b.Path) })
}

// Versions is a set of files, each with a content.
type Versions map[version]bool

type version struct{ path, entry string }

// Add takes the new side of some changes.
func (v Versions) Add(c Changes) {
	for _, change := range c {
		v[version{change.Path, change.New}] = true
	}
}

// Has reports whether the set has a file with a content.
func (v Versions) Has(path, entry string) bool { return v[version{path, entry}] }

// Lacks keeps the changes whose new side is not in the set.
func (v Versions) Lacks(c Changes) Changes {
	return c.Where(func(change record.FileDelta) bool { return !v.Has(change.Path, change.New) })
}

// IsSubmodule reports whether one side of a change is a pointer to a commit of another repository.
func IsSubmodule(entry string) bool { return strings.HasPrefix(entry, "160000 ") }

// objectOf returns the id in one side of a change.
func objectOf(entry string) string { return entry[strings.IndexByte(entry, ' ')+1:] }
