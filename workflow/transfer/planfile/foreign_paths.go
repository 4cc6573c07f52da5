package planfile

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/stint/stint/internal/lib/lists"
)

// A pathFinder makes scopes of the paths that a plan names. It holds each run of folders that the plan shows
// inside another: after app/gui/tabs/a.py, gui/tabs/ is no folder of the root.
type pathFinder map[string]bool

func newPathFinder(steps []*step) pathFinder {
	inner := pathFinder{}
	for _, s := range steps {
		for _, name := range pathsIn(s.lines()) {
			if !isPlaced(name) {
				continue
			}
			for _, rest, more := strings.Cut(name, "/"); more; _, rest, more = strings.Cut(rest, "/") {
				inner[rest] = true
				inner[path.Dir(rest)+"/"] = true
			}
		}
	}
	return inner
}

// in returns the scope of some lines. A file or a folder whose place is not told may be anywhere.
func (inner pathFinder) in(lines []string) []string {
	var placed, unplaced []string
	for _, name := range pathsIn(lines) {
		switch {
		case isPlaced(name) && !inner[name]:
			placed = append(placed, name)
		case strings.HasSuffix(name, "/"):
			unplaced = append(unplaced, name+"**")
		case isPlaced(name):
			unplaced = append(unplaced, name)
		default:
			unplaced = append(unplaced, path.Base(name))
		}
	}
	for _, name := range unplaced {
		if !slices.ContainsFunc(placed, func(other string) bool { return strings.HasSuffix(other, "/"+name) }) {
			placed = append(placed, "**/"+name)
		}
	}
	return lists.Tokens(placed)
}

// isPlaced reports a path that seems to start at the root of the repository.
func isPlaced(name string) bool {
	inFolder := strings.Contains(strings.TrimSuffix(name, "/"), "/") || patterns().folder.MatchString(name)
	return inFolder && strings.IndexAny(name, "/~") != 0 && !strings.Contains(name, "..")
}

func pathsIn(lines []string) (names []string) {
	for _, line := range lines {
		for word := range strings.FieldsFuncSeq(line, endsPath) {
			if name := pathOf(word); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

// isUnspaced reports a letter of a script that puts no space before the name of a file.
func isUnspaced(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

func endsPath(r rune) bool { return strings.ContainsRune(" \t,;|\"'，。：（）、", r) }

// pathOf returns the path that a word is, or "".
func pathOf(word string) string {
	if _, target, isLink := strings.Cut(word, "]("); isLink {
		word = target
	}
	if strings.Contains(word, "://") {
		return ""
	}
	quoted := strings.Contains(word, "`")
	word = strings.ReplaceAll(strings.TrimRight(strings.TrimLeft(word, "(`["), ".:)`]!?"), `\`, "/")
	if len(word) > 2 && word[1:3] == ":/" { // a drive
		word = word[2:]
	}
	if !quoted && !strings.Contains(word, "/") {
		word = word[len(strings.TrimRightFunc(word, func(r rune) bool { return !isUnspaced(r) })):]
	}
	word, _, _ = strings.Cut(word, ":") // line numbers
	word, _, _ = strings.Cut(strings.TrimPrefix(word, "./"), "#")
	p := patterns()
	isFolder := strings.HasSuffix(word, "/") && strings.IndexAny(word, "/~.") != 0 || quoted && p.folder.MatchString(word)
	if !isFolder && !p.file.MatchString(word) || p.notFile.MatchString(word) || strings.ContainsAny(word, "`<>=$@{}\x00") {
		return ""
	}
	return strings.NewReplacer("[", "?", "]", "?").Replace(word) // a route such as [id] is no class of letters
}
