// Package history reads the store's past: events, revisions, diffs and versions of artifacts.
//
// It changes no record and uses no network.
package history
