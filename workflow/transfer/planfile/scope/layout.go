package scope

import (
	"path"
	"slices"
	"strings"
)

// A Layout is what is known of where the files of a project are: those that it has, and those that a plan names.
type Layout struct {
	project, plan tree
	// byStem holds the files that the plan changes, by their names without the extension.
	byStem map[string]string
	// isInFolder is set if some of the plan's paths start in a folder that is not the root.
	isInFolder bool
	// depth is that of the outermost container that the plan names, or of the project's src/.
	depth depth
}

// NewLayout learns from the files that a project has, and from all the paths of a plan.
func NewLayout(project []string, plan []Finding) Layout {
	l := Layout{project: newTree(), plan: newTree(), byStem: map[string]string{}}
	isNamed := map[string]bool{}
	for _, f := range plan {
		for _, m := range f.mentions {
			isNamed[path.Base(m.path)] = true
			if m.isPlain() || m.certainty == certain {
				l.plan.add(m.path)
				l.depth = max(l.depth, containerOf(m.path))
			}
			if stem := stemOf(m.path); m.isTarget() && m.certainty == certain && len(m.path) > len(l.byStem[stem]) {
				l.byStem[stem] = m.path
			}
		}
	}
	for _, file := range project {
		if !isNamed[path.Base(file)] {
			file = path.Dir(file) // a large project has far fewer folders than files
		}
		l.project.add(file)
	}
	l.isInFolder = l.plan.rooted["src"] && !l.isPlaced("src/")
	if l.project.rooted["src"] {
		l.depth = max(l.depth, inPackage)
	}
	return l
}

// Scope returns the places that a task works in, and whether it names others too. A file or a folder whose place
// is not known may be anywhere.
func (l Layout) Scope(f Finding) (scope []string, leavesOut bool) {
	files := withoutAliases(l.filesOf(f))
	isTaken := endsOf(files)
	for _, file := range files {
		isTaken[file] = true
		scope = append(scope, l.token(file))
	}
	isLeftOut := func(m mention) bool { return m.role != covered && !isTaken[m.path] && l.isPath(m) }
	return scope, slices.ContainsFunc(f.mentions, isLeftOut)
}

// filesOf returns none for a task on code that names no code, and only in passing a file such as README.md. That
// scope would shut out the real work.
func (l Layout) filesOf(f Finding) (files []string) {
	isKnown := false
	for _, m := range f.mentions {
		if l.takes(m) {
			files = append(files, m.path)
			isKnown = isKnown || m.leads || m.role == listed || !isSideFile(m.path, f.title)
		}
	}
	if !isKnown {
		return nil
	}
	for _, symbol := range f.symbols {
		if file := l.byStem[symbol]; file != "" {
			files = append(files, file)
		}
	}
	return files
}

func (l Layout) takes(m mention) bool {
	return m.isPlain() || m.role >= mentioned && (l.isPath(m) || m.isTarget() && m.certainty != spaced && l.startsInRoot(m.path))
}

// isPath reports a name that is one of the project's, whatever the task does with it.
func (l Layout) isPath(m mention) bool {
	return m.certainty == certain || m.certainty != paper && l.has(m.path)
}

func (l Layout) has(file string) bool { return l.project.has(file) || l.plan.has(file) }

func (l Layout) startsInRoot(file string) bool {
	return l.project.rooted[firstFolder(file)] || l.plan.rooted[firstFolder(file)]
}

// isPlaced reports a path that starts at the root of the repository. The project tells, by the longest start of
// the path that it has. Else it does unless the plan shows its first folder inside another, or a place for it.
func (l Layout) isPlaced(file string) bool {
	first := firstFolder(file)
	if first == "" {
		return l.project.rooted[file] && !l.project.nested[file]
	}
	if l.plan.nested[file] && !l.project.rooted[file] {
		return false
	}
	for start := strings.TrimSuffix(file, "/"); start != "."; start = path.Dir(start) {
		if l.project.has(start) {
			return l.project.rooted[start]
		}
	}
	isAlone := file == first+"/" && !patterns().knownFolder.MatchString(file)
	return !isAlone && !l.isInFolder && !l.plan.nested[first] && depthOf(file) >= l.depth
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

// A tree holds files and their folders. Of a/b/c.go, a and a/b are rooted, and b, b/c.go and c.go are nested.
type tree struct{ rooted, nested map[string]bool }

func newTree() tree { return tree{rooted: map[string]bool{}, nested: map[string]bool{}} }

func (t tree) add(file string) {
	for file = path.Clean(file); file != "." && file != "/" && !t.rooted[file]; file = path.Dir(file) {
		t.rooted[file] = true
		for _, rest, more := strings.Cut(file, "/"); more; _, rest, more = strings.Cut(rest, "/") {
			t.nested[rest] = true
		}
	}
}

func (t tree) has(file string) bool {
	file = strings.TrimSuffix(file, "/")
	return t.rooted[file] || t.nested[file]
}

// A depth is how far out a folder usually is: models/ may be in src/, and src/ in packages/web/.
type depth int

const (
	inSources depth = iota
	inPackage
	inRoot
)

func depthOf(file string) depth {
	switch p := patterns(); {
	case p.packages.MatchString(file), p.rootFolder.MatchString(file), strings.Contains(file, "/src/"):
		return inRoot
	case p.knownFolder.MatchString(file):
		return inPackage
	}
	return inSources
}

// containerOf returns the depth of a path's first folder, if that is one which holds the project's code.
func containerOf(file string) depth {
	if p := patterns(); p.packages.MatchString(file) || p.sources.MatchString(file) {
		return depthOf(file)
	}
	return inSources
}

// withoutAliases takes out the paths that are only another way to name one of a list.
func withoutAliases(files []string) (kept []string) {
	isKnown := endsOf(files)
	for _, file := range files {
		if !isKnown[file] {
			kept = append(kept, file)
		}
		isKnown[file] = true
	}
	return kept
}

// endsOf returns the shorter ways to name some paths: b/c.go, **/b/c.go, c.go and c* for a/b/c.go.
func endsOf(files []string) map[string]bool {
	ends := map[string]bool{}
	for _, file := range files {
		for _, rest, more := strings.Cut(file, "/"); more; _, rest, more = strings.Cut(rest, "/") {
			ends[rest] = !patterns().knownFolder.MatchString(rest) // src/c.go may well be another than old/src/c.go
			ends["**/"+rest] = ends["**/"+rest] || file != "**/"+rest
		}
		if stem, _, found := strings.Cut(path.Base(file), "."); found {
			ends[stem+"*"] = true
		}
	}
	return ends
}
