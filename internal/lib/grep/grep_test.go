package grep

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// agrees compares a pattern with package regexp, on each text in turn so that later ones meet remembered states.
func agrees(t interface{ Fatalf(string, ...any) }, pattern string, texts ...string) {
	want, wantErr := regexp.Compile("(?m)" + pattern)
	p, err := Compile(pattern, Options{})
	if wantErr != nil || err != nil {
		return
	}
	for _, text := range texts {
		from, to, found := p.Find(text)
		first := want.FindStringIndex(text)
		if found != (first != nil) || found && (from > first[0] || to > first[1] || to < first[0]) {
			t.Fatalf("%q in %q: %d to %d, %v; regexp says %v", pattern, text, from, to, found, first)
		}
	}
}

func TestFindAgreesWithRegexp(t *testing.T) {
	join := func(most int, parts ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 0, most), func(s []string) string { return strings.Join(s, "") })
	}
	patterns := join(7, "a", "b", "k", "é", ".", "(?s:.)", "[^a]", `\w`, `\n`, "a*", "b+?", "(ab|k)", "(a|)*", "|", "^", "$", `\b`, `\B`, `\A`, `\z`, "(?i)", ".{2}")
	texts := rapid.SliceOfN(join(8, "a", "b", "A", "K", "\u212a", "é", "É", " ", "\n", "\xff"), 4, 4)
	for seed := range 2000 {
		agrees(t, patterns.Example(seed), texts.Example(seed)...)
	}
}

func TestFindWithMoreStatesThanItKeeps(t *testing.T) {
	var text strings.Builder
	for n := range 1 << 11 {
		for bit := range 13 {
			text.WriteByte("ab"[n*7919>>bit&1])
		}
	}
	agrees(t, "a[ab]{13}c", text.String(), text.String()+"abbbbbbbbbbbbbc")
}

func FuzzFind(f *testing.F) {
	f.Add(`(?i)\brate.?limit$`, "a Rate-Limit\nb")
	f.Fuzz(func(t *testing.T, pattern, text string) { agrees(t, pattern, text) })
}
