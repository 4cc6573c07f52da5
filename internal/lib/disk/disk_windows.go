package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// SyncDir does nothing: Windows cannot sync a directory.
func SyncDir(string) error { return nil }

// Inode returns the number that a file keeps when it is moved and loses when it
// is copied.
func Inode(path string) (uint64, error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	var info syscall.ByHandleFileInformation
	err = syscall.GetFileInformationByHandle(syscall.Handle(f.Fd()), &info)
	return uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow), err
}

// Owned reports false, which leaves the question of ownership to git.
func Owned(fs.FileInfo) bool { return false }

// SameDevice reports false, which leaves the question of mounts to git.
func SameDevice(_, _ fs.FileInfo) bool { return false }

// Writable reports true, since only a write would tell.
func Writable(string) bool { return true }
