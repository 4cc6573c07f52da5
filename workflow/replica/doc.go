// Package replica shares a store between clones through a git remote.
//
// It fetches, merges and pushes, and keeps what it knows of the remote in the
// clone's local directory.
package replica
