package record

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const maxMadeSlug = 48 // runes

// FoldSlug makes slugs equal that a reader cannot tell apart.
func FoldSlug(slug string) string { return norm.NFC.String(Normalize(slug)) }

func inWord(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

func allDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

func (f *Faults) slug(slug string) {
	f.Name("slug", slug)
	odd := strings.ContainsFunc(slug, func(r rune) bool { return !inWord(r) && !strings.ContainsRune("-_.", r) })
	if odd || allDigits(slug) || strings.HasPrefix(slug, "-") {
		f.Add("slug", "%.80q must be letters, digits, '-', '_' and '.', "+
			"must not start with '-', and must not be all digits", slug)
	}
}

// SlugOf makes a slug from a title in any script.
func SlugOf(title string) string {
	runes := []rune(strings.Join(strings.FieldsFunc(FoldSlug(title), func(r rune) bool { return !inWord(r) }), "-"))
	base := string(runes[:min(len(runes), maxMadeSlug)])
	if allDigits(base) {
		base = "plan-" + base
	}
	return strings.TrimRight(base, "-")
}
