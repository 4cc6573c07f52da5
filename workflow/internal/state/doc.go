// Package state reads and writes the records of a store, and keeps their index.
//
// A [Store] opens transactions, a [View] answers queries from one snapshot, and a
// [Writer] collects one commit. A writer checks each record by itself, but applies
// none of the rules of package workflow, which is why this package is internal.
//
// It touches the store's ref and this clone's local files: the indexes, the settings,
// the identity, the reserved ids and the trusted commands. It contacts no remote.
package state
