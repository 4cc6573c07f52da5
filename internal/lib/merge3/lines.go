// Package merge3 merges two versions of a text or a JSON object, given the
// version that both started from. Where they clash, theirs stays. It touches no
// file, and does not know what the fields mean.
package merge3

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// A hunk replaces the base's lines from start up to end.
type hunk struct {
	start, end int
	lines      []string
}

// Lines merges by line. It reports false if both changed one line, or added
// different lines at one place.
func Lines(base, ours, theirs string) (merged string, clean bool) {
	old := strings.Split(base, "\n")
	edits := slices.Concat(hunks(old, strings.Split(ours, "\n")), hunks(old, strings.Split(theirs, "\n")))
	slices.SortStableFunc(edits, func(a, b hunk) int {
		return slices.Compare([]int{a.start, a.end}, []int{b.start, b.end})
	})
	edits = slices.CompactFunc(edits, func(a, b hunk) bool {
		return a.start == b.start && a.end == b.end && slices.Equal(a.lines, b.lines)
	})
	var lines []string
	done := 0
	for i, h := range edits {
		if h.start < done || i > 0 && edits[i-1].start == h.end {
			return theirs, false
		}
		lines = append(lines, old[done:h.start]...)
		lines = append(lines, h.lines...)
		done = h.end
	}
	return strings.Join(append(lines, old[done:]...), "\n"), true
}

func hunks(old, next []string) (found []hunk) {
	symbols := map[string]rune{}
	var from, to int // lines of old and of next that are accounted for
	open := false
	for _, diff := range diffmatchpatch.New().DiffMainRunes(symbolsOf(old, symbols), symbolsOf(next, symbols), false) {
		n := utf8.RuneCountInString(diff.Text)
		if diff.Type == diffmatchpatch.DiffEqual {
			from += n
			to += n
			open = false
			continue
		}
		if !open {
			found = append(found, hunk{start: from, end: from})
			open = true
		}
		h := &found[len(found)-1]
		if diff.Type == diffmatchpatch.DiffDelete {
			from += n
			h.end = from
		} else {
			h.lines = append(h.lines, next[to:to+n]...)
			to += n
		}
	}
	return found
}

// symbolsOf gives each distinct line a character, for a diff that compares characters.
func symbolsOf(lines []string, symbols map[string]rune) []rune {
	const first = 0x10000 // past the surrogates, which are no characters
	runes := make([]rune, len(lines))
	for i, line := range lines {
		if symbols[line] == 0 {
			symbols[line] = first + rune(len(symbols))
		}
		runes[i] = symbols[line]
	}
	return runes
}
