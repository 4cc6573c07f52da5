//go:build unix

package transport

import (
	"os/exec"
	"syscall"
)

// stopGently ends git with a signal that lets it remove its lock files. Detached,
// it has no terminal on which ssh could ask anything, and its helpers end with it.
func stopGently(cmd *exec.Cmd, detached bool) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: detached}
	cmd.Cancel = func() error {
		if detached {
			return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		}
		return cmd.Process.Signal(syscall.SIGTERM)
	}
}
