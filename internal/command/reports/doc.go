// Package reports declares the commands that explain the store: board, graph, why, search,
// events, changelog and proof. They change nothing.
package reports
