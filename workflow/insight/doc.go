// Package insight answers questions about a project: the board, what needs a person, why a
// task waits, a plan's proof, search, and the history of the work.
//
// It reads a snapshot of the store and its log, and changes no record. All that it writes
// is the cache of the search index. Packages judge and schedule decide; this one reports.
package insight
