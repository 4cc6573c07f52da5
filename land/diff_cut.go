package land

import "strings"

// CutPatches makes the diff's patches fit for JSON: valid UTF-8, and each cut
// after limit bytes unless that is zero. It reports whether it cut any.
func (d *Diff) CutPatches(limit int) (cut bool) {
	for _, patch := range []*string{&d.Patch, &d.SincePrevious} {
		if limit > 0 && len(*patch) > limit {
			*patch = (*patch)[:limit]
			cut = true
		}
		*patch = strings.ToValidUTF8(*patch, "\uFFFD")
	}
	return cut
}
