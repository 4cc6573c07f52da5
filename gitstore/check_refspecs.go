package gitstore

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/git"
)

// A Hazard is a setting of git's with which a plain fetch or push can overwrite the store's ref.
type Hazard struct {
	Key, Value string
	// Fetches is set if it is this clone's ref that is at risk, and not the remote's.
	Fetches bool
}

// Hazards lists those that the repository's config has.
func (r *Repo) Hazards() ([]Hazard, error) {
	out, err := r.Git().Run("config", "--null", "--get-regexp", `^remote\..*\.(fetch|push|mirror)$`)
	if git.ExitCode(err) == 1 { // there are none
		return nil, nil
	}
	var settings []Hazard
	for entry := range strings.SplitSeq(strings.TrimSuffix(out, "\x00"), "\x00") {
		key, value, _ := strings.Cut(entry, "\n")
		settings = append(settings, Hazard{Key: key, Value: value, Fetches: strings.HasSuffix(key, ".fetch")})
	}
	return slices.DeleteFunc(slices.Clone(settings), func(h Hazard) bool { return !h.overwritesRef(settings) }), err
}

// overwritesRef reports whether a setting can overwrite [Ref], as the refspec
// +refs/*:refs/* can, unless a negative one such as ^refs/stint/* excludes it.
func (h Hazard) overwritesRef(settings []Hazard) bool {
	if strings.HasSuffix(h.Key, ".mirror") {
		return !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(h.Value))
	}
	spec, forced := strings.CutPrefix(h.Value, "+")
	from, to, paired := strings.Cut(spec, ":")
	if !paired && !h.Fetches {
		to = from
	}
	part, reaches := matchRef(to, Ref)
	// Without force a push only moves the ref forward; a fetch can still prune it.
	return reaches && (forced || h.Fetches) && !slices.ContainsFunc(settings, func(other Hazard) bool {
		pattern, negative := strings.CutPrefix(other.Value, "^")
		_, excluded := matchRef(pattern, strings.Replace(from, "*", part, 1))
		return other.Key == h.Key && negative && excluded
	})
}

// matchRef applies one side of a refspec to a ref, and returns what its star stands for.
func matchRef(pattern, ref string) (part string, matches bool) {
	prefix, suffix, starred := strings.Cut(pattern, "*")
	if !starred {
		return "", pattern == ref
	}
	rest, starts := strings.CutPrefix(ref, prefix)
	part, ends := strings.CutSuffix(rest, suffix)
	return part, starts && ends
}
