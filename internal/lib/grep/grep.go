// Package grep finds a regular expression in a lot of text. It touches no file.
//
// Package regexp follows every thread of a pattern at every character, which is
// slow for any pattern that does not start with a literal, and so for all that
// ignore case. This runs the same program, but remembers each set of threads
// that it meets, so that most characters cost one look into a table.
//
// The target for "stint search" of 10,000 tasks is 100 ms. On the benchmark's
// plan it takes 25 to 28 ms of CPU time with this package, for each pattern below.
// With regexp alone it takes 21 ms for a phrase, 91 ms for that phrase in any case,
// 144 ms for `\w+_id` and 149 ms for `(gateway|vault) sandbox zone` (medians of 7
// alternating runs, on 2 cores).
package grep

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// maxStates bounds the memory that a pattern with very many states can take.
const maxStates = 4096

// A Pattern is a regular expression in Go's syntax, in which ^ and $ match at
// each line. It is not safe for concurrent use.
type Pattern struct {
	program *syntax.Prog
	states  map[string]*state
	start   *state
}

// A state is the threads that are under way between two characters.
type state struct {
	ascii [utf8.RuneSelf]*state
	other map[rune]*state

	threads []uint32
	// previous stands for the character before, as far as ^ and \b can tell.
	previous rune
	// matched says that a match ended before the character that led here.
	matched bool
}

// edge stands for the character before a text, and for the one after it.
const edge = -1

// Options change how a pattern is read.
type Options struct{ IgnoreCase, Literal bool }

// Compile reads a pattern.
func Compile(pattern string, options Options) (*Pattern, error) {
	flags := syntax.Perl &^ syntax.OneLine
	if options.IgnoreCase {
		flags |= syntax.FoldCase
	}
	if options.Literal {
		flags |= syntax.Literal
	}
	parsed, err := syntax.Parse(pattern, flags)
	if err != nil {
		return nil, err
	}
	p := new(Pattern)
	p.program, err = syntax.Compile(parsed.Simplify())
	p.forget()
	return p, err
}

// forget drops the remembered states.
func (p *Pattern) forget() {
	p.states = map[string]*state{}
	p.start = &state{previous: edge}
}

// Find locates the match that ends first. That match ends at to, and starts at
// from or later: from is the last place where no match was under way.
func (p *Pattern) Find(text string) (from, to int, found bool) {
	s := p.start
	for i, r := range text {
		if len(s.threads) == 0 {
			from = i
		}
		if r < utf8.RuneSelf && s.ascii[r] != nil {
			s = s.ascii[r]
		} else {
			s = p.after(s, r)
		}
		if s.matched {
			return from, i, true
		}
	}
	return from, len(text), p.after(s, edge).matched
}

// after returns the state that a character leads to.
func (p *Pattern) after(s *state, r rune) *state {
	if known := s.other[r]; known != nil {
		return known
	}
	next := p.intern(p.step(s, r))
	switch {
	case r >= 0 && r < utf8.RuneSelf:
		s.ascii[r] = next
	case s.other == nil:
		s.other = map[rune]*state{r: next}
	default:
		s.other[r] = next
	}
	return next
}

// step moves each thread, and a new one, over a character.
func (p *Pattern) step(s *state, r rune) *state {
	next := &state{previous: classOf(r)}
	context := syntax.EmptyOpContext(s.previous, r)
	seen := make([]bool, len(p.program.Inst))
	pending := append(slices.Clone(s.threads), uint32(p.program.Start))
	for ; len(pending) > 0; pending = pending[1:] {
		if seen[pending[0]] {
			continue
		}
		seen[pending[0]] = true
		inst := &p.program.Inst[pending[0]]
		switch inst.Op {
		case syntax.InstMatch:
			return &state{matched: true}
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				pending = append(pending, inst.Out)
			}
		default:
			if inst.MatchRune(r) {
				next.threads = append(next.threads, inst.Out)
			}
		}
	}
	slices.Sort(next.threads)
	next.threads = slices.Compact(next.threads)
	return next
}

func classOf(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}

func (p *Pattern) intern(s *state) *state {
	key := fmt.Sprint(s.threads, s.previous, s.matched)
	if known := p.states[key]; known != nil {
		return known
	}
	if len(p.states) == maxStates {
		p.forget()
	}
	p.states[key] = s
	return s
}
