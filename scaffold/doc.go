// Package scaffold puts stint's agent team into a project, keeps it current and
// takes it out again.
//
// The prompts are written once, under assets. Each client has one renderer,
// which turns them into pieces: whole files, or stint's part of a file that
// belongs to the user. [Plan] compares those with the work tree and with the
// lock, which records what stint last wrote, and [Change.Apply] writes the result.
//
// It writes only below the directory that it is given, and never in the git directory.
package scaffold
