package scaffold

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/stint/stint/internal/lib/lists"
)

// diffContext is how many unchanged lines a diff shows around a change.
const diffContext = 3

// Diff returns the change to every file but the lock, as a unified diff.
func (c *Change) Diff() string {
	var out strings.Builder
	for _, f := range c.sorted() {
		if f.before.text != f.after.text {
			fmt.Fprintf(&out, "--- %s\n+++ %s\n", f.before.label("a/"+f.path), f.after.label("b/"+f.path))
			writeHunks(&out, diffLines(f.before.text, f.after.text))
		}
	}
	return out.String()
}

func (s state) label(name string) string {
	if !s.exists {
		return "/dev/null"
	}
	return name
}

// A diffLine is a line of either text, or of both.
type diffLine struct {
	op   diffmatchpatch.Operation
	text string
}

func (l diffLine) changed() bool { return l.op != diffmatchpatch.DiffEqual }

func (l diffLine) String() string {
	line := string("- +"[l.op-diffmatchpatch.DiffDelete]) + l.text
	if !strings.HasSuffix(line, "\n") {
		line += "\n\\ No newline at end of file\n"
	}
	return line
}

func diffLines(before, after string) (lines []diffLine) {
	differ := diffmatchpatch.New()
	old, next, texts := differ.DiffLinesToRunes(before, after)
	for _, d := range differ.DiffCharsToLines(differ.DiffMainRunes(old, next, false), texts) {
		for text := range strings.Lines(d.Text) {
			lines = append(lines, diffLine{d.Type, text})
		}
	}
	return lines
}

func writeHunks(out *strings.Builder, lines []diffLine) {
	shown := func(i int) bool {
		if i >= len(lines) {
			return false
		}
		nearby := lines[max(i-diffContext, 0):min(i+diffContext+1, len(lines))]
		return slices.ContainsFunc(nearby, diffLine.changed)
	}
	for from, to := 0, 0; from < len(lines); from = to + 1 {
		to = from
		for shown(to) {
			to++
		}
		if to == from {
			continue
		}
		before, hunk := lines[:from], lines[from:to]
		oldRange := lineRange(before, hunk, diffmatchpatch.DiffInsert)
		newRange := lineRange(before, hunk, diffmatchpatch.DiffDelete)
		fmt.Fprintf(out, "@@ -%s +%s @@\n", oldRange, newRange)
		for _, line := range hunk {
			out.WriteString(line.String())
		}
	}
}

// lineRange returns a hunk's "start,count" in the old text, which lacks the
// inserted lines, or in the new one, which lacks the deleted lines.
func lineRange(before, hunk []diffLine, lacks diffmatchpatch.Operation) string {
	count := func(lines []diffLine) int {
		return lists.Count(lines, func(l diffLine) bool { return l.op != lacks })
	}
	return fmt.Sprintf("%d,%d", count(before)+min(count(hunk), 1), count(hunk))
}
