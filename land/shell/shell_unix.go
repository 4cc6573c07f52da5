//go:build unix

package shell

import (
	"context"
	"os/exec"
	"syscall"

	"github.com/kballard/go-shellquote"
)

// shell prepares a command in a process group of its own, which ctx asks to end.
func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", "--", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	return cmd
}

// launch starts a command. end kills whatever it has left behind.
func launch(cmd *exec.Cmd) (end func(), err error) {
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }, cmd.Start()
}

// quote makes one word of the shell.
func quote(word string) (string, error) {
	if word[0] == '#' { // the library leaves the start of a comment as it is
		word = "./" + word
	}
	return shellquote.Join(word), nil
}
