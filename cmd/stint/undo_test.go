package main

import (
	"strings"
	"testing"
)

func TestUndoIsOfTheCallersOwnChange(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann := tm.founder(3).with("STINT_ACTOR=") // git's user.name names her
	bob := tm.member("bob")

	ann.do("task update 1 --title Mine")
	bob.do("task claim 2")
	ann.do("sync", "task claim 3 --actor dev-1", "task heartbeat 3 --actor dev-1")
	ann.shows("undo", "changes.#.id", "[1]")
	ann.shows("task show 1 --bare", "title", "Task 1")
	ann.shows("task show 2 --bare", "claimed_by", "bob")
	ann.shows("undo --actor dev-1", "changes.#(kind==task).id", "3")

	// What she did in an agent's name is hers too.
	ann.do("task claim 1 --agent dev-2", "task heartbeat 1 --agent dev-2")
	ann.shows("undo", "actor", "dev-2")

	// A teammate's later change of the record stops it, and no older change is taken in its place.
	ann.do("task update 3 --title Hers", "sync")
	bob.do("sync", "task claim 3")
	ann.do("sync")
	mentions(t, ann.fails("conflict", "undo"), "task 3 has changed since")
}

func TestUndoTellsClonesOfOneNameApart(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	first := tm.founder(2)
	second := tm.member("laptop").with("STINT_ACTOR=ann")
	mentions(t, second.fails("invalid", "undo"), "another clone")

	first.do("task update 1 --title Here")
	second.do("task create There", "sync") // which also reserves ids
	first.do("sync")
	r := first.run("undo")
	holds(t, r.Get("data"), "changes.#.id", "[1]")
	mentions(t, r, "made in another clone, and stays")
	second.shows("undo", "changes.#(kind==task).title", "There")
}

func TestAConflictSaysHowToHaveOnesTextBack(t *testing.T) {
	t.Parallel()
	need(t, "jq")
	ann, bob := newTeam(t).apart(1)
	own := strings.Repeat("long ", 1000) + "end"
	ann.do("task update 1 --description published")
	bob.ok("task", "update", "1", "--description", own)
	issue := converge(ann, bob).Get("conflicts.0.issue_id").String()
	mentions(t, bob.run("todo"), "stint note show "+issue)
	body := bob.ok("note", "show", issue).Get("body").String()
	must(t, bob.command("sh", "-c", body[strings.LastIndexByte(body, '\n'):]).Run())
	bob.shows("task show 1 --bare", "description", own)
}
