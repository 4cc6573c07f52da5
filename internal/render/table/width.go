package table

import (
	"strings"

	"github.com/rivo/uniseg"
)

// These measure in terminal cells, in which many scripts and emoji take two.

func cellsOf(s string) int { return uniseg.StringWidth(s) }

func pad(s string, width int) string {
	return s + strings.Repeat(" ", max(0, width-uniseg.StringWidth(s)))
}

// Fit cuts or pads one line of safe text to exactly a width.
func Fit(s string, width int) string { return pad(clip(s, width), width) }

func clip(s string, width int) string {
	if uniseg.StringWidth(s) <= width {
		return s
	}
	head, _ := split(s, width-1)
	return head + "…"
}

// split cuts off as many whole characters as fit a width.
func split(s string, width int) (head, rest string) {
	for rest, state := s, -1; rest != ""; {
		_, after, cells, next := uniseg.FirstGraphemeClusterInString(rest, state)
		width -= cells
		if width < 0 {
			return s[:len(s)-len(rest)], rest
		}
		rest = after
		state = next
	}
	return s, ""
}

// Wrap breaks a text into lines, at spaces where it can. Too small a width means none.
func Wrap(s string, width int) (lines []string) {
	for line := range strings.SplitSeq(strings.TrimRight(s, "\n"), "\n") {
		for width >= narrowest {
			head, rest := split(line, width)
			if rest == "" {
				break
			}
			if space := strings.LastIndexByte(head, ' '); space > 0 && rest[0] != ' ' {
				head = head[:space]
			}
			lines = append(lines, head)
			line = strings.TrimLeft(line[len(head):], " ")
		}
		lines = append(lines, line)
	}
	return lines
}
