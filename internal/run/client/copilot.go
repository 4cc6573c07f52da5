package client

import (
	"os/exec"
	"slices"
	"strings"
)

// copilot drives Copilot CLI over ACP. Its own flags allow a program with any arguments or not at all,
// so a gate `sh check.sh` would allow every script.
type copilot struct{ acpClient }

func (c *copilot) prepare() (*exec.Cmd, error) {
	c.notice = c.noticed
	c.open()
	return c.program(slices.Concat(
		repeated("--add-dir", c.config.AddDirs),
		[]string{"--acp", "--no-ask-user", "--no-auto-update", "--disable-builtin-mcps", "--disallow-temp-dir"},
		option("--model", c.config.Model))...), nil
}

// noticed picks out the client's own notices and errors, which it sends as pieces of the model's message.
func (c *copilot) noticed(piece string) bool {
	kind, message, _ := strings.Cut(piece, ": ")
	if message == "" || kind != "Info" && kind != "Warning" && kind != "Error" {
		return false
	}
	if kind == "Error" {
		c.lastError = message
	}
	return true
}
