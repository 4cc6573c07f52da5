package merge

import (
	"github.com/stint/stint/workflow/record"
)

// mergeEvidence picks the latest run of each gate, and never makes evidence stronger:
//
//   - A new failure stays, whichever side saw it.
//   - A pass that either side voided is dropped.
//   - The loser's passes count only if they are about the same work.
//
// Evidence of a removed gate is dropped too, since it quotes the gate's text.
func mergeEvidence(gates []record.Gate, base, winner, loser []record.Evidence, sameWork bool) (merged []record.Evidence) {
	for _, g := range gates {
		b, w, l := record.Latest(base, g), record.Latest(winner, g), record.Latest(loser, g)
		winnerChanged, loserChanged := !record.SameJSON(b, w), !record.SameJSON(b, l)
		kept := w
		switch {
		case !loserChanged || winnerChanged && w != nil && !w.Passed:
		case l != nil && !l.Passed, sameWork && !winnerChanged:
			kept = l
		case l == nil && w != nil && w.Passed && (sameWork || !winnerChanged):
			kept = nil
		}
		if kept != nil && record.Latest(merged, g) == nil {
			merged = append(merged, *kept)
		}
	}
	return merged
}
