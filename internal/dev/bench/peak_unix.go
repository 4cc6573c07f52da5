//go:build unix

package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"syscall"
)

// printPeak prints a command's peak resident memory in MB. It runs in a fresh
// process, because a child's figure starts from its parent's.
func printPeak(argv []string) {
	cmd := exec.Command(argv[0], argv[1:]...)
	check(cmd.Run())
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024 // it counts bytes
	}
	fmt.Print(peak)
}

// settle writes out what the set-up left in the page cache, so that no timed fsync pays for it.
func settle() { syscall.Sync() }
