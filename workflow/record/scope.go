package record

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

func (f *Faults) scope(tokens []string) {
	for _, token := range tokens {
		if token != "/" {
			f.inside("scope", token)
		}
	}
}

// CleanScope returns a scope token as a path from the root, which is ".".
func CleanScope(token string) string { return path.Clean(strings.TrimLeft(token, "/")) }

// FoldPath makes paths equal that a Mac takes for one: those that differ only in case, or in whether é is one
// code point or two.
func FoldPath(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// tokensOverlap reports whether two scope tokens may name a common file. A token
// names a file, or a directory with all below it, and may be a glob. When
// unsure, they overlap, as do Docs and docs, which are one on some teammate's disk.
func tokensOverlap(a, b string) bool {
	a, b = norm.NFC.String(CleanScope(a)), norm.NFC.String(CleanScope(b))
	if a == "." || b == "." {
		return true
	}
	for a != "" && b != "" {
		var x, y string
		x, a, _ = strings.Cut(a, "/")
		y, b, _ = strings.Cut(b, "/")
		if spansSegments(x) || spansSegments(y) {
			return true
		}
		if !segmentsOverlap(x, y) && !segmentsOverlap(strings.ToLower(x), strings.ToLower(y)) {
			return false
		}
	}
	return true
}

// spansSegments reports whether a part of a glob can match across a slash.
func spansSegments(segment string) bool {
	return strings.Contains(segment, "**") || !doublestar.ValidatePattern(segment) // a slash cut through its brackets
}

func isGlob(text string) bool { return strings.ContainsAny(text, `*?[{\`) }

func segmentsOverlap(x, y string) bool {
	return x == y || isGlob(x) && (isGlob(y) || doublestar.MatchUnvalidated(x, y)) ||
		isGlob(y) && doublestar.MatchUnvalidated(y, x)
}

// ScopesOverlap reports whether two declared scopes may share a file.
func ScopesOverlap(a, b []string) bool {
	_, _, found := FirstOverlap(a, b)
	return found
}

// FirstOverlap returns the first token of a and of b that may name a common file.
func FirstOverlap(a, b []string) (x, y string, found bool) {
	for _, x := range a {
		for _, y := range b {
			if tokensOverlap(x, y) {
				return x, y, true
			}
		}
	}
	return "", "", false
}

// InScope reports whether a file, given by its slash-separated path from the root, lies in a scope.
func InScope(scope []string, file string) bool {
	file = norm.NFC.String(file)
	return slices.ContainsFunc(scope, func(token string) bool {
		token = norm.NFC.String(CleanScope(token))
		return token == "." || file == token || strings.HasPrefix(file, token+"/") ||
			doublestar.MatchUnvalidated(token, file) || doublestar.MatchUnvalidated(token+"/**", file)
	})
}

// SharedLocks lists the locks that both tasks need.
func SharedLocks(a, b *TaskRow) (shared []string) {
	for _, lock := range a.Locks {
		if slices.Contains(b.Locks, lock) {
			shared = append(shared, lock)
		}
	}
	return shared
}
