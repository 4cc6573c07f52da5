//go:build !linux

package disk

import (
	"os"
	"runtime"
	"syscall"
)

// StartWriteOut does nothing: only Linux can start a write-out without waiting.
func StartWriteOut(*os.File) {}

// WriteOut waits until the device has a file's data. The next Sync of any file
// on the same file system makes it durable. This is git's batch method.
func WriteOut(f *os.File) error {
	if runtime.GOOS == "darwin" {
		return fsync(syscall.Fsync, f) // unlike Sync, it does not flush the drive's cache
	}
	return f.Sync()
}

// fsync hides that the type of a descriptor differs between systems.
func fsync[FD ~int | ~uintptr](call func(FD) error, f *os.File) error { return call(FD(f.Fd())) }
