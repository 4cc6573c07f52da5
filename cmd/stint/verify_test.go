//go:build unix

package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestVerifyTestsTheChangeFromAnyWorktree(t *testing.T) {
	p := landingProject(t, 1)
	p.ok("phase", "update", "1", "--gate", "test:grep reviewed new")
	a := p.worktree("a")
	a.write("installed.log", "ignored")
	a.handIn("1", "new", "reviewed")
	run := func() string {
		return p.ok("task", "verify", "1", "--cmd", "cat new; ls *.log 2>/dev/null; git status --short poem").Get("verify.output").String()
	}
	equal(t, "in the author's tree", run(), "reviewedinstalled.log\n")
	a.write("new", "edited since")
	equal(t, "in a landing tree", run(), "reviewed")
	p.git("worktree", "remove", "--force", a.dir)
	equal(t, "without the author's tree", run(), "reviewed")
	p.ok("task", "approve", "1")
	equal(t, "the phase's run is temporary", p.ok("phase", "verify", "1").Get("verify.temporary_checkout").Bool(), true)
	p.shows("worktree list", "#", "1")
	equal(t, "the one landing tree that is kept", strings.Count(p.git("worktree", "list"), "\n"), 1)
	p.do("worktree cleanup --all")
	equal(t, "the worktrees after a clean-up", strings.Count(p.git("worktree", "list"), "\n"), 0)
	equal(t, "status", p.git("status", "--porcelain"), "")
}

func TestVerifyEndsTheWholeProcessGroup(t *testing.T) {
	p := landingProject(t, 1)
	for name, ending := range map[string][]string{
		"time-out":  {"kill -STOP $$", "--timeout", "1s"},
		"interrupt": {"kill -INT $PPID; sleep 60"},
	} {
		// The pipe reads to its end only once the child that holds it is gone.
		pipe := filepath.Join(p.dir, "..", name)
		must(t, syscall.Mkfifo(pipe, 0o600))
		reader, err := os.OpenFile(pipe, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		must(t, err)
		command := "exec 3>../" + name + "; (trap '' TERM; sleep 60; echo survived >&3) & " + ending[0]
		r := p.fails("invalid", append([]string{"task", "verify", "1", "--cmd", command}, ending[1:]...)...)
		equal(t, name+" timed out", r.Get("data.verify.timed_out").Bool(), name == "time-out")
		must(t, syscall.SetNonblock(int(reader.Fd()), false))
		said, err := io.ReadAll(reader)
		must(t, err)
		equal(t, name+": the child said", string(said), "")
		must(t, reader.Close())
	}
}

func TestALongRunKeepsItsClaimAlive(t *testing.T) {
	p := landingProject(t, 1)
	p.ok("task", "claim", "1")
	p.ok("task", "verify", "1", "--timeout", "1m", "--cmd", "until stint task events 1 | grep -q heartbeat; do sleep 0.3; done")
}

func TestVerifyRunsNothingThatItCouldNotRecord(t *testing.T) {
	p := landingProject(t, 1)
	objects := filepath.Join(p.dir, ".git", "objects")
	must(t, os.Chmod(objects, 0o555))
	defer func() { must(t, os.Chmod(objects, 0o755)) }()
	cmd := p.command("stint", "task", "verify", "1", "--cmd", "echo ran > ran")
	if os.Geteuid() == 0 { // root writes to any directory
		home := filepath.Dir(p.dir)
		must(t, p.command("sh", "-c", `cp "$0" .. && chown -R 65534 .. && chmod 755 ../..`, cmd.Path).Run())
		cmd.Path, cmd.SysProcAttr = filepath.Join(home, "stint"), &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	equal(t, "the refusal", strings.HasPrefix(p.finish(cmd).Get("error").String(), "nothing was run"), true)
	equal(t, "the trace of a run", p.content("ran"), "")
}

func TestAHandOffWithoutFilesStartsNoProcess(t *testing.T) {
	p := landingProject(t, 1)
	p.ok("task", "claim", "1")
	p.ok("task", "create", "Alone")
	withoutGit := p.with("PATH=")
	withoutGit.ok("task", "update", "1", "--status", "review")
	withoutGit.ok("task", "done", "2")
}
