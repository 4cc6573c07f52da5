// Package repair checks and repairs a store and its indexes.
//
// It writes to the local store and the clone's caches, and uses no network.
package repair
