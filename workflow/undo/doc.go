// Package undo takes one commit's change back, as a new commit. It refuses if later
// work stands on that change, or if taking it back would go round a review.
//
// It writes to the local store only.
package undo
