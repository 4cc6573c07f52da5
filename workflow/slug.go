package workflow

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const maxMadeSlug = 48 // runes

// foldSlug makes slugs equal that a reader cannot tell apart.
func foldSlug(slug string) string { return norm.NFC.String(Normalize(slug)) }

func inWord(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

func allDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

func (f *Faults) slug(slug string) {
	f.name("slug", slug)
	odd := strings.ContainsFunc(slug, func(r rune) bool { return !inWord(r) && !strings.ContainsRune("-_.", r) })
	if odd || allDigits(slug) || strings.HasPrefix(slug, "-") {
		f.Add("slug", "%.80q must be letters, digits, '-', '_' and '.', must not start with '-', and must not be all digits", slug)
	}
}

// SlugOf makes a slug from a title in any script.
func SlugOf(title string) string {
	runes := []rune(strings.Join(strings.FieldsFunc(foldSlug(title), func(r rune) bool { return !inWord(r) }), "-"))
	base := string(runes[:min(len(runes), maxMadeSlug)])
	if allDigits(base) {
		base = "plan-" + base
	}
	return strings.TrimRight(base, "-")
}

func (v *View) freeSlug(title string) string {
	base := SlugOf(title)
	slug := base
	for n := 2; ; n++ {
		if _, taken := v.catalog.planWithSlug(slug); !taken {
			return slug
		}
		slug = base + "-" + strconv.Itoa(n)
	}
}

func (v *View) checkSlugFree(p *Plan) error {
	if owner, taken := v.catalog.planWithSlug(p.Slug); taken && owner != p.ID {
		return Conflict.Errorf("plan %d already has the slug %q", owner, p.Slug).WithHint("choose another with --slug")
	}
	return nil
}
