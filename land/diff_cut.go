package land

import "strings"

// CutPatches makes the diff's patches fit for JSON: valid UTF-8, and each cut
// after limit bytes unless that is zero. It reports whether it cut any.
func (d *Diff) CutPatches(limit int) bool { return cutPatches(limit, &d.Patch, &d.SincePrevious) }

// CutPatch is [Diff.CutPatches] for a phase.
func (d *PhaseDiff) CutPatch(limit int) bool { return cutPatches(limit, &d.Patch) }

func cutPatches(limit int, patches ...*string) (cut bool) {
	for _, patch := range patches {
		if limit > 0 && len(*patch) > limit {
			*patch = (*patch)[:limit]
			cut = true
		}
		*patch = strings.ToValidUTF8(*patch, "\uFFFD")
	}
	return cut
}
