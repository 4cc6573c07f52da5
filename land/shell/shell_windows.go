package shell

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"github.com/stint/stint/internal/lib/proc"
	"github.com/stint/stint/workflow/record"
)

// shell prepares a command for cmd.exe. When ctx ends, so does its whole process tree.
func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + command + `"`}
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
	return cmd
}

// launch starts a command in a job object. end kills whatever it has left behind, which could keep a worktree
// from being removed. So does the end of this process.
func launch(cmd *exec.Cmd) (end func(), err error) {
	family, err := proc.Start(cmd)
	return func() { family.End(0) }, err
}

// quote makes one word of cmd.exe, which has no way to quote some characters.
func quote(word string) (string, error) {
	if strings.ContainsAny(word, "\"%\r\n") {
		return "", record.Invalid.Errorf("the scope %q cannot be quoted for cmd.exe", word).
			WithHint("give the task an acceptance_check")
	}
	if strings.ContainsAny(word, " \t&|<>^(),;=!") {
		word = `"` + word + `"`
	}
	return word, nil
}
