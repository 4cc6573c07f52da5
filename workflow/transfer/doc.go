// Package transfer imports plans and other trackers' backlogs, and exports and restores a whole store.
//
// It works in the caller's view or transaction. The caller reads and writes the files.
package transfer
