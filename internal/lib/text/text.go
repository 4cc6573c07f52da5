// Package text reads and shows what users wrote, so that it stays text, and finds
// the word that a typo may have meant. It opens no file.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge reports input past a limit.
var ErrTooLarge = errors.New("it is larger than the limit")

const pieceBytes = 1 << 20

// Read reads a document of at most limit bytes as UTF-8, following a byte-order mark if it has one.
func Read(r io.Reader, limit int64) ([]byte, error) {
	r = transform.NewReader(r, utf.BOMOverride(transform.Nop))
	var pieces [][]byte // one buffer that grows would take several times the limit before that is passed
	for total := int64(0); ; {
		var piece bytes.Buffer
		piece.Grow(int(min(total, pieceBytes)) + bytes.MinRead) // a short text needs no whole piece
		n, err := piece.ReadFrom(io.LimitReader(r, pieceBytes))
		if err != nil {
			return nil, err
		}
		total += n
		if total > limit {
			return nil, fmt.Errorf("%w of %d MB", ErrTooLarge, limit>>20)
		}
		pieces = append(pieces, piece.Bytes())
		if n < pieceBytes {
			break
		}
	}
	data := bytes.Join(pieces, nil)
	if !utf8.Valid(data) {
		return nil, errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	return data, nil
}

// Safe replaces what could drive a terminal or reorder the text around it. It
// keeps line breaks and tabs.
func Safe(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case unicode.IsControl(r) || r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069':
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// Line is [Safe] on one line.
func Line(s string) string { return Safe(strings.Join(strings.Fields(s), " ")) }

// Cut shortens a text to at most n runes, and marks the cut.
func Cut(s string, n int) string {
	if len(s) <= n || utf8.RuneCountInString(s) <= n {
		return s
	}
	return string([]rune(s)[:n-1]) + "…"
}

// Nearest returns the known word that is most like the given one, or "" if none is known.
func Nearest(word string, known []string) string {
	if len(known) == 0 {
		return ""
	}
	return slices.MinFunc(known, func(a, b string) int { return distance(word, a) - distance(word, b) })
}

// Resembles reports whether a word may have been meant as a known one.
func Resembles(word, known string) bool { return distance(word, known) <= (len(word)+1)/2 }

func distance(word, known string) int {
	word = Cut(strings.ToLower(word), 64)
	d := levenshtein.ComputeDistance(word, known)
	if len(word) >= 3 && len(known) >= 3 && (word[:3] == known[:3] || strings.HasSuffix(word, known)) {
		return d / 3 // depends_on is nearer to deps than to description
	}
	return d
}

// Count returns a number with its noun, such as "1 task" or "3 tasks".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
