package scope

import (
	"path"
	"slices"
)

// Listed keeps only the files under a label or a heading such as "Files to modify".
func (f Finding) Listed() Finding {
	isOther := func(m mention) bool { return m.role != listed || !m.isPlain() || isFolder(m.path) }
	return Finding{mentions: slices.DeleteFunc(slices.Clone(f.mentions), isOther)}
}

// Names holds the last parts of some paths, and symbols.
type Names map[string]bool

// NamedBy returns what some tasks name.
func NamedBy(tasks []Finding) Names {
	isNamed := Names{}
	for _, task := range tasks {
		for _, m := range task.mentions {
			isNamed[path.Base(m.path)] = isNamed[path.Base(m.path)] || m.role >= mentioned
		}
		for _, symbol := range task.symbols {
			isNamed[symbol] = true
		}
	}
	return isNamed
}

// Without takes out the paths that are named, or whose folder is.
func (f Finding) Without(isNamed Names) Finding {
	isTaken := func(m mention) bool {
		return isNamed[path.Base(m.path)] || isNamed[stemOf(m.path)] || isNamed[path.Base(path.Dir(m.path))]
	}
	return Finding{mentions: slices.DeleteFunc(slices.Clone(f.mentions), isTaken)}
}

// With adds the paths of a list.
func (f Finding) With(list Finding) Finding {
	f.mentions = slices.Concat(f.mentions, list.mentions)
	return f
}

// NamesPath reports whether it has any that belongs to a scope by its words alone.
func (f Finding) NamesPath() bool { return slices.ContainsFunc(f.mentions, mention.isPlain) }

// Len counts the paths that it names.
func (f Finding) Len() int { return len(f.mentions) }
