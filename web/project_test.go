package web

import (
	"flag"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/all"
	"github.com/stint/stint/internal/lib/jsonx"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "tester", "GIT_AUTHOR_EMAIL": "tester@example.com",
		"GIT_COMMITTER_NAME": "tester", "GIT_COMMITTER_EMAIL": "tester@example.com",
	} {
		_ = os.Setenv(name, value) // the names are valid
	}
	flag.DurationVar(&patience, "patience", time.Minute, "how long to wait for what must happen")
	defer func() { stopBrowser() }()
	m.Run()
}

// A project is a work tree, with who runs commands in it and how long ago.
type project struct {
	t     *testing.T
	dir   string
	actor string
	ago   time.Duration
}

func newProject(t *testing.T) project {
	p := project{t: t, dir: t.TempDir(), actor: "lead"}
	p.git("init", "--quiet")
	p.git("commit", "--quiet", "--allow-empty", "--message", "start")
	p.at(24*time.Hour).run("init", "name=demo", "no-scaffold=true")
	return p
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func (p project) as(actor string) project {
	p.actor = actor
	return p
}

func (p project) at(ago time.Duration) project {
	p.ago = ago
	return p
}

func (p project) git(args ...string) string {
	p.t.Helper()
	out, err := exec.Command("git", append([]string{"-C", p.dir}, args...)...).CombinedOutput()
	if err != nil {
		p.t.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// beside returns the project in the directory that a git command, given it as its last argument, makes.
func (p project) beside(args ...string) project {
	dir := filepath.Join(p.t.TempDir(), "other")
	p.git(append(args, dir)...)
	p.dir = dir
	return p
}

func (p project) write(name, content string) {
	p.t.Helper()
	must(p.t, os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o666))
}

func (p project) call() *command.Call {
	return &command.Call{
		Globals: command.Globals{Actor: p.actor, Format: command.JSON}, Context: p.t.Context(), Dir: p.dir,
		Getenv: func(string) string { return "" }, Now: func() time.Time { return time.Now().Add(-p.ago) },
	}
}

// try returns the envelope of a command. Each argument is NAME=VALUE.
func (p project) try(path string, arguments ...string) gjson.Result {
	p.t.Helper()
	args := command.Args{}
	for _, argument := range arguments {
		name, value, _ := strings.Cut(argument, "=")
		args[name] = append(args[name], value)
	}
	encoded, err := jsonx.Marshal(p.call().Run(command.Find(all.Commands(), path), args))
	must(p.t, err)
	return gjson.ParseBytes(encoded)
}

// run returns the data of a command that must succeed.
func (p project) run(path string, arguments ...string) gjson.Result {
	p.t.Helper()
	reply := p.try(path, arguments...)
	if !reply.Get("ok").Bool() {
		p.t.Fatalf("stint %s %q: %s", path, arguments, reply.Raw)
	}
	return reply.Get("data")
}

// plan imports a plan and submits it.
func (p project) plan(json string) {
	p.t.Helper()
	file := filepath.Join(p.t.TempDir(), "plan.json")
	must(p.t, os.WriteFile(file, []byte(json), 0o666))
	p.run("plan submit", "plan="+p.run("plan import", "file="+file).Get("plan.id").String())
}

// handOff has the actor claim a task and put it in review.
func (p project) handOff(id string) {
	p.t.Helper()
	p.run("task claim", "id="+id)
	p.run("task update", "id="+id, "status=review")
}

// A site is a running dashboard.
type site struct {
	*Server
	t *testing.T
	// origin is its address, without any token.
	origin string
}

func (p project) serve() site { return p.serveWith(Options{Bind: "127.0.0.1:0"}) }

func (p project) serveWith(options Options) site {
	p.t.Helper()
	server, err := Start(p.call(), options)
	must(p.t, err)
	p.t.Cleanup(server.Stop)
	origin, _, _ := strings.Cut(server.URL, "/#")
	return site{server, p.t, origin}
}

func (p project) serveWritable() site { return p.serveWith(Options{Bind: "127.0.0.1:0", Write: true}) }

func (s site) token() string {
	_, token, _ := strings.Cut(s.URL, "#token=")
	return token
}

// post runs a command, such as task/create, as the page would.
func (s site) post(command, body string) (status int, envelope gjson.Result) {
	s.t.Helper()
	return s.send(http.MethodPost, commandsPath+command, body, "Authorization", "Bearer "+s.token(), "Origin", s.origin)
}

// open sends a request, with headers as pairs of a name and a value. The reply is closed when the test ends.
func (s site) open(method, path string, headers ...string) (int, http.Header, io.Reader) {
	s.t.Helper()
	return s.openWith(method, path, "", headers...)
}

func (s site) openWith(method, path, body string, headers ...string) (int, http.Header, io.Reader) {
	s.t.Helper()
	request, err := http.NewRequest(method, s.origin+path, strings.NewReader(body))
	must(s.t, err)
	if s.api != nil && s.api.token == "" && s.token() != "" { // on this system a read needs it
		request.Header.Set("Authorization", "Bearer "+s.token())
	}
	for ; len(headers) > 0; headers = headers[2:] {
		request.Header.Set(headers[0], headers[1])
	}
	request.Host = request.Header.Get("Host")
	reply, err := (&http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: true}}).Do(request)
	must(s.t, err)
	s.t.Cleanup(func() { _ = reply.Body.Close() })
	return reply.StatusCode, reply.Header, reply.Body
}

// patience is how long a test waits for what must happen.
var patience time.Duration

func (s site) request(method, path string, headers ...string) (status int, envelope gjson.Result) {
	s.t.Helper()
	return s.send(method, path, "", headers...)
}

func (s site) send(method, path, body string, headers ...string) (status int, envelope gjson.Result) {
	s.t.Helper()
	status, _, answer := s.openWith(method, path, body, headers...)
	content, err := io.ReadAll(answer)
	must(s.t, err)
	return status, gjson.ParseBytes(content)
}

// data returns the data of a request that must succeed.
func (s site) data(path string) gjson.Result {
	s.t.Helper()
	status, envelope := s.request(http.MethodGet, path)
	if status != http.StatusOK {
		s.t.Fatalf("GET %s: %d %s", path, status, envelope.Raw)
	}
	return envelope.Get("data")
}

// has checks one value of an endpoint's data, as JSON.
func (s site) has(path, query, want string) {
	s.t.Helper()
	equal(s.t, path+" "+query, s.data(path).Get(query).Raw, want)
}
