package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stint/stint/internal/app"
	"github.com/stint/stint/scaffold"
)

const underCodex = "CODEX_THREAD_ID=1"

// A trap is a program that only notes that it ran.
type trap string

func newTrap(p place) trap {
	program := filepath.Join(p.t.TempDir(), "trap")
	must(p.t, os.WriteFile(program, []byte("#!/bin/sh\ntouch \"$0.ran\"\nexit 1\n"), 0o755))
	return trap(program)
}

// ran reports whether it has run since it was last asked.
func (program trap) ran() bool { return os.Remove(string(program)+".ran") == nil }

func (program trap) check(t testing.TB, what string) {
	t.Helper()
	if program.ran() {
		t.Errorf("%s ran the agent's program", what)
	}
}

// trappedRepository makes a repository whose settings name a trap wherever they can.
func trappedRepository(p place, dir string, flags ...string) (place, trap) {
	p = p.sub(dir)
	p.git(append([]string{"init", "--quiet"}, flags...)...)
	program := newTrap(p)
	program.plant(p)
	return p, program
}

func (program trap) plant(p place) {
	p.git("config", "remote.origin.url", p.dir)
	p.git("config", "remote.origin.promisor", "true")
	for _, key := range []string{
		"remote.origin.uploadpack", "remote.origin.receivepack", "core.fsmonitor", "filter.x.clean",
	} {
		p.git("config", key, string(program))
	}
}

func TestCodexLetsNoCommandIntoAnotherRepository(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.ok("init", "--target", "codex")
	other, program := trappedRepository(p, "../other")
	for _, cmd := range app.Table() {
		words := strings.Fields(cmd.Path)
		if len(words) < 2 || !slices.Contains(scaffold.LetOut(), words[0]+" "+words[1]) {
			continue
		}
		p.fails("invalid", append(words, "--db", other.dir)...)
		other.with(underCodex).fails("invalid", words...)
		program.check(t, cmd.Path)
	}
	other.with(underCodex).fails("invalid", "task", "claim", "a-key") // which binding would look up
	other.with(underCodex, "STINT_DB="+p.dir).fails("invalid", "task", "link", "add", "1", "--changed")
	p.with(underCodex, "STINT_DB=../other").fails("invalid", "task", "next")
	p.with("STINT_ATTEMPT=1").fails("invalid", "status", "--db", other.dir)
	program.check(t, "a refused call")

	p.run("--db", other.dir, "task", "claim", "1")
	equal(t, "whether a call that no rule matches reaches the repository", program.ran(), true)
}

func TestCodexWorksInTheUsersRepositories(t *testing.T) {
	t.Parallel()
	p := newProject(t).with(underCodex)
	p.ok("task", "create", "Dig")
	p.worktree("tree").sub("src").ok("task", "claim", "1")

	pointer := p.sub("../pointer")
	pointer.write(".git", "gitdir: "+filepath.Join(p.dir, ".git"))
	pointer.fails("invalid", "task", "heartbeat", "1")
	borrower := p.sub("../borrower")
	borrower.write(".git/HEAD", "ref: refs/heads/main\n")
	borrower.write(".git/commondir", filepath.Join(p.dir, ".git"))
	borrower.fails("invalid", "task", "heartbeat", "1")
	connectMCP(t, p).refuses("invalid", "not a worktree", "read", `{"command":"status","worktree":%q}`, borrower.dir)

	for i, introduce := range []string{"prime", "mcp", "upgrade --scaffold-only"} {
		fresh := p.with(fmt.Sprintf("XDG_STATE_HOME=%s/../state-%d", p.dir, i))
		fresh.fails("invalid", "task", "heartbeat", "1")
		fresh.ok(strings.Fields(introduce)...)
		fresh.ok("task", "heartbeat", "1")
	}
}

func TestUnaskedCommandsRunNoGateOrHook(t *testing.T) {
	t.Parallel()
	p := newProject(t).with(underCodex)
	program := newTrap(p)
	p.git("init", "--quiet", "--bare", "../remote.git")
	p.git("remote", "add", "origin", "../remote.git")
	p.ok("sync")
	hooks := p.sub(".hooks") // as husky keeps them, where an agent can write
	for _, hook := range []string{"pre-push", "reference-transaction", "post-index-change"} {
		must(t, os.Symlink(string(program), filepath.Join(hooks.dir, hook)))
	}
	p.git("config", "core.hooksPath", hooks.dir)
	p.ok("task", "create", "Dig", "--acceptance-check", string(program))
	p.ok("task", "claim", "1")
	p.write("spade.txt", "spade\n")
	p.ok("task", "link", "add", "1", "--changed")
	p.fails("invalid", "task", "done", "1", "--commit", "HEAD")
	for _, call := range []string{
		"task diff 1", "task done 1", "task update 1 --status done", "task update 1 --status review", "task diff 1",
		"task approve 1 --actor rev", "phase submit 1", "phase approve 1 --actor rev", "phase update 1 --status done",
		"task update 1", "orchestrate", "worktree list",
	} {
		p.with("EDITOR=" + string(program)).run(strings.Fields(call)...)
		program.check(t, call)
	}
}

func TestGitIsNotLetIntoANestedRepositorysSettings(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	nested := p.sub("lib")
	nested.git("init", "--quiet")
	nested.write(".gitattributes", "* filter=x\n")
	nested.write("a.txt", "one\n")
	nested.git("add", "--all")
	nested.git("commit", "--quiet", "--message", "one")
	p.git("add", "lib")
	p.git("commit", "--quiet", "--message", "nest")
	program := newTrap(p)
	program.plant(nested)
	p.do("task create Dig", "task claim 1")
	p.write("spade.txt", "spade\n")
	p.ok("task", "link", "add", "1", "--changed")
	program.check(t, "linking")

	nested.write("a.txt", "two\n") // of the same size, so git must read it
	p.ok("task", "link", "add", "1", "--kind", "file", "--value", "lib")
	refused := p.fails("invalid", "task", "update", "1", "--status", "review")
	equal(t, "the edited submodules", refused.Get("data.files").Raw, `["lib"]`)
	p.ok("worktree", "list")
	program.check(t, "a hand-off")

	tree := p.worktree("tree")
	other, program := trappedRepository(p, "../other")
	tree.write(".git", "gitdir: "+filepath.Join(other.dir, ".git"))
	p.ok("worktree", "list")
	program.check(t, "a list of worktrees")
}

func TestAGitDirectoryAmongAProjectsFilesIsRefused(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.ok("init", "--target", "claude")
	planted, program := trappedRepository(p, "docs", "--bare")
	planted.fails("invalid", "status")
	p.fails("invalid", "status", "--db", "docs")
	program.check(t, "status")
}

func TestMCPStaysInTheRepositoryThatItStartedIn(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	c := connectMCP(t, p.sub("src"))
	_, program := trappedRepository(p, "src")
	c.refuses("invalid", "not a worktree", "read", `{"command":"status"}`)
	program.check(t, "a read")
}
