package table

import (
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/text"
)

func (p *page) lines(lines []string) {
	for _, line := range lines {
		p.line(line)
	}
}

// say shows a sentence, wrapped.
func (p *page) say(s style, sentence string) {
	for _, line := range Wrap(text.Line(sentence), p.Width) {
		p.line(p.paint(s, line))
	}
}

func (p *page) heading(title string) { p.say(bold, title) }

// section sets lines apart, under a heading if there is one. With no lines there is no section.
func (p *page) section(heading string, lines []string) []string {
	switch {
	case len(lines) == 0:
		return nil
	case heading == "":
		return slices.Concat([]string{""}, lines)
	}
	return slices.Concat([]string{"", p.paint(bold, heading)}, lines)
}

// dotted puts the cells that are not empty on one line.
func (p *page) dotted(cells ...cell) string {
	var parts []string
	for _, c := range cells {
		if c.text != "" {
			parts = append(parts, p.paint(c.style, c.text))
		}
	}
	return strings.Join(parts, " · ")
}

func (p *page) byWhom(t time.Time, who string) string {
	if who == "" {
		return p.relative(t)
	}
	return p.relative(t) + " by " + who
}

// A fact is a name and its value, which is one line of safe text.
type fact struct{ name, value string }

type facts []fact

// add leaves out a fact that has no value.
func (f *facts) add(name, value string) {
	if value != "" {
		*f = append(*f, fact{name, text.Line(value)})
	}
}

func nameWidth(f facts) (width int) {
	for _, fact := range f {
		width = max(width, len(fact.name))
	}
	return width
}

func (p *page) facts(f facts) {
	width := nameWidth(f)
	for _, fact := range f {
		p.beside(pad(fact.name, width), "", fact.value)
	}
}

// beside shows a name and its whole value, wrapped beside it.
func (p *page) beside(name string, s style, value string) {
	width := cellsOf(name)
	for _, line := range Wrap(value, p.Width-width-len(gap)) {
		p.line(p.paint(dim, name) + gap + p.paint(s, line))
		name = pad("", width)
	}
}
