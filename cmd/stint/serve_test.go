//go:build unix

package main

import (
	"bufio"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestServeStreamsWritesUntilInterrupted(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	server := p.sub("..").command("stint", "--db", p.dir, "serve", "--bind", "127.0.0.1:0")
	stdout, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Process.Kill() })
	address, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)

	stream, err := getFrom(gjson.Get(address, "data.url").Str, "/api/stream")
	must(t, err)
	defer stream.Body.Close()
	p.worktree("other").ok("agent", "register", "--id", "dev", "--role", "developer")
	lines := bufio.NewScanner(stream.Body)
	for !strings.HasPrefix(lines.Text(), "data: ") {
		if !lines.Scan() {
			t.Fatal("the stream ended:", lines.Err())
		}
	}
	equal(t, "the event", gjson.Get(strings.TrimPrefix(lines.Text(), "data: "), "kind").Str, "agent_registered")

	must(t, server.Process.Signal(os.Interrupt))
	must(t, server.Wait())
}

func TestServeRefuses(t *testing.T) {
	t.Parallel()
	p := newPlace(t)
	p.git("init", "--quiet")
	p.fails("not_found", "serve", "--bind", "127.0.0.1:0")
	p.fails("usage", "serve", "--at", "1h")
	equal(t, "the hint names --bind-any", strings.Contains(p.fails("invalid", "serve", "--bind", "0.0.0.0:0").Get("hint").Str, "--bind-any"), true)
}
