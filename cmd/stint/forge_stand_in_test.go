package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/pflag"
	"github.com/tidwall/gjson"
)

// standInFlags are the flags that the stand-ins of gh and glab take, each with a value.
// TestForgeFlags checks that the real programs have them.
var standInFlags = map[string][]string{
	"api":         {"hostname", "method", "header", "input"},
	"auth status": {"hostname"},
}

const hostName = "forge.test"

// standIn plays the program that its first argument names, for the [fakeHost] at $FAKE_HOST.
func standIn() {
	if err := playForge(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", os.Args[1], err)
		os.Exit(1)
	}
}

func playForge(program string, args []string) error {
	command, args := args[0], args[1:]
	if command == "auth" {
		command, args = command+" "+args[0], args[1:]
	}
	flags := pflag.NewFlagSet(command, pflag.ContinueOnError)
	for _, name := range standInFlags[command] {
		flags.String(name, "", "")
	}
	if err := flags.Parse(args); err != nil {
		return err
	}
	flag := func(name string) string { return flags.Lookup(name).Value.String() }
	switch {
	case standInFlags[command] == nil:
		return fmt.Errorf("unknown command %q", command)
	case flag("hostname") != hostName || program != os.Getenv("FAKE_LOGIN"):
		return fmt.Errorf("not logged in to %s", flag("hostname"))
	case command != "api":
		return nil
	case flags.NArg() != 1:
		return fmt.Errorf("accepts 1 arg, received %d", flags.NArg())
	}
	var body io.Reader
	if flag("input") == "-" {
		body = os.Stdin
	}
	prefix := map[string]string{"gh": "/api/v3/", "glab": "/api/v4/"}[program]
	request, err := http.NewRequest(flag("method"), os.Getenv("FAKE_HOST")+prefix+flags.Arg(0), body)
	if err != nil {
		return err
	}
	if name, value, given := strings.Cut(flag("header"), ": "); given {
		request.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err := io.Copy(os.Stdout, response.Body); err != nil || response.StatusCode < 300 {
		return err
	}
	return fmt.Errorf("%s (HTTP %d)", http.StatusText(response.StatusCode), response.StatusCode)
}

// A fakeHost has the parts of GitHub's and GitLab's APIs that stint uses, for the repository team/app and its
// fork ada/app. All but eve can write there.
type fakeHost struct {
	place
	program string
	server  *httptest.Server
	mutex   sync.Mutex
	pulls   []*fakePull
	remarks []remark
	// requests counts all. If dropCreation is set, a pull request is made but the answer is an error.
	requests     int
	dropCreation bool
}

type fakePull struct {
	owner, branch, base, title, body string
	state, head, baseCommit, merge   string
}

// A remark is a comment on a line if it has a file, a review if it has a verdict, and otherwise a general comment.
type remark struct{ by, body, file, verdict string }

func newFakeHost(t *testing.T, program string) *fakeHost {
	h := &fakeHost{place: newPlace(t), program: program}
	h.git("init", "--quiet", "--bare", "team/app.git")
	h.git("init", "--quiet", "--bare", "ada/app.git")
	for _, name := range []string{"gh", "glab", "tea"} {
		h.write("bin/"+name, "#!/bin/sh\nexec forge-stand-in "+name+` "$@"`+"\n")
		must(t, os.Chmod(filepath.Join(h.dir, "bin", name), 0o755))
	}
	h.server = httptest.NewServer(h.handler())
	t.Cleanup(h.server.Close)
	h.git("config", "--global", "url."+h.dir+"/.insteadOf", "https://"+hostName+"/")
	h.place = h.with("PATH="+h.dir+"/bin:"+os.Getenv("PATH"), "FAKE_HOST="+h.server.URL, "FAKE_LOGIN="+program)
	return h
}

func (h *fakeHost) clone(user string) place {
	h.git("clone", "--quiet", "https://"+hostName+"/team/app.git", user)
	return h.sub(user)
}

func (h *fakeHost) change(fn func()) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	fn()
}

func (h *fakeHost) say(r remark) { h.change(func() { h.remarks = append(h.remarks, r) }) }

func (h *fakeHost) bodies() (bodies []string) {
	h.change(func() {
		for _, p := range h.pulls {
			bodies = append(bodies, p.body)
		}
	})
	return bodies
}

// look brings an open pull request up to its branch.
func (h *fakeHost) look(p *fakePull) {
	if p.state == "open" {
		repo := h.sub("team/app.git")
		repo.git("fetch", "--quiet", "../../"+p.owner+"/app.git", "+"+p.branch+":refs/pull/head")
		p.head, p.baseCommit, _ = strings.Cut(repo.git("rev-parse", "refs/pull/head", p.base), "\n")
	}
}

// merge merges the last pull request after another commit, and leaves its branch.
func (h *fakeHost) merge(style string) {
	h.change(func() {
		p := h.pulls[len(h.pulls)-1]
		h.look(p)
		work := h.clone(fmt.Sprint("merger", len(h.pulls)))
		work.git("fetch", "--quiet", "origin", "refs/pull/head")
		work.write("other", p.head)
		work.git("add", "other")
		work.git("commit", "--quiet", "--message", "meanwhile")
		switch style {
		case "squash":
			work.git("merge", "--squash", p.head)
			work.git("commit", "--quiet", "--message", p.title)
		case "rebase":
			work.git("cherry-pick", p.baseCommit+".."+p.head)
		default:
			work.git("merge", "--no-edit", p.head)
		}
		work.git("push", "--quiet")
		p.state = "merged"
		p.merge = work.git("rev-parse", "HEAD")
	})
}

func quoted(s string) []byte {
	data, _ := json.Marshal(s)
	return data
}

func (h *fakeHost) showPull(number int) string {
	p := h.pulls[number-1]
	h.look(p)
	if h.program == "gh" {
		return fmt.Sprintf(`{"number": %d, "html_url": "https://forge.test/team/app/pull/%[1]d", "body": %s, "state": %q,
			"merged": %t, "merge_commit_sha": %q, "base": {"ref": %q, "sha": %q},
			"head": {"ref": %q, "sha": %q, "repo": {"full_name": "%s/app"}}}`,
			number, quoted(p.body), strings.Replace(p.state, "merged", "closed", 1), p.state == "merged", p.merge,
			p.base, p.baseCommit, p.branch, p.head, p.owner)
	}
	return fmt.Sprintf(`{"iid": %d, "web_url": "https://forge.test/team/app/-/merge_requests/%[1]d", "description": %s,
		"state": %q, "source_project_id": %d, "target_branch": %q, "sha": %q, "merge_commit_sha": null,
		"squash_commit_sha": %q, "diff_refs": {"base_sha": %q}}`,
		number, quoted(p.body), strings.Replace(p.state, "open", "opened", 1), idOf(p.owner),
		p.base, p.head, p.merge, p.baseCommit)
}

// idOf numbers users and the owners of projects.
func idOf(name string) int { return int(name[0]) }

func (h *fakeHost) showRemark(id int, r remark) string {
	if h.program == "gh" {
		kind := map[bool]string{true: "Bot", false: "User"}[r.by == "ci"]
		return fmt.Sprintf(`{"id": %d, "html_url": "https://forge.test/c/%[1]d", "body": %s, "path": %q, "line": null,
			"original_line": 1, "state": %q, "user": {"id": %d, "login": %q, "type": %q}, "author_association": "NONE"}`,
			id, quoted(r.body), r.file, r.verdict, idOf(r.by), r.by, kind)
	}
	return fmt.Sprintf(`{"id": %d, "body": %s, "system": %t, "author": {"id": %d, "username": %q},
		"position": {"new_path": %q, "new_line": 1, "old_line": null}}`,
		id, quoted(r.body), r.verdict == "APPROVED", idOf(r.by),
		strings.Replace(r.by, "ci", "project_7_bot_1f", 1), r.file)
}

// page gives two items at a time, whatever size is asked for.
func page(r *http.Request, items []string) string {
	n, _ := strconv.Atoi(r.FormValue("page"))
	return "[" + strings.Join(items[min(2*n-2, len(items)):min(2*n, len(items))], ",") + "]"
}

func (h *fakeHost) handler() http.Handler {
	mux := http.NewServeMux()
	// An answer of "" is a 404.
	type answer func(r *http.Request, body gjson.Result) string
	on := func(github, gitlab string, fn answer) {
		method, path, _ := strings.Cut(map[string]string{"gh": github, "glab": gitlab}[h.program], " ")
		root := map[string]string{"gh": " /api/v3/repos/team/app", "glab": " /api/v4/projects/{project}"}[h.program]
		if method == "" {
			return
		}
		mux.HandleFunc(method+root+path, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			h.mutex.Lock()
			defer h.mutex.Unlock()
			h.requests++
			w.Header().Set("Content-Type", "application/json")
			text := ""
			if len(body) == 0 || strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
				text = fn(r, gjson.ParseBytes(body))
			}
			if text == "" {
				w.WriteHeader(http.StatusNotFound)
				text = `{"message": "404 Not found"}`
			}
			_, _ = io.WriteString(w, text)
		})
	}
	number := func(r *http.Request) int {
		n, _ := strconv.Atoi(r.PathValue("n"))
		return n
	}
	remarks := func(match func(remark) bool) answer {
		return func(r *http.Request, _ gjson.Result) string {
			var items []string
			for i, m := range h.remarks {
				if match(m) {
					items = append(items, h.showRemark(i+1, m))
				}
			}
			return page(r, items)
		}
	}
	on("GET ", "GET ", func(r *http.Request, _ gjson.Result) string {
		return fmt.Sprintf(`{"id": %d}`, idOf(r.PathValue("project")+"t"))
	})
	on("GET /pulls", "GET /merge_requests", func(r *http.Request, _ gjson.Result) string {
		var items []string
		for i, p := range h.pulls {
			wanted := r.FormValue("head") == p.owner+":"+p.branch || r.FormValue("source_branch") == p.branch
			if p.state == "open" && wanted {
				items = append(items, h.showPull(i+1))
			}
		}
		return page(r, items)
	})
	on("POST /pulls", "POST /merge_requests", func(r *http.Request, body gjson.Result) string {
		p := &fakePull{state: "open", title: body.Get("title").Str, base: body.Get("base").Str}
		p.body = body.Get("body").Str
		p.owner, p.branch, _ = strings.Cut(body.Get("head").Str, ":")
		if body.Get("target_project_id").Int() == int64(idOf("team")) {
			p.owner = filepath.Dir(r.PathValue("project"))
			p.branch = body.Get("source_branch").Str
			p.base = body.Get("target_branch").Str
			p.body = body.Get("description").Str
		}
		h.pulls = append(h.pulls, p)
		if h.dropCreation {
			return ""
		}
		return h.showPull(len(h.pulls))
	})
	on("GET /pulls/{n}", "GET /merge_requests/{n}", func(r *http.Request, _ gjson.Result) string {
		return h.showPull(number(r))
	})
	on("PATCH /pulls/{n}", "PUT /merge_requests/{n}", func(r *http.Request, body gjson.Result) string {
		h.pulls[number(r)-1].body = body.Get(map[string]string{"gh": "body", "glab": "description"}[h.program]).Str
		return h.showPull(number(r))
	})
	on("GET /pulls/{n}/comments", "", remarks(func(m remark) bool { return m.file != "" }))
	on("GET /pulls/{n}/reviews", "", remarks(func(m remark) bool { return m.verdict != "" }))
	on("GET /issues/{n}/comments", "", remarks(func(m remark) bool { return m.file+m.verdict == "" }))
	on("", "GET /merge_requests/{n}/notes", remarks(func(remark) bool { return true }))
	on("GET /collaborators/{user}/permission", "", func(r *http.Request, _ gjson.Result) string {
		if r.PathValue("user") == "eve" {
			return `{"permission": "read"}`
		}
		return `{"permission": "write"}`
	})
	on("", "GET /members/all/{n}", func(r *http.Request, _ gjson.Result) string {
		if number(r) == idOf("eve") {
			return ""
		}
		return `{"access_level": 30}`
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { // the real programs ask who is logged in
		if !slices.Contains([]string{"/api/v3/", "/api/graphql", "/api/v4/user"}, r.URL.Path) {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, `{"username": "ada", "data": {"viewer": {"login": "ada"}}}`)
	})
	return mux
}
