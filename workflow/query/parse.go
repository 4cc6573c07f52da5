package query

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// MaxLength is the most characters that a query has.
const MaxLength = 4096

// A term is one part of a query: a key with its values, or a free word, which has no key.
type term struct {
	column  int // of the key or the word
	negated bool
	key     string
	values  []value
}

// A value is a free word, or one of the alternatives after a key.
type value struct {
	column int
	text   string
	// literal is set if it starts with a quote, so that an @ or a > has no meaning there.
	literal bool
}

// Place is the data of the error for a bad query.
type Place struct {
	// Column counts characters from 1.
	Column int `json:"column"`
}

func errorAt(column int, format string, args ...any) *record.Error {
	return record.Usage.Errorf("query, column %d: %s", column, fmt.Sprintf(format, args...)).WithData(Place{column})
}

// unknown is the error for a value that is none of the known ones.
func (v value) unknown(noun string, known []string) *record.Error {
	if nearest, ok := nearestTo(v.text, known); ok {
		return errorAt(v.column, "%.40q is no %s; the nearest is %s", v.text, noun, nearest)
	}
	if len(known) == 0 {
		return errorAt(v.column, "%.40q is no %s, and there is none yet", v.text, noun)
	}
	return errorAt(v.column, "%.40q is no %s; choose from %s", v.text, noun, record.List(known))
}

// nearestTo returns the known word that a word may have been meant as, in any letter case.
func nearestTo(word string, known []string) (string, bool) {
	if len(known) == 0 {
		return "", false
	}
	folded := lists.Map(known, func(k string) string { return text.Cut(strings.ToLower(k), 64) })
	nearest := text.Nearest(word, folded)
	return known[slices.Index(folded, nearest)], text.Resembles(word, nearest)
}

// Quote returns a text as a value in a query, in quotes if it needs them.
func Quote(s string) string {
	if s != "" && !strings.ContainsFunc(s, unicode.IsSpace) && !strings.ContainsAny(s, `",:@`) && s[0] != '-' {
		return s
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(s) + `"`
}

type parser struct {
	input []rune
	at    int
}

// parse splits a query into its terms. It knows no key.
func parse(source string) (terms []term, _ error) {
	if utf8.RuneCountInString(source) > MaxLength {
		return nil, errorAt(MaxLength+1, "a query has at most %d characters", MaxLength)
	}
	p := parser{input: []rune(source)}
	for p.at < len(p.input) {
		if p.atBreak() {
			p.at++
			continue
		}
		t, err := p.term()
		if err != nil {
			return nil, err
		}
		terms = append(terms, t)
	}
	return terms, nil
}

// atBreak reports whether a term ends here.
func (p *parser) atBreak() bool { return p.at == len(p.input) || unicode.IsSpace(p.input[p.at]) }

// take moves past a character if it comes next.
func (p *parser) take(r rune) bool {
	if p.at == len(p.input) || p.input[p.at] != r {
		return false
	}
	p.at++
	return true
}

func (p *parser) term() (term, error) {
	t := term{negated: p.take('-')}
	if p.atBreak() {
		return t, errorAt(p.at, "- must stand right before what it negates")
	}
	t.column = p.at + 1
	t.key = p.key()
	for {
		v, err := p.value(t.key != "")
		if err != nil {
			return t, err
		}
		t.values = append(t.values, v)
		if !p.take(',') {
			return t, nil
		}
	}
}

// key takes letters and the colon after them, or else nothing.
func (p *parser) key() string {
	end := p.at
	for end < len(p.input) && (unicode.IsLetter(p.input[end]) || end > p.at && strings.ContainsRune("_-", p.input[end])) {
		end++
	}
	if end == p.at || end == len(p.input) || p.input[end] != ':' {
		return ""
	}
	key := string(p.input[p.at:end])
	p.at = end + 1
	return strings.ToLower(key)
}

// value reads up to white space, and in a list up to a comma. Quotes hold both.
func (p *parser) value(inList bool) (value, error) {
	v := value{column: p.at + 1, literal: !p.atBreak() && p.input[p.at] == '"'}
	var read strings.Builder
	for !p.atBreak() && (!inList || p.input[p.at] != ',') {
		if !p.take('"') {
			read.WriteRune(p.input[p.at])
			p.at++
		} else if err := p.quoted(&read); err != nil {
			return v, err
		}
	}
	v.text = read.String()
	if strings.TrimSpace(v.text) == "" {
		return v, errorAt(v.column, "a value is missing; no:FIELD finds the tasks that have none")
	}
	return v, nil
}

// quoted reads from after an opening quote to after the closing one.
func (p *parser) quoted(into *strings.Builder) error {
	opening := p.at
	for p.at < len(p.input) {
		r := p.input[p.at]
		p.at++
		switch {
		case r == '"':
			return nil
		case r == '\\' && p.take('"'):
			r = '"'
		case r == '\\':
			p.take('\\')
		}
		into.WriteRune(r)
	}
	return errorAt(opening, "this quote is not closed")
}
