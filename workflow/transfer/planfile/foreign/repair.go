package foreign

import (
	"strings"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

func isMarkdown(language string) bool {
	return language == "markdown" || language == "md"
}

// withoutMargin takes off the indentation that a copy from a terminal has, where no heading or item is at the margin.
func withoutMargin(text string) string {
	const codeIndent = 4
	margin := len(text)
	for line := range syntax.Lines(text) {
		if strings.IndexAny(strings.TrimSpace(line.Text), "#-*+0123456789`") == 0 {
			margin = min(margin, line.Indent())
		}
	}
	if margin < codeIndent || margin == len(text) {
		return text
	}
	return syntax.Dedent(text, margin)
}

// withNestedFences lengthens the fence of a block of Markdown that holds code. As typed, the inner block's end
// would end the outer one, and the rest of the example would be taken for the plan's own headings.
func withNestedFences(text string) string {
	lines := strings.Split(text, "\n")
	outer, depth, isNested := 0, 0, false
	for line := range syntax.Lines(text) {
		fence, info := syntax.CutFence(line.Text)
		switch {
		case fence != "```":
		case depth == 0 && isMarkdown(info):
			outer = line.Offset
			depth = 1
			isNested = false
		case depth > 0 && (info != "" || looksLikeStart(lines, line.Offset)):
			depth++
			isNested = true
		case depth > 0:
			depth--
			if depth == 0 && isNested {
				lines[outer] = strings.Replace(lines[outer], "`", "``", 1)
				lines[line.Offset] = strings.Replace(line.Text, "`", "``", 1)
			}
		}
	}
	return strings.Join(lines, "\n")
}

// withoutStrayFences takes out the end of a code block that has no start, where a heading follows. As typed, it
// would start a block, and hide the steps after it.
func withoutStrayFences(text string) string {
	lines := strings.Split(text, "\n")
	open := ""
	for i, line := range lines {
		switch fence, info := syntax.CutFence(line); {
		case fence == "":
		case open != "":
			if info == "" && strings.HasPrefix(fence, open) {
				open = ""
			}
		case info == "" && i > 0 && i+2 < len(lines) && strings.TrimSpace(lines[i+1]) == "" && strings.HasPrefix(lines[i+2], "##"):
			lines[i] = ""
		default:
			open = fence
		}
	}
	return strings.Join(lines, "\n")
}

// looksLikeStart reports a fence that follows a gap or a colon, and has text right after it.
func looksLikeStart(lines []string, at int) bool {
	before := strings.TrimSpace(lines[at-1])
	return (before == "" || strings.HasSuffix(before, ":")) && at+1 < len(lines) && strings.TrimSpace(lines[at+1]) != ""
}
