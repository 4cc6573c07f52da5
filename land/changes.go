package land

import (
	"slices"

	"github.com/stint/stint/workflow"
)

// changes lists files that differ between two trees.
type changes []workflow.FileDelta

func (c changes) paths() []string {
	paths := make([]string, len(c))
	for i, change := range c {
		paths[i] = change.Path
	}
	return paths
}

func (c changes) where(keep func(workflow.FileDelta) bool) changes {
	return slices.DeleteFunc(slices.Clone(c), func(change workflow.FileDelta) bool { return !keep(change) })
}

func (c changes) under(paths workflow.Paths) changes {
	return c.where(func(change workflow.FileDelta) bool { return paths.Cover(change.Path) })
}

func (c changes) outside(paths workflow.Paths) changes {
	return c.where(func(change workflow.FileDelta) bool { return !paths.Cover(change.Path) })
}

// ofOldFiles drops the changes that make a new file.
func (c changes) ofOldFiles() changes {
	return c.where(func(change workflow.FileDelta) bool { return change.Old != "" })
}

func (c changes) set() workflow.Paths { return workflow.NewPaths(c.paths()...) }

func (c changes) reversed() changes {
	c = slices.Clone(c)
	for i := range c {
		c[i].Old, c[i].New = c[i].New, c[i].Old
	}
	return c
}

// from returns the changes with other versions of their files as the old side.
func (c changes) from(old listing) changes {
	c = slices.Clone(c)
	for i := range c {
		c[i].Old = old[c[i].Path]
	}
	return c
}

// differingFrom keeps the changes whose new side a tree does not have.
func (c changes) differingFrom(files listing) changes {
	return c.where(func(change workflow.FileDelta) bool { return files[change.Path] != change.New })
}

// absentFrom keeps the changes whose old side is listed.
func (c changes) absentFrom(files listing) changes {
	return c.where(func(change workflow.FileDelta) bool {
		entry, found := files[change.Path]
		return found && entry == change.Old
	})
}

// versions is a set of files, each with a content.
type versions map[[2]string]bool

// add takes the new side of some changes.
func (v versions) add(c changes) {
	for _, change := range c {
		v[[2]string{change.Path, change.New}] = true
	}
}

// lacks keeps the changes whose new side is not in the set.
func (v versions) lacks(c changes) changes {
	return c.where(func(change workflow.FileDelta) bool { return !v[[2]string{change.Path, change.New}] })
}
