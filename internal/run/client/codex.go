package client

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/workflow/record"
)

// codex drives Codex. It has no list of commands: any may run, in a sandbox.
type codex struct{ events }

func (c *codex) prepare() (*exec.Cmd, error) {
	c.event = c.take
	cmd := c.program(slices.Concat(
		[]string{"exec", "--json", "--sandbox", "workspace-write", "--skip-git-repo-check"},
		repeated("-c", []string{
			`approval_policy="never"`,
			"allow_login_shell=false", // a login shell resets PATH
			"sandbox_workspace_write.network_access=" + strconv.FormatBool(c.config.Network),
		}),
		repeated("--add-dir", slices.Concat(c.config.AddDirs, c.caches())),
		option("--model", c.config.Model))...)
	cmd.Args = slices.Concat(cmd.Args, option("resume", c.session()), []string{"-"})
	return cmd, nil
}

// caches returns the caches of common build tools, without which gates fail in the sandbox.
// It names each, since the whole cache directory also holds programs that run outside it.
func (c *codex) caches() []string {
	home := c.home()
	cache := cmp.Or(c.getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	if runtime.GOOS == "darwin" {
		cache = filepath.Join(home, "Library", "Caches")
	}
	goBuild := cmp.Or(c.getenv("GOCACHE"), filepath.Join(cache, "go-build"))
	if _, err := os.Stat(filepath.Join(c.Dir, "go.mod")); err == nil && filepath.IsAbs(goBuild) {
		_ = os.MkdirAll(goBuild, 0o777) // as go would, if the sandbox let it
	}
	dirs := []string{goBuild, filepath.Join(home, ".npm", "_cacache"), filepath.Join(home, ".cargo", "registry")}
	for _, tool := range []string{"golangci-lint", "staticcheck", "pip", "uv", "ccache", "zig"} {
		dirs = append(dirs, filepath.Join(cache, tool))
	}
	if c.config.Network {
		dirs = append(dirs, cmp.Or(c.getenv("GOMODCACHE"), filepath.Join(home, "go", "pkg")))
	}
	return slices.DeleteFunc(dirs, func(dir string) bool {
		info, err := os.Stat(dir)
		return err != nil || !info.IsDir() || !filepath.IsAbs(dir)
	})
}

type codexEvent struct {
	Type    string    `json:"type"`
	Thread  string    `json:"thread_id"`
	Item    codexItem `json:"item"`
	Message string    `json:"message"`
	Error   struct {
		Message string `json:"message"`
	} `json:"error"`
	// Usage is the whole conversation's.
	Usage struct {
		Input  int64 `json:"input_tokens"`
		Output int64 `json:"output_tokens"`
	} `json:"usage"`
}

type codexItem struct {
	ID      string `json:"id"`
	Type    string `json:"type"`
	Status  string `json:"status"`
	Text    string `json:"text"`
	Message string `json:"message"`
	Command string `json:"command"`
	Output  string `json:"aggregated_output"`
	Tool    string `json:"tool"`
	Changes []struct {
		Path string `json:"path"`
	} `json:"changes"`
}

func (c *codex) take(line []byte) {
	switch e, _ := decode[codexEvent](line); e.Type {
	case "thread.started":
		c.outcome.Session = e.Thread
	case "item.started", "item.completed":
		c.item(e.Item, e.Type == "item.completed")
	case "error":
		c.log(e.Message)
		c.retrying(problem{message: e.Message}, 0)
	case "turn.completed":
		c.outcome.Cost = c.thisAttempt(record.Cost{InputTokens: e.Usage.Input, OutputTokens: e.Usage.Output})
		c.report("")
		c.final(nil)
	case "turn.failed":
		c.final(&problem{message: e.Error.Message})
	}
}

func (c *codex) item(item codexItem, completed bool) {
	switch item.Type {
	case "error": // only a warning
		c.log(item.Message)
	case "agent_message":
		c.said(item.Text)
	case "command_execution", "file_change", "mcp_tool_call", "web_search":
		if _, known := c.calls[item.ID]; !known {
			c.called(item.ID, item.describe())
		}
		if completed {
			sandboxed := item.Status == "failed" && strings.Contains(item.Output, "Read-only file system")
			c.returned(item.ID, item.Output, sandboxed || item.Status == "declined")
		}
	default:
		c.working()
	}
}

func (item codexItem) describe() string {
	if words, _ := shellquote.Split(item.Command); len(words) > 0 {
		return commandIn(words)
	}
	description := cmp.Or(item.Tool, item.Type)
	for _, change := range item.Changes {
		description += " " + change.Path
	}
	return description
}

// commandIn returns the command line of some words, without a shell that only wraps it.
func commandIn(words []string) string {
	shells := []string{"sh", "bash", "zsh", "/bin/sh", "/bin/bash", "/bin/zsh", "/usr/bin/bash", "/usr/bin/zsh"}
	if len(words) == 3 && slices.Contains(shells, words[0]) && (words[1] == "-c" || words[1] == "-lc") {
		return words[2]
	}
	return shellquote.Join(words...)
}
