package scope

import (
	"path"
	"slices"
	"strings"
)

// A name is a word that may stand for a file or a folder.
type name struct {
	// path ends in a slash if it is known to be a folder.
	path string
	// isDoubtful is set for one that mostly means something else: a library, or a paper that the plan was made from.
	isDoubtful bool
}

// nameOf returns the name that a word is. isQuoted tells that the word was a code span.
func nameOf(word string, isQuoted bool) (n name, ok bool) {
	if !strings.ContainsAny(word, `./\`) && !patterns().bareFile.MatchString(word) || strings.Contains(word, "://") {
		return name{}, false
	}
	p := patterns()
	word = inRepository(cleaned(word))
	if word == "" || strings.ContainsAny(word, "`<>=\"'\x00") || strings.HasPrefix(word, "@") || p.library.MatchString(word) ||
		strings.Count(word, "{") != strings.Count(word, "}") || strings.Count(word, "(") != strings.Count(word, ")") {
		return name{}, false
	}
	rooted := strings.TrimLeft(word, "/")
	switch isInKnownFolder := p.knownFolder.MatchString(rooted); {
	case p.paper.MatchString(word), p.product.MatchString(word) && !isQuoted:
		return name{path: word, isDoubtful: true}, true
	case word == "README", word == "CHANGELOG":
		return name{path: word + "*"}, true
	case p.file.MatchString(word), p.bareFile.MatchString(path.Base(word)):
		return name{path: rooted}, true
	case word != rooted && !(isInKnownFolder && isFolder(word)): // a route
		return name{}, false
	case isInKnownFolder:
		// Among plain words, "frontend/backend" is no path.
		isPath := isQuoted || strings.HasPrefix(rooted, "src/") || p.deepPath.MatchString(rooted)
		return name{path: rooted}, isPath
	case !isQuoted && word != strings.ToLower(word) && strings.Count(word, "/") == 1 && !strings.Contains(word, "."):
		return name{path: word, isDoubtful: true}, isFolder(word) // "JSON/" before a word of another script
	}
	return name{path: word}, p.folder.MatchString(word) || p.sourcePath.MatchString(word) || isQuoted && p.otherFile.MatchString(word)
}

// cleaned takes off what follows a path, such as a line number, and makes a placeholder a glob.
func cleaned(word string) string {
	word = strings.NewReplacer(`\_`, "_", `\[`, "[", `\]`, "]", `\`, "/").Replace(word)
	if len(word) > 2 && word[1:3] == ":/" { // a drive
		word = "/home" + word[2:]
	}
	word, _, _ = strings.Cut(word, ":")
	word, _, _ = strings.Cut(word, "#")
	return patterns().placeholder.ReplaceAllString(strings.TrimPrefix(word, "./"), "*")
}

// inRepository returns "" for a path outside of any repository. Of one that starts somewhere unknown, such as the
// author's home, it returns the name of the file.
func inRepository(word string) string {
	switch p := patterns(); {
	case p.system.MatchString(word):
		return ""
	case p.unknownStart.MatchString(word):
		return word[strings.LastIndexByte(word, '/')+1:]
	}
	return word
}

func isFolder(file string) bool { return strings.HasSuffix(file, "/") }

func isBare(file string) bool { return !strings.Contains(file, "/") }

// A Layout holds each run of folders that a plan shows inside another: after app/gui/tabs/a.py, gui/tabs/ is no
// folder of the root.
type Layout struct{ inner map[string]bool }

// longestPath bounds the words that are looked at, and so the work for each.
const longestPath = 300

// NewLayout learns from all the paths of a plan.
func NewLayout(findings []Finding) Layout {
	inner, outer := map[string]bool{}, map[string]bool{}
	for _, f := range findings {
		for _, file := range f.named {
			outer[path.Dir(file)+"/"] = outer[path.Dir(file)+"/"] || patterns().knownFolder.MatchString(file)
			for _, rest, more := strings.Cut(file, "/"); more; _, rest, more = strings.Cut(rest, "/") {
				inner[path.Dir(rest)+"/"] = true
			}
		}
	}
	for folder, isKnown := range outer {
		if isKnown && strings.Count(folder, "/") == 1 { // there may well be both tests/ and web/tests/
			delete(inner, folder)
		}
	}
	return Layout{inner}
}

// isPlaced reports a path that seems to start at the root of the repository.
func (l Layout) isPlaced(file string) bool {
	isDeep := !isBare(strings.TrimSuffix(file, "/"))
	return (isDeep || patterns().knownFolder.MatchString(file)) && !l.inner[path.Dir(file)+"/"]
}

// Scope returns the places that a task changes. A file or a folder whose place is not told may be anywhere.
func (l Layout) Scope(f Finding) (scope []string) {
	ends := endsOf(f.changed)
	seen := map[string]bool{}
	for _, file := range f.changed {
		if !ends[file] && !seen[file] {
			scope = append(scope, l.token(file))
		}
		seen[file] = true
	}
	return scope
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
			ends[rest] = true
		}
		if stem, _, found := strings.Cut(path.Base(file), "."); found {
			ends[stem+"*"] = true
		}
	}
	return ends
}

// IsUnclear reports whether the task names a path of which it cannot be told whether it changes it.
func (f Finding) IsUnclear() bool {
	known := endsOf(f.changed)
	for _, file := range f.changed {
		known[file] = true
	}
	return slices.ContainsFunc(f.unclear, func(file string) bool { return !known[file] && !known[path.Base(file)] })
}
