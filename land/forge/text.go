package forge

import (
	"regexp"
	"strings"

	"github.com/stint/stint/internal/lib/text"
)

const (
	// GitHub's limits are the lowest. A body is measured in bytes, which is on the safe side.
	longestTitle = 250
	longestBody  = 65_000

	// marker starts the part of a body that stint writes.
	marker  = "<!-- stint replaces all that follows this line -->"
	cutNote = "This proof is cut short. `stint export proof` prints all of it.\n\n"

	// joiner has no width.
	joiner = "\u2060"
)

// Title makes a text fit to be the title of a pull request.
func Title(s string) string { return text.Cut(inert(text.Line(s)), longestTitle) }

// Body returns a pull request's body with a new proof. What people wrote above the old one stays.
func Body(old, proof string) string {
	above, _, _ := strings.Cut(old, marker)
	start := strings.TrimSpace(strings.TrimSpace(above)+"\n\n"+marker) + "\n\n"
	proof = inert(proof)
	if len(start)+len(proof) > longestBody {
		start += cutNote
		proof = proof[:max(longestBody-len(start), 0)]
		proof = proof[:strings.LastIndexByte(proof, '\n')+1]
	}
	return strings.TrimSpace(start + proof)
}

// inert keeps a host from acting on a text, which looks the same afterwards. It breaks up mentions, references to
// issues, which may close them, GitLab's quick actions, and the [skip ci] that a squash would put in a commit. Code is
// no exception, since the hosts differ on it.
func inert(s string) string {
	for _, pattern := range []string{
		`(@)([^\s@])`,
		`([#!])(\d)`,
		`(?i)(\bGH-|/issues/|/pulls?/|/merge_requests/|/work_items/)(\d)`,
		`(?m)(^[ \t]*)(/)`,
		`(?i)(\[)((?:skip|no|ci|actions)[ _-](?:ci|actions|skip)\])`,
	} {
		s = regexp.MustCompile(pattern).ReplaceAllString(s, "${1}"+joiner+"${2}")
	}
	return strings.ReplaceAll(s, "&#"+joiner, "&#") // &#10; is a character
}
