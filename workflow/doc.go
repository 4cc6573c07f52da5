// Package workflow holds the rules by which plans, phases and tasks change.
//
// A [Tracker] opens the store of a repository. [Tracker.View] answers queries
// from one snapshot, and [Tracker.Update] applies rules, which are the methods
// of [Tx], as one commit or not at all. A refusal is an [*Error].
//
// The package runs no user command, contacts no remote and prints nothing.
// Read tracker.go and tx.go first. Every other file is named after its subject.
//
// # Sub-packages
//
// The rules are built on these:
//
//   - record: what is stored, and the lifecycles.
//   - event: the entries of the audit log.
//   - remedy: the next steps that errors and obstacles name.
//   - judge: what keeps a task, a phase or a plan from being done.
//   - schedule: which work to give out next.
//   - internal/state: transactions, queries and the index.
//   - internal/rollup: the status of phases and plans, from that of their tasks.
//   - internal/merge: the merge of two histories of a store.
//
// These serve the commands:
//
//   - insight: reports and search.
//   - history: past events and versions of records.
//   - repair: the checks and repairs of the doctor.
//   - replica: sharing the store with other clones.
//   - transfer: import and export.
//   - trust: which stored commands this clone may run.
//   - undo: taking a change back.
package workflow
