package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/stint/stint/internal/dev/githttp"
)

// liveModel is a plan on one machine. Its state has a letter for each task: to do,
// held or done. An input is a verb, and an output the task that it got, or zero.
func liveModel(tasks int) porcupine.Model {
	return porcupine.Model{
		Init: func() any { return strings.Repeat("t", tasks) },
		Step: func(state, input, output any) (bool, any) {
			s, id := state.(string), output.(int)
			switch {
			case input == "done":
				return s[id-1] == 'h', s[:id-1] + "d" + s[id:]
			case id == 0:
				return !strings.Contains(s, "t"), s
			}
			return strings.Index(s, "t") == id-1, s[:id-1] + "h" + s[id:]
		},
	}
}

func TestClonesDrainOnePlanAsIfOnOneMachine(t *testing.T) {
	t.Parallel()
	t.Run("path", func(t *testing.T) { drainLive(t, newTeam(t), 10) })
	t.Run("dropped connections", func(t *testing.T) {
		tm := newHTTPTeam(t)
		var pushes atomic.Int64
		drainLive(t, tm, 4, func() {
			tm.serveWith(func(w http.ResponseWriter, r *http.Request, host http.Handler) {
				if githttp.IsPush(r) {
					switch pushes.Add(1) % 3 {
					case 1:
						hangUp()
					case 2:
						host.ServeHTTP(httptest.NewRecorder(), r)
						hangUp()
					}
				}
				host.ServeHTTP(w, r)
			})
		})
	})
}

// drainLive has 4 processes in each of 4 clones claim tasks and finish them until none is left.
func drainLive(t *testing.T, tm team, tasks int, before ...func()) {
	ann := tm.clone("ann")
	ann.do("init --no-scaffold")
	for range tasks {
		ann.do("task create work")
	}
	ann.do("sync")
	clones := []place{ann, tm.member("bob"), tm.member("cat"), tm.member("dan")}
	for _, step := range before {
		step()
	}
	var clock atomic.Int64
	histories := make([][]porcupine.Operation, 16)
	var agents sync.WaitGroup
	for i := range histories {
		agents.Go(func() {
			name := fmt.Sprint("agent-", i)
			call := func(args ...string) int {
				start := clock.Add(1)
				r := clones[i%4].with("STINT_ACTOR=" + name).run(args...)
				if r.exit != 0 && r.Get("data.reason").Str != "all_claimed" && r.Get("data.reason").Str != "all_done" || r.Get("meta").Exists() {
					t.Errorf("%s: stint %q: %s%s", name, args, r.stdout, r.stderr)
					return 0
				}
				id := int(r.Get("data.id").Int())
				histories[i] = append(histories[i], porcupine.Operation{ClientId: i, Input: args[1], Call: start, Output: id, Return: clock.Add(1)})
				return id
			}
			for id := call("task", "next"); id != 0; id = call("task", "next") {
				call("task", "done", fmt.Sprint(id))
			}
		})
	}
	agents.Wait()
	var history []porcupine.Operation
	for _, own := range histories {
		history = append(history, own...)
	}
	if !porcupine.CheckOperations(liveModel(tasks), history) {
		t.Errorf("the history is not linearizable: %+v", history)
	}
	ann.sync()
	ann.shows("events", "#(kind==claimed)#|#", fmt.Sprint(tasks), "#(kind==conflict)#|#", "0")
	ann.shows("status", "task_counts_by_status.done", fmt.Sprint(tasks), "plans.0.outcome", "completed")
	tm.origin.fsck()
}

func TestADecisionSeesWhatOtherClonesDid(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.founder(2), tm.member("bob")
	ann.do("task claim 1")
	mentions(t, bob.fails("conflict", "task", "claim", "1"), "ann")
	ann.do("task update 1 --status review")
	bob.do("task reject 1 --body again")
	ann.do("sync", "task update 1 --status review")
	bob.do("task approve 1", "task claim 2")
	ann.shows("task reclaim --ttl 1ms", "#.id", "[2]")
	bob.fails("conflict", "task", "update", "2", "--status", "review")

	bob.do("config set sync manual", "task claim 2")
	equal(t, "the remote's tip", tm.origin.git("rev-parse", stateRef), ann.git("rev-parse", stateRef))
}

func TestWithoutTheRemoteOnlyClaimsFail(t *testing.T) {
	t.Parallel()
	tm := newHTTPTeam(t)
	ann := tm.founder(2)
	ann.do("task claim 1")
	tm.serveWith(failWith(http.StatusInternalServerError))
	mentions(t, ann.fails("unavailable", "task", "claim", "2"), "--offline")
	ann.fails("unavailable", "task", "reclaim", "--ttl", "1ms")
	ann.shows("task show 2 --bare", "status", "todo")
	holds(t, ann.run("task", "update", "1", "--status", "review").Result, "data.status", "review", "meta.unpublished", "1")
	holds(t, ann.run("task", "claim", "2", "--offline").Result, "data.claimed_by", "ann", "meta.unpublished", "2")

	tm.serveWith(serveAsUsual)
	holds(t, ann.run("task", "release", "2").Result, "ok", "true", "meta", "")
	equal(t, "the remote's tip", tm.origin.git("rev-parse", stateRef), ann.git("rev-parse", stateRef))
}

// cutAfterPush lets the remote take one push, and ends that and every later request without an answer.
func (tm team) cutAfterPush() {
	var cut atomic.Bool
	tm.serveWith(func(w http.ResponseWriter, r *http.Request, host http.Handler) {
		if cut.Load() {
			hangUp()
		}
		if githttp.IsPush(r) {
			host.ServeHTTP(httptest.NewRecorder(), r)
			cut.Store(true)
			hangUp()
		}
		host.ServeHTTP(w, r)
	})
}

func TestAClaimThatGotNoAnswerIsReleased(t *testing.T) {
	t.Parallel()
	tm := newHTTPTeam(t)
	ann, bob := tm.founder(6), tm.member("bob")
	loseAnswer := func(command string) {
		ann.sync()
		tm.cutAfterPush()
		ann.fails("unavailable", strings.Fields(command)...)
		tm.serveWith(serveAsUsual)
	}

	loseAnswer("task next")
	tm.serveWith(failWith(http.StatusNotFound))
	for range 22 { // more than a clone remembers
		ann.fails("unavailable", "task", "next")
	}
	tm.serveWith(serveAsUsual)
	retry := ann.run("task", "next")
	holds(t, retry.Result, "data.id", "1")
	mentions(t, retry, "did take it: claim task 1")

	loseAnswer("task next --agents x,y")
	ann.fails("conflict", "task", "claim", "1")
	bob.do("task claim 2", "task claim 3")

	loseAnswer("task claim 4")
	ann.do("task claim 4 --offline", "task update 4 --status review --offline")
	holds(t, ann.sync(), "conflicts", "[]")
	ann.shows("task show 4 --bare", "status", "review", "claimed_by", "ann", "fenced", "")

	loseAnswer("task claim 5")
	bob.do("sync", "task heartbeat 5 --actor ann", "sync")
	ann.sync()
	ann.shows("task show 5 --bare", "claimed_by", "ann")

	loseAnswer("task claim 6")
	bob.do("task release 6 --admin", "task claim 6")
	ann.sync()
	ann.shows("task show 6 --bare", "claimed_by", "bob")
}

func TestADecisionThatGotNoAnswerCountsOnce(t *testing.T) {
	t.Parallel()
	tm := newHTTPTeam(t)
	ann := tm.founder(1)
	ann.do("task claim 1", "task update 1 --status review")
	tm.cutAfterPush()
	ann.do("task reject 1 --body once --actor reviewer", "note add --task 1 --body after")
	tm.serveWith(serveAsUsual)
	holds(t, ann.sync(), "conflicts", "[]", "renumbered", "[]")
	ann.shows("note list --task 1", "#.body", `["once","after"]`)
}

func TestAWaitForTheRemoteBlocksNobodyElse(t *testing.T) {
	t.Parallel()
	tm := newHTTPTeam(t)
	ann := tm.founder(2)
	ann.do("task claim 1", "task update 1 --status review")
	waiting, resume := make(chan bool), make(chan bool)
	tm.serveWith(func(w http.ResponseWriter, r *http.Request, host http.Handler) {
		if githttp.IsPush(r) {
			waiting <- true
			<-resume
		}
		host.ServeHTTP(w, r)
	})
	var rejecting sync.WaitGroup
	rejecting.Go(func() { equal(t, "the rejection's code", ann.run("task", "reject", "1", "--body", "again").code(), "") })
	<-waiting
	ann.shows("task show 1 --bare", "status", "review")
	ann.shows("note add --task 1 --body meanwhile --offline", "id", "2")
	tm.serveWith(serveAsUsual)
	close(resume)
	rejecting.Wait()
	ann.shows("note list --task 1", "#.body", `["again","meanwhile"]`)
	ann.shows("status", "task_counts_by_status.in_progress", "1", "conflicts", "", "sync.unpublished", "2")
}

func TestASilentRemoteIsTriedOnceAMinute(t *testing.T) {
	t.Parallel()
	tm := newHTTPTeam(t)
	ann := tm.founder(1)
	var calls atomic.Int64
	tm.serveWith(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
		calls.Add(1)
		<-r.Context().Done()
	})
	mentions(t, ann.run("note", "add", "--task", "1", "--body", "first"), "did not answer in time")
	before := calls.Load()
	ann.do("note add --task 1 --body second", "task create third --phase 1")
	equal(t, "the calls to the remote", calls.Load(), before)
}

func TestAPasswordIsNeitherAwaitedNorShown(t *testing.T) {
	t.Parallel()
	tm := newHTTPTeam(t)
	ann := tm.founder(1)
	ann.git("config", "credential.helper", "")
	mentions(t, ann.fails("unavailable", "sync"), "prompts disabled")
	use := func(url, code string) {
		replies := []reply{ann.run("config", "set", "sync-remote", url), ann.run("sync")}
		equal(t, "the code", replies[1].code(), code)
		for _, command := range []string{"task next", "status", "prime", "doctor --fix", "config get sync-remote", "events", "export"} {
			replies = append(replies, ann.run(strings.Fields(command)...))
		}
		for _, r := range replies {
			if strings.Contains(r.stdout+r.stderr, "sesame") {
				t.Errorf("the password is shown: %s%s", r.stdout, r.stderr)
			}
		}
	}
	for password, code := range map[string]string{"no-sesame": "unavailable", "sesame": ""} {
		use(strings.Replace(tm.url, "://", "://dev:"+password+"@", 1), code)
	}
	ann.git("remote", "add", "tokened", tm.url+"?private_token=sesame")
	use("tokened", "unavailable")
	ann.git("remote", "remove", "tokened")
	use(tm.url+"?private_token=sesame", "unavailable")
	ann.git("config", "ssh.variant", "simple")
	ann.git("config", "core.sshCommand", ann.script("../ssh", `echo "$1: Permission denied" >&2; exit 255`))
	use("ssh://git:open%20sesame@host.invalid/app.git", "unavailable")
	settings, err := os.Stat(filepath.Join(ann.dir, ".git/stint/settings.json"))
	must(t, err)
	equal(t, "what others may do with the settings", settings.Mode().Perm()&0o077, 0)
	ann.do("config set sync-remote origin")
	equal(t, "where the password is left", ann.find("sesame"), "")
}

func TestAWatcherFetches(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.founder(1), tm.member("bob")
	seen := bob.ok("events", "--limit", "1").Get("0.id").String()
	ann.do("task claim 1")
	r := bob.run("events", "--follow", "--since", seen, "--max-events", "1", "--interval", "50ms", "--max-runtime", time.Minute.String())
	holds(t, r.Result, "kind", "claimed", "actor", "ann")
}

func TestALargeImportReservesItsIDsByAPush(t *testing.T) {
	t.Parallel()
	tm := newTeam(t)
	ann, bob := tm.founder(400), tm.member("bob")
	ann.do("plan import --file ../plan.json", "plan import --file ../plan.json")
	ann.shows("task create last --phase 1", "id", "1251")
	holds(t, converge(bob, ann), "renumbered", "[]")
}
