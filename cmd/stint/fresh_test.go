package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stint/stint/internal/dev/githttp"
)

// age moves back all the times at which a clone has been in contact with its remote.
func (p place) age(by time.Duration) {
	path := filepath.Join(p.dir, ".git/stint/contact.json")
	data, err := os.ReadFile(path)
	must(p.t, err)
	data = regexp.MustCompile(`\d{4}-[^"]+Z`).ReplaceAllFunc(data, func(stamp []byte) []byte {
		at, err := time.Parse(time.RFC3339, string(stamp))
		must(p.t, err)
		return at.Add(-by).AppendFormat(nil, time.RFC3339Nano)
	})
	must(p.t, os.WriteFile(path, data, 0o666))
}

func TestAWriteIsPublishedBeforeItsReply(t *testing.T) {
	t.Parallel()
	tm := newHTTPTeam(t)
	ann, bob := tm.founder(1), tm.member("bob")
	for _, write := range []string{"task create urgent", "note add --task 1 --body now", "task update 1 --priority 2"} {
		holds(t, ann.run(strings.Fields(write)...).Result, "ok", "true", "meta", "")
		equal(t, "the remote's tip after "+write, tm.origin.storeTip(), ann.storeTip())
	}
	// A write is made on the remote's tip, so the later of two edits holds, even one that looks like no change here.
	holds(t, bob.run("task", "update", "1", "--priority", "0").Result, "data.priority", "0", "meta", "")
	bob.shows("status", "conflicts", "")
	ann.shows("task update 1 --title Renamed", "priority", "0")

	tm.serveWith(failWith(http.StatusInternalServerError))
	r := ann.run("task", "create", "stranded")
	holds(t, r.Result, "ok", "true", "meta.unpublished", "1")
	mentions(t, r, "saved in this clone only")
}

func TestAHeartbeatRidesAlong(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann := tm.founder(1)
	ann.do("task claim 1")
	holds(t, ann.run("task", "heartbeat", "1").Result, "ok", "true", "meta.unpublished", "1")
	ann.age(time.Minute)
	holds(t, ann.run("task", "heartbeat", "1").Result, "ok", "true", "meta", "")
	equal(t, "the remote's tip", tm.origin.storeTip(), ann.storeTip())
}

func TestWritersInOneCloneShareAPush(t *testing.T) {
	t.Parallel()
	const followers = 4
	tm := newHTTPTeam(t)
	ann := tm.founder(1)
	var pushes atomic.Int64
	waiting, resume := make(chan bool), make(chan bool)
	tm.serveWith(func(w http.ResponseWriter, r *http.Request, host http.Handler) {
		if githttp.IsPush(r) && pushes.Add(1) == 1 {
			waiting <- true
			<-resume
		}
		host.ServeHTTP(w, r)
	})
	var writers sync.WaitGroup
	write := func(body string) {
		writers.Go(func() {
			holds(t, ann.run("note", "add", "--task", "1", "--body", body).Result, "ok", "true", "meta", "")
		})
	}
	write("first")
	<-waiting
	for i := range followers {
		write(fmt.Sprint("follower ", i))
	}
	for ann.ok("note", "list", "--task", "1").Get("#").Int() < followers && !t.Failed() { // reads wait for no push
		time.Sleep(5 * time.Millisecond)
	}
	close(resume)
	writers.Wait()
	equal(t, "the pushes", pushes.Load(), 2)
	equal(t, "the remote's tip", tm.origin.storeTip(), ann.storeTip())
	ann.shows("note list --task 1", "#", fmt.Sprint(followers+1))
}

func TestAReadIsFreshOrSaysItsAge(t *testing.T) {
	t.Parallel()
	tm := newHTTPTeam(t)
	ann, bob := tm.founder(1), tm.member("bob")
	ann.do("task update 1 --title Second")
	bob.age(-20 * time.Second) // so that a slow machine does not age it
	calls := tm.countCalls()
	holds(t, bob.run("task", "show", "1", "--bare").Result, "data.title", "Task 1", "meta", "")
	equal(t, "the calls of a recent copy", calls.Load(), 0)
	bob.age(time.Minute)
	holds(t, bob.run("task", "show", "1", "--bare").Result, "data.title", "Second", "meta", "")

	bob.age(time.Hour)
	isOld := func(r reply) {
		t.Helper()
		if age := r.Get("meta.age_seconds").Int(); r.exit != 0 || age < 3600 || age > 3900 {
			t.Errorf("the reply does not say that it is an hour old: %s", r.stdout)
		}
	}
	isOld(bob.run("task", "list", "--offline"))
	tm.serveWith(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		calls.Add(1)
		w.WriteHeader(http.StatusInternalServerError)
	})
	failed := bob.run("task", "list")
	isOld(failed)
	mentions(t, failed, "cannot be reached")
	before := calls.Load()
	isOld(bob.run("ready"))
	equal(t, "the calls soon after a failure", calls.Load(), before)
}

func TestAMissAsksTheRemote(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.founder(1), tm.member("bob")
	for i, command := range []string{"task show %d", "note add --task %d --body seen", "task events %d", "context %d"} {
		ann.do("task create new --phase 1")
		bob.do(fmt.Sprintf(command, i+2))
	}
	bob.fails("not_found", "task", "show", "40")
}

func TestAWriteStopsAtAVerdictThatItsAuthorHasNotSeen(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.founder(2), tm.member("bob")
	handOff := []string{"task", "update", "1", "--status", "review"}
	ann.do("task claim 1")
	ann.ok(handOff...)

	bob.do("task reject 1 --body untested")
	mentions(t, ann.fails("conflict", handOff...), "bob rejected task 1: untested")
	bob.shows("task show 1 --bare", "status", "in_progress")
	ann.ok(handOff...)

	// The verdict arrives with another agent's write.
	bob.do("task reject 1 --body still")
	holds(t, ann.run("task", "claim", "2", "--actor", "other").Result, "ok", "true", "meta", "")
	mentions(t, ann.fails("conflict", "task", "submit", "1"), "still")
	ann.do("task submit 1")

	// The author's write to another record tells it.
	bob.do("task reject 1 --body third")
	mentions(t, ann.run("task", "create", "aside"), "bob rejected task 1: third")
	ann.ok(handOff...)

	// So does a read, and a sync leaves it to the reader.
	bob.do("task reject 1 --body fourth")
	ann.age(time.Minute)
	mentions(t, ann.run("task", "list"), "fourth")
	ann.ok(handOff...)
	bob.do("task reject 1 --body fifth")
	ann.do("sync")
	ann.ok(handOff...)
}

func TestWithoutTheRemoteAnUnclaimedTaskCanBeFinished(t *testing.T) {
	t.Parallel()
	tm := newHTTPTeam(t)
	ann := tm.clone("ann")
	ann.do("init --no-scaffold", "task create one", "task create two", "task create three", "sync")
	tm.serveWith(failWith(http.StatusInternalServerError))
	holds(t, ann.run("task", "done", "1").Result, "data.status", "done", "meta.unpublished", "1")
	holds(t, ann.run("task", "done", "2", "3").Result, "data.#.status", `["done","done"]`, "meta.unpublished", "2")
}
