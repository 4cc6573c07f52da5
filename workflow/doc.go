// Package workflow holds stint's records and every rule about them.
//
// A [Tracker] opens the store of a repository. [Tracker.View] answers queries
// from one snapshot, and [Tracker.Update] applies rules, which are the methods
// of [Tx], as one commit or not at all. A refusal is an [*Error].
//
// The package runs no user command and prints nothing.
package workflow
