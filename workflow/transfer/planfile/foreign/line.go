package foreign

import (
	"slices"
	"strings"
	"unicode"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// A line is a line of the file, without its bullet and its marks of bold and code.
type line struct {
	text   string
	number int
	isCode bool
	// goesOn is set for the wrapped rest of a sentence.
	goesOn bool
}

func linesOf(blocks []syntax.Block) (lines []line) {
	for _, b := range blocks {
		for l := range syntax.Lines(b.Raw) {
			text := strings.ReplaceAll(syntax.WithoutBold(l.Text), "`", "")
			if text = strings.TrimSpace(strings.TrimLeft(text, "-+*> \t")); text != "" {
				goesOn := l.Offset > 0 && l.Indent() > 0 && !l.IsCode && unicode.IsLetter(rune(strings.TrimSpace(l.Text)[0]))
				lines = append(lines, line{text: text, number: b.Line + l.Offset, isCode: l.IsCode, goesOn: goesOn})
			}
		}
	}
	return lines
}

func proseOf(blocks []syntax.Block) []line {
	return slices.DeleteFunc(linesOf(blocks), func(l line) bool { return l.isCode })
}

// valueOf returns what follows the first label that is wanted.
func valueOf(wanted func(label string) bool, lines []line) string {
	for _, l := range lines {
		if label, value, ok := syntax.CutLabel(strings.Replace(l.text, "：", ": ", 1)); ok && wanted(strings.Trim(label, "_")) {
			return strings.Trim(value, `_"`)
		}
	}
	return ""
}
