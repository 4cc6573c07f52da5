package merge3

import (
	"iter"
	"strings"
)

// Partial yields base with each selection of the edits that turn it into next, starting with all of them.
// There are 2ⁿ for n edits, so stop early. Each slice is valid only until the next.
func Partial(base, next string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		old := strings.SplitAfter(base, "\n")
		edits := hunks(old, strings.SplitAfter(next, "\n"))
		var text []byte
		add := func(lines []string) {
			for _, line := range lines {
				text = append(text, line...)
			}
		}
		for leftOut := range uint64(1) << min(len(edits), 63) {
			text = text[:0]
			done := 0
			for i, h := range edits {
				if leftOut>>i&1 == 0 {
					add(old[done:h.start])
					add(h.lines)
					done = h.end
				}
			}
			add(old[done:])
			if !yield(text) {
				return
			}
		}
	}
}
