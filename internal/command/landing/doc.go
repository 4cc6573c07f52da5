// Package landing declares the commands where tasks meet code: verify, diff, land, close,
// the quick check and worktrees. Only package land runs programs or changes files for
// them.
package landing
