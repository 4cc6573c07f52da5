package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestAnyFirstCommandJoinsAndIsLive(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann := tm.founder(4)
	published := tm.origin.git("rev-parse", stateRef)
	for i, first := range []string{"init --no-scaffold", "task list", "task show 1", "worktree list"} {
		p := tm.clone(fmt.Sprint("new-", i))
		p.do(first)
		equal(t, "the remote's tip after "+first, tm.origin.git("rev-parse", stateRef), published)
		p.shows("status", "sync.shared", "true", "sync.mode", "live", "project.name", "ann")
	}
	bob := tm.clone("bob")
	mentions(t, bob.run("task", "claim", "1"), "has joined the store on origin")
	mentions(t, ann.fails("conflict", "task", "claim", "1"), "bob")
}

func TestRacingFirstCommandsGiveOneClaim(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	tm.founder(1)
	clones := []place{tm.clone("bob"), tm.clone("cat")}
	won := make([]bool, 6)
	var racers sync.WaitGroup
	for i := range won {
		racers.Go(func() {
			r := clones[i%2].run("task", "claim", "1", "--actor", fmt.Sprint("agent-", i))
			won[i] = r.exit == 0
			if !won[i] {
				equal(t, "the loser's code", r.code(), "conflict")
			}
		})
	}
	racers.Wait()
	equal(t, "the winners", strings.Count(fmt.Sprint(won), "true"), 1)
}

func TestWhatDoesNotJoin(t *testing.T) {
	t.Parallel()
	tm := newHTTPTeam(t)
	tm.founder(1)
	bob, cat := tm.clone("bob"), tm.clone("cat")
	calls := tm.countCalls()
	bob.fails("not_found", "task", "list", "--offline")
	bob.fails("not_found", "task", "list", "--readonly")
	bob.run("__complete", "task", "show", "")
	equal(t, "a hook's output outside a project", bob.run("prime").stdout, "")
	bob.do("config set sync manual")
	bob.fails("not_found", "task", "list")
	equal(t, "the calls to the remote", calls.Load(), 0)

	cat.write(".stint/scaffold.lock", "")
	mentions(t, cat.run("prime"), "Task 1")
}

func TestInitWaitsForTheRemoteOfAKnownProject(t *testing.T) {
	t.Parallel()
	tm := newHTTPTeam(t)
	stranger, ann := tm.clone("stranger"), tm.clone("ann")
	ann.do("init", "sync")
	ann.git("add", ".")
	ann.git("commit", "--quiet", "-m", "Add stint")
	ann.git("push", "--quiet")
	bob := tm.clone("bob")
	tm.serveWith(failWith(http.StatusInternalServerError))
	mentions(t, bob.fails("unavailable", "init"), "--offline")
	equal(t, "the refs of stint", bob.git("for-each-ref", "refs/stint"), "")
	mentions(t, bob.fails("not_found", "task", "list"), "cannot be reached")
	bob.shows("init --offline", "created", "true")
	stranger.shows("init --no-scaffold", "created", "true")
}

func TestIDsStaySmall(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann := tm.founder(1)
	for i, want := range []string{"51", "101", "151"} {
		job := tm.clone(fmt.Sprint("ci-", i))
		holds(t, job.run("task", "create", "flaky").Result, "data.id", want, "meta.unpublished", "")
		must(t, os.RemoveAll(job.dir))
		ann.shows("task show "+want+" --bare", "title", "flaky")
	}
	ann.shows("task create own", "id", "2")

	ann.do("config set sync manual", "sync") // it may now be a long time until the next block
	ann.write("../many.json", `{"title":"Many","phases":[{"title":"One","tasks":[`+
		strings.Repeat(`{"title":"T"},`, 99)+`{"title":"T"}]}]}`)
	ann.do("plan import --file ../many.json")
	ann.shows("task create last", "id", "253")
}

// fork returns another repository, with the team's code.
func (tm team) fork(flags ...string) place {
	fork := tm.origin.sub("../fork.git")
	fork.git(append(append([]string{"clone", "--quiet", "--bare", "--template="}, flags...), tm.origin.dir, ".")...)
	return fork
}

func (p place) storeTip() string { return p.git("for-each-ref", "--format=%(objectname)", stateRef) }

func TestAForkForPushesDoesNotSplitTheStore(t *testing.T) {
	t.Parallel()
	for name, setUp := range map[string]func(tm team, fork string) place{
		"pushurl, before joining": func(tm team, fork string) place {
			return tm.clone("bob", "--config", "remote.origin.pushurl="+fork)
		},
		"pushurl, after joining": func(tm team, fork string) place {
			bob := tm.member("bob")
			bob.git("config", "remote.origin.pushurl", fork)
			return bob
		},
		"pushInsteadOf": func(tm team, fork string) place {
			return tm.clone("bob", "--config", "url."+fork+".pushInsteadOf="+tm.url)
		},
		"a second pushurl": func(tm team, fork string) place {
			bob := tm.member("bob")
			bob.git("config", "remote.origin.pushurl", tm.url)
			bob.git("config", "--add", "remote.origin.pushurl", fork)
			return bob
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tm := newTeam(t)
			ann := tm.founder(2)
			fork := tm.fork("--mirror")
			copied := fork.storeTip()
			bob := setUp(tm, fork.dir)
			bob.do("sync", "task claim 1")
			ann.fails("conflict", "task", "claim", "1")
			ann.do("task claim 2")
			bob.fails("conflict", "task", "claim", "2")
			equal(t, "the fork's copy", fork.storeTip(), copied)
		})
	}
}

func TestAStoreThatStartsOnAForkIsReadThere(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	fork := tm.fork()
	ann := tm.clone("ann", "--config", "remote.origin.pushurl="+fork.dir)
	bob := tm.clone("bob", "--config", "remote.origin.pushurl="+fork.dir)
	ann.do("init --no-scaffold", "task create first", "sync")
	bob.do("task claim 1")
	ann.fails("conflict", "task", "claim", "1")
	equal(t, "the original's store", tm.origin.storeTip(), "")
}

func TestGitsOwnOrderChoosesTheRemoteOnce(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"branch.main.pushRemote", "remote.pushDefault", "branch.main.remote"} {
		t.Run(key, func(t *testing.T) {
			t.Parallel()
			tm := newTeam(t)
			fork, ann := tm.fork(), tm.clone("ann")
			ann.git("remote", "add", "mine", fork.dir)
			ann.git("config", key, "mine")
			ann.do("init --no-scaffold", "sync")
			ann.git("config", key, "origin")
			ann.do("task create later", "sync")
			equal(t, "the chosen remote's tip", fork.storeTip(), ann.storeTip())
			equal(t, "the other's", tm.origin.storeTip(), "")
		})
	}
}

func TestANewcomerFindsTheStoreBehindItsOwnFork(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, fork, bob := tm.founder(1), tm.fork(), tm.clone("bob")
	bob.git("remote", "add", "mine", fork.dir)
	bob.git("config", "remote.pushDefault", "mine")
	bob.do("task claim 1")
	ann.fails("conflict", "task", "claim", "1")
	equal(t, "the fork's store", fork.storeTip(), "")
}

func TestAForksCloneFindsTheStoreUpstream(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, fork, bob := tm.founder(1), tm.fork(), tm.clone("bob")
	bob.git("remote", "set-url", "origin", fork.dir)
	bob.git("remote", "add", "upstream", tm.url)
	bob.do("task claim 1")
	ann.fails("conflict", "task", "claim", "1")
}

func TestAReadOnlyCloneReadsButCannotClaim(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	tm.founder(1)
	tm.origin.script("hooks/pre-receive", "echo read-only >&2; exit 1")
	bob := tm.clone("bob")
	bob.shows("task list", "#", "1")
	refusal := bob.fails("unavailable", "task", "claim", "1")
	mentions(t, refusal, "read-only")
	mentions(t, refusal, "--offline")
	mentions(t, bob.run("note", "add", "--task", "1", "--body", "mine"), "not published")
	bob.do("config set sync manual", "task claim 1")
}

func TestTheStoreGoesToNoOtherAddressUnasked(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, public := tm.founder(2), tm.fork()
	ann.git("remote", "rename", "origin", "private")
	ann.git("remote", "add", "origin", public.dir)
	ann.do("sync", "task claim 1")
	equal(t, "the tip at the old address", tm.origin.storeTip(), ann.storeTip())
	ann.shows("config get sync-remote", "value", "private")

	ann.git("remote", "set-url", "private", public.dir)
	mentions(t, ann.fails("unavailable", "sync"), "which does not have it")
	ann.fails("unavailable", "task", "claim", "2")
	mentions(t, ann.run("note", "add", "--task", "1", "--body", "secret"), "not published")
	equal(t, "the store at the new address", public.storeTip(), "")

	moved := filepath.Join(filepath.Dir(tm.origin.dir), "moved.git")
	must(t, os.Rename(tm.origin.dir, moved))
	ann.git("remote", "set-url", "private", moved)
	holds(t, ann.run("task", "claim", "2").Result, "ok", "true", "meta", "")

	ann.do("config set sync-remote origin", "sync")
	equal(t, "the store where it was sent", public.storeTip(), ann.storeTip())
}
