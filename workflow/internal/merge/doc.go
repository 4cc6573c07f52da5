// Package merge joins another clone's history with the store's, record by record.
//
// A conflict never stops a merge: one version stays, and an issue holds the other.
// The package writes to the local store and uses no network.
package merge
