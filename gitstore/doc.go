// Package gitstore keeps a tree of files under one git ref, with snapshots for
// readers and durable, serialised transactions for writers. It never touches a
// branch, the index or the working tree, and it does not know what the files
// mean.
//
// It reads and writes common repositories itself, following git's own locking
// protocol, and hands every other kind to the git program. It writes objects,
// its own refs and its own directory inside the git directory, and removes those
// of git's caches that name what it deletes. [Code] adds objects of the user's
// history, and [Store.PushCode] and [Store.FetchCode] move only the refs that
// their caller names.
package gitstore
