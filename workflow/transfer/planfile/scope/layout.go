package scope

import (
	"path"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
)

// A Layout holds each run of folders that a plan shows inside another: after app/gui/tabs/a.py, gui/tabs/ is no
// folder of the root.
type Layout struct{ inner map[string]bool }

// NewLayout learns from all the paths of a plan.
func NewLayout(findings []Finding) Layout {
	inner, known := map[string]bool{}, map[string]bool{}
	for _, f := range findings {
		for _, file := range slices.Concat(f.places, f.leftOut) {
			known[patterns().knownFolder.FindString(file)] = true
			for _, rest, more := strings.Cut(file, "/"); more; _, rest, more = strings.Cut(rest, "/") {
				if folder := path.Dir(rest) + "/"; !strings.HasPrefix(file, folder) {
					inner[folder] = true
				}
			}
		}
	}
	for folder := range known {
		delete(inner, folder) // there may well be both tests/ and web/tests/
	}
	return Layout{inner}
}

// isPlaced reports a path that seems to start at the root of the repository.
func (l Layout) isPlaced(file string) bool {
	isDeep := !isBare(strings.TrimSuffix(file, "/"))
	return (isDeep || patterns().knownFolder.MatchString(file)) && !l.inner[path.Dir(file)+"/"]
}

// Scope returns the places that a task works in. A file or a folder whose place is not told may be anywhere.
func (l Layout) Scope(f Finding) []string { return lists.Map(shortest(f.places), l.token) }

// shortest returns a list of paths without those that are only another way to name one of them.
func shortest(files []string) (kept []string) {
	isKnown := endsOf(files)
	for _, file := range files {
		if !isKnown[file] {
			kept = append(kept, file)
		}
		isKnown[file] = true
	}
	return kept
}

func (l Layout) token(file string) string {
	if !l.isPlaced(file) && !strings.HasPrefix(file, "**/") {
		file = "**/" + file
	}
	if !strings.ContainsAny(file, "*{") {
		return file
	}
	if isFolder(file) {
		file += "**"
	}
	return strings.NewReplacer("[", "?", "]", "?").Replace(file) // in a glob, a route's [id] would be a class of letters
}

// endsOf returns the shorter ways to name some paths: b/c.go, c.go and c* for a/b/c.go.
func endsOf(files []string) map[string]bool {
	ends := map[string]bool{}
	for _, file := range files {
		for _, rest, more := strings.Cut(file, "/"); more; _, rest, more = strings.Cut(rest, "/") {
			ends[rest] = !patterns().knownFolder.MatchString(rest) // src/c.go may well be another than old/src/c.go
		}
		if stem, _, found := strings.Cut(path.Base(file), "."); found {
			ends[stem+"*"] = true
		}
	}
	return ends
}
