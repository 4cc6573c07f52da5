package web

import (
	"net/http"
	"strings"
	"testing"
)

func TestAWriteGoesThroughTheCommandTable(t *testing.T) {
	p := newProject(t)
	s := p.serveWritable()
	status, reply := s.post("task/create", `{"title": "Fix, the <b>login", "labels": ["a,b", "c"], "priority": 2.0}`)
	equal(t, "the status", status, http.StatusOK)
	equal(t, "the task", reply.Get("data.[title,labels,priority,creator]").Raw, `["Fix, the <b>login",["a,b","c"],2,"lead"]`)
	s.post("task/link/add", `{"id": 1, "kind": "url", "value": "https://example.com"}`)
	s.has("/api/tasks/1", "task.links.#", "1")
	s.has("/api/events?limit=1", "0.actor", `"lead"`)
	s.post("undo", "")
	s.has("/api/tasks/1", "task.links.0", "")

	p.as("dev").run("task claim", "id=1")
	status, reply = s.post("task/claim", `{"id": 1}`)
	equal(t, "a refusal's status", status, http.StatusConflict)
	equal(t, "its remedy", reply.Get("calls.stint task next.[path,changes]").Raw, `["task next",true]`)
}

func TestWhatAWriteCannotDo(t *testing.T) {
	p := newProject(t)
	p.run("task create", "title=One")
	p.write("secret", "sesame")
	s := p.serveWritable()
	before := p.git("rev-parse", "refs/stint/state")
	for _, c := range []struct{ path, body, says string }{
		{"task/claim", `{"id": 1, "actor": "other"}`, "no argument"},
		{"task/claim", `{"id": 1, "agent": "other"}`, "acts as whoever started it"},
		{"task/claim", `{"id": 1, "db": ".."}`, "no argument"},
		{"note/add", `{"task": 1, "body-file": "secret"}`, "no argument"},
		{"plan/import", `{"file": "secret"}`, "names files"},
		{"config/set", `{"key": "trust", "value": "all"}`, "at a terminal"},
		{"task/list", `{}`, "changes nothing"},
		{"task/explode", `{}`, "no command"},
		{"task/create", `["One"]`, "JSON object"},
		{"task/create", `{"title": "` + strings.Repeat("x", longestRequest) + `"}`, "too large"},
	} {
		if _, reply := s.post(c.path, c.body); !strings.Contains(reply.Get("error").Str, c.says) {
			t.Errorf("%s %.60s: got %.200s, want an error with %q", c.path, c.body, reply.Raw, c.says)
		}
	}
	equal(t, "the store", p.git("rev-parse", "refs/stint/state"), before)
}

func TestNoWriteGetsThroughWithoutTheTokenOrFromElsewhere(t *testing.T) {
	p := newProject(t)
	s, other, readOnly := p.serveWritable(), p.serveWritable(), p.serve()
	before := p.git("rev-parse", "refs/stint/state")
	bearer := "Bearer " + s.token()
	for _, c := range []struct {
		what    string
		site    site
		headers []string
		status  int
	}{
		{"no token", s, nil, http.StatusUnauthorized},
		{"an empty token", s, []string{"Authorization", "Bearer "}, http.StatusUnauthorized},
		{"another server's token", s, []string{"Authorization", "Bearer " + other.token()}, http.StatusUnauthorized},
		{"another origin", s, []string{"Authorization", bearer, "Origin", "https://example.com"}, http.StatusForbidden},
		{"another port", s, []string{"Authorization", bearer, "Origin", other.origin}, http.StatusForbidden},
		{"no origin", s, []string{"Authorization", bearer, "Origin", "null"}, http.StatusForbidden},
		{"another site", s, []string{"Authorization", bearer, "Sec-Fetch-Site", "same-site"}, http.StatusForbidden},
		{"a foreign name", s, []string{"Authorization", bearer, "Host", "example.com"}, http.StatusForbidden},
		{"a read-only server", readOnly, []string{"Authorization", "Bearer "}, http.StatusMethodNotAllowed},
	} {
		status, _ := c.site.send(http.MethodPost, commandsPath+"task/create", `{"title": "One"}`, c.headers...)
		equal(t, "the status with "+c.what, status, c.status)
	}
	status, _ := s.request(http.MethodGet, commandsPath+"task/create?title=One", "Authorization", bearer)
	equal(t, "the status of a GET", status, http.StatusNotFound)
	equal(t, "the store", p.git("rev-parse", "refs/stint/state"), before)
	if strings.Contains(s.data("/api/session").Raw, s.token()) {
		t.Error("a token is shown to one who does not have it")
	}
}

func TestTwoEditsOfANoteDoNotOverwriteEachOther(t *testing.T) {
	p := newProject(t)
	p.run("task create", "title=One")
	p.run("note add", "task=1", "body=First")
	s := p.serveWritable()
	p.as("other").run("note update", "id=1", "body=Theirs")
	status, _ := s.post("note/update", `{"id": 1, "was": "First", "body": "Mine"}`)
	equal(t, "the status of a blind edit", status, http.StatusConflict)
	s.post("note/update", `{"id": 1, "was": "Theirs", "body": "Both"}`)
	s.has("/api/notes/1", "body", `"Both"`)
}
