package foreign

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/markdown"
	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// blocksOf splits a document as a person sees it, which is not always as Markdown has it. Front matter is kept as
// code, and a plan that is all in one code block, as a chat shows it, is unwrapped.
func (r *Reader) blocksOf(text string) []syntax.Block {
	text = withoutStrayFences(withNestedFences(withoutMargin(strings.ReplaceAll(text, syntax.NoBreakSpace, " "))))
	if head, body := markdown.FrontMatter(text); head != "" && !patterns().strayBox.MatchString(head) {
		_, fields, _ := strings.Cut(strings.TrimSpace(head), "\n")
		kept := syntax.Block{Kind: syntax.Fence, Line: 1, Raw: markdown.Fence("yaml", strings.TrimSpace(fields)) + "\n\n"}
		return append([]syntax.Block{kept}, r.splitter.Split(body, strings.Count(head, "\n")+2)...)
	}
	blocks := r.splitter.Split(text, 1)
	holdsPlan := func(b syntax.Block) bool {
		return b.Kind == syntax.Fence && (len(blocks) == 1 || isMarkdown(b.Info) && !hasHeadingsBelowTitle(blocks))
	}
	if at := slices.IndexFunc(blocks, holdsPlan); at >= 0 && !slices.ContainsFunc(blocks, isItem) {
		return slices.Replace(blocks, at, at+1, r.splitter.Split(blocks[at].Text, blocks[at].Line+1)...)
	}
	return blocks
}

// The levels of the lines that only look like headings, which are below those of Markdown's.
const (
	boldLevel = iota + 7
	phaseLineLevel
	stepLineLevel
)

// asHeading returns the heading that the first line of a paragraph looks like, and the rest of the paragraph.
// That is a line such as "Step 1: Dig" or "**2. Sow**", and any bold line if the document has no headings.
func asHeading(b syntax.Block, anyBold bool) (heading, rest syntax.Block, ok bool) {
	first, more, _ := strings.Cut(b.Raw, "\n")
	text := strings.TrimSpace(first)
	c := captionOf(text)
	isBold := strings.HasPrefix(text, "**")
	level := stepLineLevel
	switch {
	case b.Kind != syntax.Paragraph || c.boxed || len(text) > longestTitle:
		return b, b, false
	case c.id == "" && anyBold && isBold && strings.HasSuffix(text, "**"):
		level = boldLevel
	case c.id == "" || c.isUnmarked || c.rest == "" || !isBold && c.word == "":
		return b, b, false
	case c.isCalled(phaseWords):
		level = phaseLineLevel
	}
	heading = syntax.Block{Kind: syntax.Heading, Level: level, Line: b.Line, Raw: b.Raw, Text: text}
	if strings.TrimSpace(more) != "" {
		heading.Raw = first + "\n"
		rest = syntax.Block{Kind: syntax.Paragraph, Line: b.Line + 1, Raw: more, Text: strings.TrimSpace(more)}
	}
	return heading, rest, true
}

func isHeading(b syntax.Block) bool { return b.Kind == syntax.Heading }

func hasHeadingsBelowTitle(blocks []syntax.Block) bool {
	return slices.ContainsFunc(blocks[slices.IndexFunc(blocks, isHeading)+1:], isHeading)
}

// typed joins blocks as they were typed, without the rules between them.
func typed(blocks []syntax.Block) string {
	var text strings.Builder
	for i, b := range blocks {
		if b.Kind == syntax.Decoration && !strings.HasPrefix(b.Text, "<!--") {
			continue
		}
		text.WriteString(strings.TrimRight(b.Raw, "\n") + "\n")
		hasGap := i+1 < len(blocks) && blocks[i+1].Line != b.Line+strings.Count(b.Raw, "\n")
		if hasGap || strings.HasSuffix(b.Raw, "\n\n") {
			text.WriteString("\n")
		}
	}
	return strings.TrimSpace(text.String())
}

// labelAtEnd returns the last line of a paragraph without its marks, if it is a label such as "**Tasks:**"
// or "Checks (by hand):".
func labelAtEnd(b syntax.Block) string {
	const longestLabel = 40
	last := syntax.WithoutBold(b.Text[strings.LastIndexByte(b.Text, '\n')+1:])
	if name, _, found := strings.Cut(last, " ("); found && strings.HasSuffix(last, "):") {
		last = name
	}
	label, value, _ := strings.Cut(last, ":")
	if len(label) >= longestLabel || strings.TrimSpace(value) != "" || captionOf(label).id != "" && !strings.HasSuffix(last, ":") {
		return ""
	}
	return strings.Trim(label, "_ ")
}

func isNumberedItem(b syntax.Block) bool { return isItem(b) && numberOf(b) != "" }

func numberOf(item syntax.Block) string {
	text := strings.TrimSpace(item.Raw)
	return text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]
}

func isItem(b syntax.Block) bool { return b.Kind == syntax.Item }
