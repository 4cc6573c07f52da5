package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/stint/stint/internal/dev/githttp"
)

const (
	stateRef = "refs/stint/state"
	// teamConfig spares each push a child process.
	teamConfig = gitconfig + "[receive]\n\tautogc = false\n"
)

// A team is a bare repository with one commit, and the way to reach it.
type team struct {
	t      *testing.T
	origin place
	url    string
	// intercept, if set, answers each authorised request of a team that uses HTTP.
	intercept *atomic.Pointer[interceptor]
}

type interceptor func(w http.ResponseWriter, r *http.Request, host http.Handler)

// onEachTransport runs a test against a path, and against git http-backend behind a password.
func onEachTransport(t *testing.T, test func(*testing.T, team)) {
	t.Parallel()
	for name, build := range map[string]func(*testing.T) team{"path": newTeam, "http": newHTTPTeam} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, build(t))
		})
	}
}

func newTeam(t *testing.T) team {
	origin := newPlace(t).sub("../origin.git")
	origin.git("init", "--quiet", "--bare", "--template=")
	origin.write("../.gitconfig", teamConfig)
	origin.git("update-ref", "refs/heads/main", origin.git("commit-tree", "-m", "start", origin.git("mktree")))
	return team{t: t, origin: origin, url: "file://" + origin.dir}
}

// newHTTPTeam gives the password to git through a credential helper.
func newHTTPTeam(t *testing.T) team {
	tm := newTeam(t)
	host, err := githttp.Handler(filepath.Dir(tm.origin.dir))
	must(t, err)
	tm.intercept = new(atomic.Pointer[interceptor])
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "sesame" {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
		} else if intercept := tm.intercept.Load(); intercept != nil {
			(*intercept)(w, r, host)
		} else {
			host.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	tm.url = server.URL + "/origin.git"
	tm.origin.write("../.gitconfig", teamConfig+"[credential]\n\thelper = \"!f() { echo username=dev; echo password=sesame; }; f\"\n")
	return tm
}

func (tm team) serveWith(i interceptor) { tm.intercept.Store(&i) }

func serveAsUsual(w http.ResponseWriter, r *http.Request, host http.Handler) { host.ServeHTTP(w, r) }

func failWith(status int) interceptor {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(status) }
}

// countCalls counts the requests from now on, and serves them as usual.
func (tm team) countCalls() *atomic.Int64 {
	var calls atomic.Int64
	tm.serveWith(func(w http.ResponseWriter, r *http.Request, host http.Handler) {
		calls.Add(1)
		host.ServeHTTP(w, r)
	})
	return &calls
}

// hangUp ends a request without an answer.
func hangUp() { panic(http.ErrAbortHandler) }

// clone returns a fresh clone, whose actor has its name.
func (tm team) clone(name string, flags ...string) place {
	p := tm.origin.sub("../" + name).with("STINT_ACTOR=" + name)
	p.git(append(append([]string{"clone", "--quiet", "--template="}, flags...), tm.url, ".")...)
	return p
}

// founder returns a shared clone with an approved plan, whose one phase has some tasks.
func (tm team) founder(tasks int) place {
	p := tm.clone("ann")
	p.ok("init", "--no-scaffold", "--offline")
	specs := make([]string, tasks)
	for i := range specs {
		specs[i] = fmt.Sprintf(`{"title":"Task %d","role":"developer"}`, i+1)
	}
	p.write("../plan.json", `{"title":"MVP","phases":[{"title":"One","tasks":[`+strings.Join(specs, ",")+`]}]}`)
	p.ok("plan", "import", "--file", "../plan.json")
	p.ok("plan", "submit", "mvp")
	p.ok("sync")
	return p
}

func (tm team) member(name string) place {
	p := tm.clone(name)
	p.ok("sync")
	return p
}

// apart returns two shared clones that know the same, and write without the remote.
func (tm team) apart(tasks int) (ann, bob place) {
	ann, bob = tm.founder(tasks), tm.member("bob")
	ann.ok("sync")
	return ann.with("STINT_OFFLINE=1"), bob.with("STINT_OFFLINE=1")
}

func (p place) online() place { return p.with("STINT_OFFLINE=") }

func (p place) sync(flags ...string) gjson.Result {
	p.t.Helper()
	return p.online().ok(append([]string{"sync"}, flags...)...)
}

// converge syncs first, then second, then first again, and returns what second's sync said.
func converge(first, second place) gjson.Result {
	first.t.Helper()
	first.sync()
	result := second.sync()
	first.sync()
	equal(first.t, "the second clone's tip", second.git("rev-parse", stateRef), first.git("rev-parse", stateRef))
	return result
}

// shows checks the values of a command's data, given as pairs of a path and its text.
func (p place) shows(command string, pairs ...string) {
	p.t.Helper()
	holds(p.t, p.ok(strings.Fields(command)...), pairs...)
}

func holds(t testing.TB, data gjson.Result, pairs ...string) {
	t.Helper()
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if got := data.Get(pairs[0]).String(); got != pairs[1] {
			t.Errorf("%s = %s, want %s, in %s", pairs[0], got, pairs[1], data.Raw)
		}
	}
}

// do runs commands that must succeed, and whose arguments hold no spaces.
func (p place) do(commands ...string) {
	p.t.Helper()
	for _, command := range commands {
		p.ok(strings.Fields(command)...)
	}
}

func mentions(t testing.TB, r reply, text string) {
	t.Helper()
	if !strings.Contains(r.stdout, text) {
		t.Errorf("the reply does not mention %q: %s", text, r.stdout)
	}
}

func (p place) script(name, body string) string {
	p.write(name, "#!/bin/sh\n"+body+"\n")
	path := filepath.Join(p.dir, name)
	must(p.t, os.Chmod(path, 0o777))
	return path
}
