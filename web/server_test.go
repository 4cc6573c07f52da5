package web

import (
	"bufio"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow/record"
)

const twoTasks = `{"title": "MVP", "phases": [{"title": "Start", "tasks": [{"title": "First", "role": "developer"}, {"title": "Second", "role": "developer"}]}]}`

func TestRepliesAreThoseOfTheCommands(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.plan(twoTasks)
	s := p.serve()
	for path, want := range map[string]gjson.Result{
		"/api/status":                  p.try("status"),
		"/api/plans":                   p.try("plan list"),
		"/api/plans/1":                 p.try("plan show", "plan=1"),
		"/api/plans/mvp":               p.try("plan show", "plan=1"),
		"/api/plans/none":              p.try("plan show", "plan=none"),
		"/api/tasks/2":                 p.try("task show", "id=2"),
		"/api/tasks/9":                 p.try("task show", "id=9"),
		"/api/ready?limit=1":           p.try("ready", "limit=1"),
		"/api/search?pattern=Sec.nd":   p.try("search", "pattern=Sec.nd"),
		"/api/tasks?status=todo,done":  p.try("task list", "status=todo,done"),
		"/api/tasks?status=on-the-way": p.try("task list", "status=on-the-way"),
	} {
		_, got := s.request(http.MethodGet, path)
		equal(t, path, strings.TrimSpace(got.Raw), want.Raw)
	}
	s.has("/api/tasks?fields=id,title", "0", `{"id":1,"title":"First"}`)
	s.has("/api/plans/1?at=HEAD~1", "status", `"draft"`)
	s.has("/api/plans/1?html=1", "task_counts_by_status.todo", "2")
}

func TestFailuresHaveAStatusAndAnEnvelope(t *testing.T) {
	t.Parallel()
	s := newProject(t).serve()
	for _, c := range []struct {
		method, path string
		status       int
		code         record.Code
	}{
		{"GET", "/api/tasks/1", 404, record.NotFound},
		{"GET", "/api/phases/one", 400, record.Usage},
		{"GET", "/api/tasks/no-such-key", 404, record.NotFound},
		{"GET", "/api/nothing", 404, record.NotFound},
		{"GET", "/lib", 404, record.NotFound},
		{"GET", "/api/status?db=elsewhere", 400, record.Usage},
		{"GET", "/api/events?follow=true", 400, record.Usage},
		{"GET", "/api/stream?since=soon", 400, record.Invalid},
		{"POST", "/api/tasks", 405, record.Invalid},
		{"PUT", "/api/tasks/1", 405, record.Invalid},
		{"DELETE", "/", 405, record.Invalid},
		{"OPTIONS", "/api/stream", 405, record.Invalid},
	} {
		status, envelope := s.request(c.method, c.path)
		equal(t, c.method+" "+c.path, status, c.status)
		equal(t, "its code", record.Code(envelope.Get("code").Str), c.code)
	}
}

func TestEndpointsOnlyRead(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.plan(twoTasks)
	s, table := p.serve(), newAPI(p.call(), "").table
	refs := p.git("for-each-ref")
	for _, e := range endpoints() {
		cmd := command.Find(table, e.command)
		equal(t, e.command+" can change things", cmd.Effect.Changes(), false)
		for _, param := range cmd.Params() {
			equal(t, e.command+" reads a file for "+param.Name, param.HasFile || param.Name == "file", false)
		}
		if status, reply := s.request(http.MethodGet, strings.NewReplacer("{id}", "1", "{plan}", "1").Replace(e.path)); status >= 500 {
			t.Errorf("%s: %s", e.path, reply.Raw)
		}
	}
	equal(t, "the refs", p.git("for-each-ref"), refs)
}

func TestTheActivePlanHidesNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.plan(twoTasks)
	p.run("task create", "title=Elsewhere", "plan=*")
	p.run("plan use", "plan=mvp")
	p.serve().has("/api/tasks", "#.id", "[1,2,3]")
}

func TestOnlyItsOwnNamesAreAnswered(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	local := p.serveWith(Options{Bind: "127.0.0.1:0", AllowHosts: []string{"Board.example.com"}})
	shared := p.serveWith(Options{Bind: "127.0.0.1:0", BindAny: true})
	for host, want := range map[string][2]int{
		"localhost:9000":        {200, 200},
		"[::1]:7777":            {200, 200},
		"board.example.com":     {200, 403},
		"192.0.2.7:7777":        {403, 200},
		"example.com:7777":      {403, 403},
		"localhost.example.com": {403, 403},
		"127.0.0.1.example.com": {403, 403},
	} {
		for i, s := range []site{local, shared} {
			status, _ := s.request(http.MethodGet, "/api/status", "Host", host)
			equal(t, "the status for "+host, status, want[i])
		}
	}
}

func TestStartRefusesBadAddresses(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	taken := strings.TrimPrefix(p.serve().origin, "http://")
	for bind, want := range map[string]record.Code{
		"0.0.0.0:0": record.Invalid, ":0": record.Invalid, "[::]:0": record.Invalid, "example.com:0": record.Invalid,
		"7777": record.Invalid, "127.0.0.1:99999": record.Invalid, "127.0.0.1:port": record.Invalid, taken: record.Unavailable,
	} {
		_, err := Start(p.call(), Options{Bind: bind})
		equal(t, "the code for "+bind, record.CodeOf(err), want)
	}
}

func TestStopEndsStreamsAndFreesThePort(t *testing.T) {
	t.Parallel()
	s := newProject(t).serve()
	stream := s.stream("/api/changes")
	stream.next()
	s.Stop()
	for stream.Scan() {
		equal(t, "a line after the stop", stream.Text(), "")
	}
	must(t, stream.Err())
	listener, err := net.Listen("tcp", strings.TrimPrefix(s.origin, "http://"))
	must(t, err)
	must(t, listener.Close())
}

func TestAssetsHaveAPolicyAndRevalidate(t *testing.T) {
	t.Parallel()
	s := newProject(t).serve()
	_, header, _ := s.open(http.MethodGet, "/app.js")
	equal(t, "the type", header.Get("Content-Type"), "text/javascript; charset=utf-8")
	policy := header.Get("Content-Security-Policy")
	equal(t, "a strict policy", strings.HasPrefix(policy, "default-src 'none';") && !strings.Contains(policy, "unsafe"), true)
	status, _, _ := s.open(http.MethodGet, "/app.js", "If-None-Match", header.Get("ETag"))
	equal(t, "the status of an unchanged file", status, http.StatusNotModified)
}

type sentEvents struct {
	*bufio.Scanner
	t *testing.T
}

func (s site) stream(path string, headers ...string) sentEvents {
	s.t.Helper()
	_, header, body := s.open(http.MethodGet, path, headers...)
	equal(s.t, "the type", header.Get("Content-Type"), "text/event-stream")
	return sentEvents{bufio.NewScanner(body), s.t}
}

func (s sentEvents) next() (id string, data gjson.Result) {
	s.t.Helper()
	for s.Scan() {
		switch field, value, _ := strings.Cut(s.Text(), ": "); field {
		case "id":
			id = value
		case "data":
			return id, gjson.Parse(value)
		}
	}
	s.t.Fatalf("the stream ended: %v", s.Err())
	return "", gjson.Result{}
}

func TestTheStreamResumes(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.plan(twoTasks)
	s := p.serve()
	fromNow := s.stream("/api/stream")
	p.as("dev-1").run("task claim", "id=1")
	id, event := fromNow.next()
	equal(t, "the first event", event.Get("[kind,actor]").Raw, `["claimed","dev-1"]`)
	equal(t, "its id", event.Get("id").String(), id)

	p.as("dev-2").run("task claim", "id=2")
	resumed := s.stream("/api/stream?since=0", "Last-Event-ID", id)
	for _, want := range p.run("events", "since="+id).Array() {
		_, got := resumed.next()
		equal(t, "a missed event", got.Raw, want.Raw)
	}
	first, _ := s.stream("/api/stream?since=0").next()
	equal(t, "the first id of all", first, "1")

	fromAnotherHistory := s.stream("/api/stream", "Last-Event-ID", "99999")
	p.git("gc", "--quiet")
	p.as("dev-2").run("task release", "id=2")
	_, event = fromAnotherHistory.next()
	equal(t, "the event after git gc", event.Get("kind").Str, "released")
}
