//go:build unix

package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Each line that a walk writes is a marker of its own. So where a line came
// from can be told from its text, with no diff or merge.

// A lineSet counts the lines of a tree, or of one side of a patch. A line keeps its
// identity when its file is renamed, so the path of each file counts as a line too.
type lineSet map[string]int

func (s lineSet) sorted() []string { return slices.Sorted(maps.Keys(s)) }

// without lists the lines that none of the other sets has.
func (s lineSet) without(others ...lineSet) []string {
	return slices.DeleteFunc(s.sorted(), func(line string) bool {
		return slices.ContainsFunc(others, func(other lineSet) bool { return other[line] > 0 })
	})
}

func countLines(text string) lineSet {
	found := lineSet{}
	for line := range strings.Lines(text) {
		found[strings.TrimSuffix(line, "\n")]++
	}
	return found
}

func (p place) linesAt(commit string) lineSet {
	contents, _ := p.command("git", "grep", "-h", "", commit).Output() // it fails if there are none
	return countLines(string(contents) + p.git("ls-tree", "-r", "--name-only", commit))
}

// linesOnDisk leaves the paths out.
func (p place) linesOnDisk() lineSet {
	found := lineSet{}
	for _, file := range p.markedFiles() {
		for _, line := range p.linesOf(file) {
			found[line]++
		}
	}
	return found
}

func (p place) markedFiles() (files []string) {
	for _, pattern := range []string{"*.txt", "dir/*.txt"} {
		found, err := fs.Glob(os.DirFS(p.dir), pattern)
		must(p.t, err)
		files = append(files, found...)
	}
	return files
}

func (p place) linesOf(file string) []string {
	data, err := os.ReadFile(filepath.Join(p.dir, file))
	must(p.t, err)
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}

func (p place) writeLines(file string, lines []string) {
	p.write(file, strings.Join(append(slices.Clone(lines), ""), "\n"))
}

// A shownPatch is a change as task diff --patch printed it.
type shownPatch struct {
	text           string
	added, removed lineSet
	// removedFrom names the file that each removed line was in.
	removedFrom map[string]string
}

// fromBase returns the patch without the part that shows the same change again, from a later commit.
func (p shownPatch) fromBase() shownPatch {
	first, _, _ := strings.Cut(p.text, "\n\n")
	return readShownPatch(first)
}

func readShownPatch(text string) shownPatch {
	patch := shownPatch{text: text, added: lineSet{}, removed: lineSet{}, removedFrom: map[string]string{}}
	var from, to string
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case strings.HasPrefix(line, "diff --git "):
			from, to, _ = strings.Cut(strings.TrimPrefix(line, "diff --git a/"), " b/")
			if from != to {
				patch.removed[from]++
				patch.added[to]++
			}
		case strings.HasPrefix(line, "deleted file "):
			patch.removed[from]++
		case strings.HasPrefix(line, "new file "):
			patch.added[to]++
		case strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "+++ "):
		case strings.HasPrefix(line, "-"):
			patch.removed[line[1:]]++
			patch.removedFrom[line[1:]] = from
		case strings.HasPrefix(line, "+"):
			patch.added[line[1:]]++
		}
	}
	return patch
}

// editAtRandom changes a checkout's files in one way, and returns the paths that it touched.
func (w *walk) editAtRandom(p place) []string {
	files := p.markedFiles()
	fresh := anyOf(w, "", "dir/") + w.marker() + ".txt"
	if len(files) < 2 || w.oneIn(8) {
		lines := []string{w.marker(), w.marker(), w.marker()}
		p.writeLines(fresh, lines)
		w.note(p, "create %s with %v", fresh, lines)
		return []string{fresh}
	}
	file := anyOf(w, files[0], anyOf(w, files...)) // one file is busy, so that changes meet
	switch w.random.IntN(16) {
	case 0:
		must(w.t, os.Remove(filepath.Join(p.dir, file)))
		w.note(p, "delete %s", file)
	case 1:
		p.writeLines(fresh, p.linesOf(file))
		must(w.t, os.Remove(filepath.Join(p.dir, file)))
		w.note(p, "rename %s to %s", file, fresh)
		return []string{file, fresh}
	default:
		w.editLines(p, file)
	}
	return []string{file}
}

// editLines adds, changes or deletes one line: near the top, where edits collide, or anywhere.
func (w *walk) editLines(p place, file string) {
	lines := p.linesOf(file)
	at := w.random.IntN(len(lines) + 1)
	if w.oneIn(4) {
		at = min(at, w.random.IntN(3))
	}
	end := min(at+w.random.IntN(2), len(lines))
	var written []string
	if end == at || !w.oneIn(3) {
		written = []string{w.marker()}
	}
	w.note(p, "edit %s at line %d: %v becomes %v", file, at+1, lines[at:end], written)
	p.writeLines(file, slices.Replace(lines, at, end, written...))
}

// resolveConflicts keeps both sides of each conflict in a checkout's files.
func (w *walk) resolveConflicts(p place) {
	for _, file := range p.markedFiles() {
		lines := p.linesOf(file)
		var kept []string
		for _, line := range lines {
			if strings.HasPrefix(line, "m") && !slices.Contains(kept, line) {
				kept = append(kept, line)
			}
		}
		if len(kept) != len(lines) {
			p.writeLines(file, kept)
			w.note(p, "resolve %s, keeping both sides", file)
		}
	}
}
