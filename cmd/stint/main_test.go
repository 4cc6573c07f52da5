package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/stint/stint/gitstore"
)

// TestMain puts this test binary on PATH as stint, so every test runs real processes.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"stint": func() {
			runtime.LockOSThread() // strace counts the calls of each thread by itself
			main()
		},
		"stint-compact":  compact,
		"terminal":       onTerminal,
		"forge-stand-in": standIn,
	})
}

// compact packs the store now, which stint does only when it is due.
func compact() {
	repo, err := gitstore.Discover(".")
	if err == nil {
		err = gitstore.Open(repo, gitstore.Options{}).Compact()
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

const gitconfig = "[user]\n\tname = tester\n\temail = tester@example.com\n[init]\n\tdefaultBranch = main\n[protocol \"file\"]\n\tallow = always\n"

// A place is a directory, with an environment that knows nothing of the machine's git settings.
type place struct {
	t   testing.TB
	dir string
	env []string
}

// newPlace returns an empty directory.
func newPlace(t testing.TB) place {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	p := place{t: t, dir: root, env: []string{"HOME=" + root, "PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0"}}
	p.write(".gitconfig", gitconfig)
	return p.sub("project")
}

// newProject returns a repository with one commit and a store.
func newProject(t testing.TB) place {
	t.Helper()
	p := newPlace(t)
	p.git("init", "--quiet")
	p.git("commit", "--quiet", "--allow-empty", "--message", "start")
	p.ok("init", "--no-scaffold")
	return p
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sub returns a directory relative to this one, and makes it.
func (p place) sub(path string) place {
	p.t.Helper()
	p.dir = filepath.Join(p.dir, path)
	must(p.t, os.MkdirAll(p.dir, 0o777))
	return p
}

// with returns the place with more NAME=value pairs in its environment.
func (p place) with(env ...string) place {
	p.env = slices.Concat(p.env, env)
	return p
}

// worktree adds a linked worktree beside this one.
func (p place) worktree(name string) place {
	p.t.Helper()
	tree := p.sub(filepath.Join("..", name))
	p.git("worktree", "add", "--quiet", "-b", name, tree.dir)
	return tree
}

func (p place) write(name, content string) {
	p.t.Helper()
	must(p.t, os.WriteFile(filepath.Join(p.sub(filepath.Dir(name)).dir, filepath.Base(name)), []byte(content), 0o666))
}

func (p place) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

// git returns the output of a git command that must succeed.
func (p place) git(args ...string) string {
	p.t.Helper()
	out, err := p.command("env", append([]string{"git"}, args...)...).CombinedOutput() // env looks git up on the place's PATH
	if err != nil {
		p.t.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// fsck fails the test if git finds anything wrong with the repository.
func (p place) fsck() {
	p.t.Helper()
	for line := range strings.Lines(p.git("fsck", "--strict", "--no-dangling")) {
		if !strings.HasPrefix(line, "notice:") {
			p.t.Errorf("git fsck: %s", line)
		}
	}
}

// A reply is what stint printed, for paths such as "data.id", and how it exited.
type reply struct {
	gjson.Result
	exit           int
	stdout, stderr string
}

func (r reply) code() string { return r.Get("code").String() }

// run runs stint. It is safe to call from any goroutine.
func (p place) run(args ...string) reply { return p.finish(p.command("stint", args...)) }

func (p place) finish(cmd *exec.Cmd) reply {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		p.t.Errorf("%q: %v", cmd.Args, err)
	}
	return reply{gjson.Parse(stdout.String()), cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// ok returns the data of a call that must succeed.
func (p place) ok(args ...string) gjson.Result {
	p.t.Helper()
	r := p.run(args...)
	if r.exit != 0 {
		p.t.Fatalf("stint %q: exit %d: %s", args, r.exit, cmp.Or(r.stdout, r.stderr))
	}
	return r.Get("data")
}

// fails returns the reply of a call that must fail with a code.
func (p place) fails(code string, args ...string) reply {
	p.t.Helper()
	r := p.run(args...)
	if r.code() != code || r.exit == 0 {
		p.t.Fatalf("stint %q: exit %d, want the code %s: %s%s", args, r.exit, code, r.stdout, r.stderr)
	}
	return r
}

// need skips a test if a program is missing. In CI that is a failure.
func need(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		skip(t, program+" is not installed")
	}
}

func skip(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("STINT_TEST_NO_SKIP") != "" {
		t.Fatal(why)
	}
	t.Skip(why)
}

// equal fails the test unless got is want.
func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}
