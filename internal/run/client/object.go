package client

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// LastObject returns the last JSON object in a text that is not part of another. Prose, code fences and
// stray braces may surround it. An empty object counts only if there is no other, since prose about code has many.
func LastObject(message string) (object []byte, found bool) {
	text := []byte(message)
	start, end := lastObject(text)
	if start == end {
		return nil, false
	}
	return bytes.Clone(text[start:end]), true
}

// lastObject returns the bounds of the last object. They are equal if there is none.
func lastObject(text []byte) (start, end int) {
	var s objectScanner
	full := false
	for at := 0; at < len(text); at++ {
		if text[at] != '{' || s.broken != nil && s.broken[at] {
			continue
		}
		inside := bytes.TrimLeft(text[at+1:], " \t\r\n")
		switch {
		case len(inside) == 0:
		case inside[0] == '}' && !full:
			start, end = at, len(text)-len(inside)+1
		case inside[0] == '"':
			if after, ok := s.scan(text, at); ok {
				start, end = at, after
				full = true
				at = after - 1
			}
		}
	}
	return start, end
}

// An objectScanner remembers the braces that were open where a scan failed. A scan from one of them
// would fail at the same place, and skipping those keeps the search linear.
type objectScanner struct {
	decoder jsontext.Decoder
	broken  []bool
}

// scan returns the end of the object that starts at an offset.
func (s *objectScanner) scan(text []byte, start int) (end int, ok bool) {
	s.decoder.Reset(bytes.NewBuffer(text[start:]), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var open []int
	for {
		token, err := s.decoder.ReadToken()
		if err != nil {
			break
		}
		end = start + int(s.decoder.InputOffset())
		switch token.Kind() {
		case '{':
			open = append(open, end-1)
		case '}':
			open = open[:len(open)-1]
		}
		if len(open) == 0 {
			return end, true
		}
	}
	if s.broken == nil {
		s.broken = make([]bool, len(text))
	}
	for _, at := range open {
		s.broken[at] = true
	}
	return 0, false
}
