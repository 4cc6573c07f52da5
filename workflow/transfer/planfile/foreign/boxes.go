package foreign

import (
	"slices"
	"strings"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// deepestItem bounds how often the text of an item is split again.
const deepestItem = 8

// boxesIn takes the boxes that are work out of some blocks. Among criteria, only one with an id is work.
func (r *Reader) boxesIn(blocks []syntax.Block, areCriteria bool, depth int) (f finding) {
	isUnderLabel := false
	for _, b := range withBoxesAsHeadings(blocks) {
		if b.Kind == syntax.Paragraph {
			isUnderLabel = patterns().criteria.MatchString(labelAtEnd(b))
		}
		if !isItem(b) || depth == deepestItem || !strings.Contains(b.Text, "]") {
			f.keep(b)
			continue
		}
		s := r.itemStep(b)
		isAside := (areCriteria || isUnderLabel) && r.mayBeCriterion(s) || patterns().placeholder.MatchString(s.whole)
		isLabel := !s.boxed && patterns().criteria.MatchString(labelAtEnd(syntax.Block{Text: s.whole}))
		switch inner := r.boxesIn(s.body, isAside || isLabel, depth+1); {
		case s.boxed && s.whole != "" && !isAside:
			s.body = inner.left
			s.adopt(inner.steps...)
			f.steps = append(f.steps, s)
		case inner.steps != nil: // a plain item that groups boxes
			name, _, _ := strings.Cut(b.Raw, "\n")
			f.left = append(append(f.left, syntax.Block{Line: b.Line, Raw: name + "\n"}), inner.left...)
			f.steps = append(f.steps, inner.steps...)
		default:
			f.left = append(f.left, b)
		}
	}
	return f
}

// withBoxesAsHeadings gives each bold box all that follows it up to the next, where such boxes stand apart as
// headings do.
func withBoxesAsHeadings(blocks []syntax.Block) (joined []syntax.Block) {
	isBold := func(b syntax.Block) bool { return isItem(b) && patterns().boldBox.MatchString(b.Text) }
	first := slices.IndexFunc(blocks, isBold)
	if first < 0 || first+1 == len(blocks) || isItem(blocks[first+1]) || !slices.ContainsFunc(blocks[first+1:], isBold) {
		return blocks
	}
	joined = slices.Clone(blocks[:first])
	for rest := blocks[first:]; len(rest) > 0; {
		box, end := rest[0], slices.IndexFunc(rest[1:], isBold)+1
		if end == 0 {
			end = len(rest)
		}
		if end > 1 {
			box.Text += strings.Repeat("\n", max(rest[1].Line-box.Line-strings.Count(box.Text, "\n"), 1)) + typed(rest[1:end])
		}
		box.Raw = typed(rest[:end]) + "\n"
		joined = append(joined, box)
		rest = rest[end:]
	}
	return joined
}

// mayBeCriterion reports a box with no id, with that of a requirement, or with that of a phase beside tasks.
func (r *Reader) mayBeCriterion(s *step) bool {
	return s.id == "" || patterns().requirement.MatchString(s.id) || r.boxesAreNamed && s.isCalled(phaseWords)
}

// allBoxes lists the outermost boxes under a heading, at any depth of headings.
func (r *Reader) allBoxes(s *section) []*step { return r.boxesIn(s.blocks(), false, 0).steps }
