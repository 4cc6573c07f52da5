package scope

import (
	"path"
	"strings"
)

// longestPath bounds the words that are looked at, and so the work for each.
const longestPath = 300

// A name is a word that may stand for a file or a folder.
type name struct {
	// path ends in a slash if it is known to be a folder.
	path      string
	certainty certainty
}

// A certainty is how much a word looks like a path of the project.
type certainty int

const (
	noPath certainty = iota
	// spaced is a code span with spaces, which counts only if the project has just that file.
	spaced
	// unlikely is one such as `tools/list` or `.active`, which is mostly a piece of code.
	unlikely
	// paper is one behind the plan, such as spec.md, which is there but seldom changes.
	paper
	// doubtful is one that is often something else: a library, a route, or what a program writes as it runs.
	doubtful
	certain
)

// nameOf returns the name that a word is, if any. isQuoted tells that the word was a code span.
func nameOf(word string, isQuoted bool) name {
	p := patterns()
	if !strings.ContainsAny(word, `./\`) && !p.bareFile.MatchString(word) || strings.Contains(word, "://") || strings.Contains(word, "/:") {
		return name{}
	}
	isImport := strings.HasPrefix(word, "../")
	word = inRepository(cleaned(word))
	file := strings.TrimLeft(word, "/")
	if file == "" || isCode(word) || p.library.MatchString(word) {
		return name{}
	}
	n := name{path: file, certainty: certaintyOf(file, isQuoted)}
	if file != word {
		n.certainty = min(n.certainty, afterSlash(file))
	} else if isImport {
		n.certainty = min(n.certainty, doubtful)
	}
	switch {
	case n.certainty == noPath:
		return name{}
	case file == "README", file == "CHANGELOG":
		n.path += "*"
	}
	return n
}

func certaintyOf(file string, isQuoted bool) certainty {
	switch p, isKnown := patterns(), patterns().knownFolder.MatchString(file); {
	case p.paper.MatchString(file):
		return paper
	case p.output.MatchString(file):
		return unlikely
	case p.dataFile.MatchString(file) && !p.usualFile.MatchString(file), p.product.MatchString(file) && !isQuoted:
		return doubtful
	case p.bareFile.MatchString(path.Base(file)), p.usualFile.MatchString(file):
		return certain
	case p.file.MatchString(file), p.sourcePath.MatchString(file) && (isQuoted || !isKnown), isKnown && p.otherFile.MatchString(file):
		return certain
	case p.folder.MatchString(file) && (isKnown || isQuoted && strings.Count(file, "/") > 1):
		return certain
	case p.folder.MatchString(file), p.otherFile.MatchString(file):
		return doubtful
	case isKnown && isQuoted && p.anyPath.MatchString(file):
		return certain
	case isKnown && p.deepPath.MatchString(file): // among plain words, "frontend/backend" is no path
		return doubtful
	case isQuoted && p.anyPath.MatchString(file) && strings.Contains(file, "/{"):
		return doubtful
	case isQuoted && p.anyPath.MatchString(file) && !p.file.MatchString("a"+file): // no bare extension
		return unlikely
	}
	return noPath
}

// afterSlash returns the most that a path can be if it was written with a slash before it, as a route is.
func afterSlash(file string) certainty {
	switch p := patterns(); {
	case isFolder(file) && p.knownFolder.MatchString(file) && strings.Count(file, "/") > 1:
		return certain
	case p.bareFile.MatchString(path.Base(file)), p.knownFolder.MatchString(file) && p.file.MatchString(file):
		return certain
	case p.file.MatchString(file) && !p.served.MatchString(file):
		return doubtful
	case p.file.MatchString(file):
		return unlikely
	}
	return noPath
}

// isCode reports a piece of a program, such as a call or the name of a package.
func isCode(word string) bool {
	return strings.ContainsAny(word, "`<>=\"'\x00") || strings.IndexAny(word, "@!·") == 0 ||
		strings.Count(word, "{") != strings.Count(word, "}") || strings.Count(word, "(") != strings.Count(word, ")")
}

// cleaned takes off what follows a path, such as a line number, and makes a placeholder a glob.
func cleaned(word string) string {
	word = strings.NewReplacer(`\_`, "_", `\[`, "[", `\]`, "]", `\`, "/").Replace(word)
	if len(word) > 2 && word[1:3] == ":/" { // a drive
		word = "/home" + word[2:]
	}
	if folder, isPattern := strings.CutSuffix(word, "/..."); isPattern && !strings.HasPrefix(word, ".") {
		word = folder + "/"
	}
	if at := strings.LastIndex(word, "::"); at > 0 && !strings.ContainsAny(word[:at], "./") { // a namespace
		word = word[at+len("::"):]
	}
	word, _, _ = strings.Cut(word, ":")
	word, _, _ = strings.Cut(word, "#")
	return patterns().placeholder.ReplaceAllString(strings.TrimPrefix(word, "./"), "*")
}

// inRepository returns "" for a path outside of any repository. Of one that starts somewhere unknown, such as the
// author's home, it returns the end: from a folder such as src/ on, or else the name of the file.
func inRepository(word string) string {
	switch p := patterns(); {
	case p.system.MatchString(word):
		return ""
	case p.unknownStart.MatchString(word):
		if m := p.usualEnd.FindStringSubmatch(word); m != nil {
			return "**/" + m[1]
		}
		return word[strings.LastIndexByte(word, '/')+1:]
	}
	return word
}

func isFolder(file string) bool { return strings.HasSuffix(file, "/") }

func isBare(file string) bool { return !strings.Contains(file, "/") }

func isTestFile(file string) bool { return patterns().testFile.MatchString(file) }

// firstFolder returns "" for a bare name.
func firstFolder(file string) string { return file[:max(strings.IndexByte(file, '/'), 0)] }

// isSideFile reports a file of docs or settings, in a task whose title is on something else.
func isSideFile(file, title string) bool {
	p := patterns()
	return p.docFile.MatchString(file) && !p.docWork.MatchString(title) ||
		p.settingsFile.MatchString(file) && !p.settingsWork.MatchString(title)
}

func stemOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
