package planfile

import (
	"slices"
	"strings"
)

// A section is a heading with all that stands under it.
type section struct {
	caption
	heading block
	body    []block
	parent  *section
	subs    []*section
}

// sectionsOf returns the section of a whole document, whose heading is the title if there is one.
func sectionsOf(blocks []block) *section {
	root := &section{}
	open := root
	for i, b := range blocks {
		if b.kind != heading {
			open.body = append(open.body, b)
			continue
		}
		s := &section{caption: captionOf(b.text), heading: b}
		if root.subs == nil && root.heading.line == 0 && isTitle(s, blocks[i+1:]) {
			root.heading = b
			continue
		}
		for open != root && open.heading.level >= b.level {
			open = open.parent
		}
		s.parent = open
		open.subs = append(open.subs, s)
		open = s
	}
	return root
}

// isTitle reports whether a document's first heading is its title, and not the first of its parts.
func isTitle(first *section, rest []block) bool {
	alone := !slices.ContainsFunc(rest, func(b block) bool { return b.kind == heading && b.level <= first.heading.level })
	return first.heading.level == 1 && (alone || first.id == "") || alone && first.id == ""
}

// all lists a section and those under it, in the order of the file.
func (s *section) all() []*section {
	all := []*section{s}
	for _, sub := range s.subs {
		all = append(all, sub.all()...)
	}
	return all
}

// blocks lists all that stands under the heading.
func (s *section) blocks() []block {
	blocks := slices.Clone(s.body)
	for _, sub := range s.all()[1:] {
		blocks = append(append(blocks, sub.heading), sub.body...)
	}
	return blocks
}

// A subject is what a section is about.
type subject int

const (
	unknownSubject subject = iota
	aboutWork
	aboutCriteria
	aboutBackground
)

// ownSubject goes by the heading alone. "Phase 4: Validation" is work, where "Validation" is criteria.
func (s *section) ownSubject() subject {
	name := strings.TrimFunc(s.rest, func(r rune) bool { return r != ')' && endsWord(r) })
	switch p := patterns(); {
	case s.parent == nil:
		return unknownSubject
	case s.word != "" || s.namesTask() || p.work.MatchString(name):
		return aboutWork
	case s.id != "" && s.parent.subject() != unknownSubject: // one of a numbered series, whatever its name
		return unknownSubject
	case p.criteria.MatchString(name):
		return aboutCriteria
	case p.background.MatchString(name), s.id == "" && strings.HasSuffix(strings.ToLower(name), "example"):
		return aboutBackground
	}
	return unknownSubject
}

// subject is that of the nearest heading which tells one.
func (s *section) subject() subject {
	if own := s.ownSubject(); own != unknownSubject || s.parent == nil {
		return own
	}
	return s.parent.subject()
}

func (s *section) isAside() bool {
	subject := s.subject()
	return subject == aboutCriteria || subject == aboutBackground
}

// typed joins blocks as they were typed, without the rules between them.
func typed(blocks []block) string {
	var text strings.Builder
	for i, b := range blocks {
		if b.kind == decoration && !strings.HasPrefix(b.text, "<!--") {
			continue
		}
		text.WriteString(strings.TrimRight(b.raw, "\n") + "\n")
		if strings.HasSuffix(b.raw, "\n\n") || i+1 < len(blocks) && blocks[i+1].line != b.line+strings.Count(b.raw, "\n") {
			text.WriteString("\n")
		}
	}
	return strings.TrimSpace(text.String())
}

// proseLines lists the lines of a text that are outside its code blocks, without their markers and bold.
func proseLines(text string) (lines []string) {
	inCode := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(withoutBold(line))
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			inCode = !inCode
		} else if !inCode {
			lines = append(lines, strings.TrimLeft(line, "-+> "))
		}
	}
	return lines
}
