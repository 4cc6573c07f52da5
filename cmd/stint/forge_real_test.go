//go:build unix

package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// withForges gives a place the real tea, gh and glab, which make forge names, and keeps them on this machine.
func withForges(p place) place {
	bin := os.Getenv("STINT_TEST_FORGES")
	if bin == "" {
		p.t.Skip("make forge runs this")
	}
	tools := p.sub("../forges")
	for _, program := range []string{"tea", "gh", "glab"} {
		must(p.t, os.Symlink(filepath.Join(bin, program), filepath.Join(tools.dir, program)))
	}
	return p.with("PATH="+tools.dir+":"+os.Getenv("PATH"), "DO_NOT_TRACK=1", "GH_TELEMETRY=false",
		"GH_NO_UPDATE_NOTIFIER=1", "GLAB_CHECK_UPDATE=false", "GLAB_SEND_TELEMETRY=false")
}

// output returns what a program on the place's PATH prints. It must succeed.
func (p place) output(args ...string) string {
	p.t.Helper()
	out, err := p.command("env", args...).CombinedOutput()
	if err != nil {
		p.t.Fatalf("%q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestForgeFlags(t *testing.T) {
	t.Parallel()
	p := withForges(newPlace(t))
	for _, program := range []string{"gh", "glab"} {
		for command, flags := range standInFlags {
			help := p.output(strings.Fields(program + " " + command + " --help")...)
			for _, flag := range flags {
				includes(t, help, " --"+flag+" ")
			}
		}
	}
}

const glabSettings = `check_update: false
telemetry: false
host: %s
hosts:
  %[1]s:
    token: dummy
    api_protocol: http
    api_host: %s
`

// TestForgePrograms puts the real gh and glab in the place of their stand-ins.
func TestForgePrograms(t *testing.T) {
	t.Parallel()
	t.Run("gh", func(t *testing.T) {
		t.Parallel()
		h := newFakeHost(t, "gh")
		h.place = withForges(h.place).with("GH_ENTERPRISE_TOKEN=dummy", "GH_HOST="+hostName)
		socket, err := net.Listen("unix", filepath.Join(t.TempDir(), "s"))
		must(t, err)
		t.Cleanup(func() { _ = socket.Close() })
		go func() { _ = http.Serve(socket, h.handler()) }()
		h.output("gh", "config", "set", "http_unix_socket", socket.Addr().String())
		throughReview(t, h)
	})
	t.Run("glab", func(t *testing.T) {
		t.Parallel()
		h := newFakeHost(t, "glab")
		h.place = withForges(h.place)
		config := filepath.Join(h.sub("../.config/glab-cli").dir, "config.yml")
		must(t, os.WriteFile(config, fmt.Appendf(nil, glabSettings, hostName, h.server.Listener.Addr()), 0o600))
		throughReview(t, h)
	})
}

func TestForgeGitea(t *testing.T) {
	t.Parallel()
	throughReview(t, startGitea(t))
}

// A gitea is a real one on loopback, with the public repository ada/app.
type gitea struct {
	place
	address string
	tokens  map[string]string
}

const giteaSettings = `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %s
ROOT_URL = http://127.0.0.1:%[1]s/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[oauth2]
ENABLED = false
[log]
LEVEL = Error
`

// giteaIn makes a home for Gitea, and returns a way to run it there. It must not run as root, so for root it
// runs as nobody, from a copy that nobody can read.
func giteaIn(t *testing.T, settings string) func(args ...string) *exec.Cmd {
	dir, err := os.MkdirTemp("", "stint-gitea")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	home := place{t: t, dir: dir, env: []string{"HOME=" + dir, "GITEA_WORK_DIR=" + dir, "PATH=" + os.Getenv("PATH")}}
	home.write("custom/conf/app.ini", settings)
	home.output("cp", filepath.Join(os.Getenv("STINT_TEST_FORGES"), "gitea"), ".")
	var user *syscall.Credential
	if os.Getuid() == 0 {
		user = &syscall.Credential{Uid: 65534, Gid: 65534}
		home.output("chown", "-R", "65534:65534", ".")
	}
	return func(args ...string) *exec.Cmd {
		cmd := home.command(filepath.Join(dir, "gitea"), args...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: user}
		return cmd
	}
}

func startGitea(t *testing.T) *gitea {
	g := &gitea{place: withForges(newPlace(t)), tokens: map[string]string{}}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	g.address = free.Addr().String()
	must(t, free.Close())
	command := giteaIn(t, fmt.Sprintf(giteaSettings, strings.TrimPrefix(g.address, "127.0.0.1:")))
	run := func(args ...string) string {
		out, err := command(args...).CombinedOutput()
		if err != nil {
			t.Fatalf("gitea %q: %v\n%s", args, err, out)
		}
		return string(out)
	}
	run("migrate")
	for _, user := range []string{"ada", "bob", "eve"} {
		created := run("admin", "user", "create", "--username", user, "--password", "a dummy password",
			"--email", user+"@example.com", "--must-change-password=false",
			"--access-token", "--access-token-scopes", "all")
		_, token, _ := strings.Cut(created, "created... ")
		g.tokens[user], _, _ = strings.Cut(token, "\n")
	}
	server := command("web")
	must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	g.call("ada", "POST", "user/repos", `{"name": "app", "default_branch": "main"}`)
	g.call("ada", "PUT", "repos/ada/app/collaborators/bob", `{"permission": "write"}`)
	return g
}

// call tries until Gitea takes a request: it starts, and checks a pull request, in the background.
func (g *gitea) call(user, method, endpoint, body string) gjson.Result {
	g.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		answer, err := g.try(user, method, endpoint, body)
		if err == nil {
			return gjson.ParseBytes(answer)
		}
		if time.Now().After(deadline) {
			g.t.Fatalf("%s %s: %v", method, endpoint, err)
		}
	}
}

func (g *gitea) try(user, method, endpoint, body string) ([]byte, error) {
	request, err := http.NewRequest(method, "http://"+g.address+"/api/v1/"+endpoint, strings.NewReader(body))
	must(g.t, err)
	request.Header.Set("Authorization", "token "+g.tokens[user])
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= 300 {
		return nil, fmt.Errorf("%s: %s", response.Status, answer)
	}
	return answer, err
}

// clone gives each user a login of their own in tea. Only ada administers the repository.
func (g *gitea) clone(name string) place {
	user := strings.TrimSuffix(name, "-clone")
	g.git("clone", "--quiet", fmt.Sprintf("http://%s:%s@%s/ada/app.git", user, g.tokens[user], g.address), name)
	p := g.sub(name).with("XDG_CONFIG_HOME=" + g.sub(user+"-config").dir)
	p.output("tea", "login", "add", "--name", "local", "--url", "http://"+g.address, "--token", g.tokens[user])
	return p
}

func (g *gitea) say(r remark) {
	const reviews = "repos/ada/app/pulls/1/reviews"
	switch {
	case r.file != "":
		g.call(r.by, "POST", reviews, fmt.Sprintf(
			`{"event": "COMMENT", "comments": [{"path": %q, "new_position": 1, "body": %q}]}`, r.file, r.body))
	case r.verdict != "":
		g.call(r.by, "POST", reviews, fmt.Sprintf(`{"event": %q, "body": %q}`, r.verdict, r.body))
	default:
		g.call(r.by, "POST", "repos/ada/app/issues/1/comments", fmt.Sprintf(`{"body": %q}`, r.body))
	}
}

func (g *gitea) merge(style string) {
	g.call("ada", "POST", "repos/ada/app/pulls/1/merge",
		fmt.Sprintf(`{"Do": %q, "delete_branch_after_merge": true}`, style))
}

func (g *gitea) bodies() (bodies []string) {
	for _, pull := range g.call("ada", "GET", "repos/ada/app/pulls?state=all", "").Array() {
		bodies = append(bodies, pull.Get("body").Str)
	}
	return bodies
}
