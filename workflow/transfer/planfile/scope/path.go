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
	path string
	// isDoubtful is set for one that is mostly something else: a library, a route, or a paper behind the plan.
	isDoubtful bool
}

// nameOf returns the name that a word is. isQuoted tells that the word was a code span.
func nameOf(word string, isQuoted bool) (n name, ok bool) {
	p := patterns()
	if !strings.ContainsAny(word, `./\`) && !p.bareFile.MatchString(word) || strings.Contains(word, "://") {
		return name{}, false
	}
	word = inRepository(cleaned(word))
	if word == "" || isCode(word) || p.library.MatchString(word) {
		return name{}, false
	}
	rooted := strings.TrimLeft(word, "/")
	switch isInKnownFolder := p.knownFolder.MatchString(rooted); {
	case p.paper.MatchString(word), p.product.MatchString(word) && !isQuoted:
		return name{path: word, isDoubtful: true}, true
	case word == "README", word == "CHANGELOG":
		return name{path: word + "*"}, true
	case p.file.MatchString(word), p.bareFile.MatchString(path.Base(word)):
		return name{path: rooted, isDoubtful: word != rooted && isBare(rooted) && p.file.MatchString(word)}, true
	case word != rooted && (!isInKnownFolder || !isFolder(word)): // a route
		return name{}, false
	case isInKnownFolder:
		// Among plain words, "frontend/backend" is no path.
		isPath := isQuoted || strings.HasPrefix(rooted, "src/") || p.deepPath.MatchString(rooted)
		return name{path: rooted}, isPath
	case !isQuoted && word != strings.ToLower(word) && strings.Count(word, "/") == 1 && !strings.Contains(word, "."):
		return name{path: word, isDoubtful: true}, isFolder(word) // "JSON/" before a word of another script
	}
	isPath := p.folder.MatchString(word) || p.sourcePath.MatchString(word) || p.otherFile.MatchString(word)
	return name{path: word}, isPath
}

// isCode reports a piece of a program, such as a call or the name of a package.
func isCode(word string) bool {
	return strings.ContainsAny(word, "`<>=\"'\x00") || strings.HasPrefix(word, "@") ||
		strings.Count(word, "{") != strings.Count(word, "}") || strings.Count(word, "(") != strings.Count(word, ")")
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
