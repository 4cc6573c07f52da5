// Package workflow holds stint's records and every rule about them.
//
// A [Tracker] opens the store of a repository. [Tracker.View] answers queries
// from one snapshot, and [Tracker.Update] applies rules, which are the methods
// of [Tx], as one commit or not at all. A refusal is an [*Error].
//
// The package runs no user command and prints nothing.
//
// # Where things are
//
// A file's name starts with its subject. Read tracker, view, tx, record and
// catalog first: the rest is built on them.
//
//   - Records and their edits: project, plan*, phase*, task*, note, issue, link, artifact*, agent.
//   - The life of a task: lifecycle, claim, schedule*, orchestrate, deps, cycles, scope, rollup.
//   - Proof of done: judge*, gate*, evidence, verify*, work*, share_work, landing, closure, proof*,
//
// changelog*, quick, trust*.
//   - Sharing: ids, id_*, sync*, live, exchange, publish, integrate, merge*, conflict, history_reset.
//   - The history: event*, revision, diff, undo*, chronicle, timeline, burnup, activity.
//   - Answers for people and agents: overview, context, orientation, attention, board, graph*, why, search*.
//   - Ways in and out: plan_import*, backlog*, export*.
//   - Soundness: faults, invariants, checkup*, unknown.
package workflow
