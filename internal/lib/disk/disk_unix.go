//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// SyncDir makes the names in a directory durable.
func SyncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// Inode returns the number that a file keeps when it is moved and loses when it
// is copied.
func Inode(path string) (uint64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	return stat(info).Ino, nil
}

// Owned reports whether the file belongs to the account that runs this process.
func Owned(info fs.FileInfo) bool { return int(stat(info).Uid) == os.Geteuid() }

// SameDevice reports whether two files are on one file system.
func SameDevice(a, b fs.FileInfo) bool { return stat(a).Dev == stat(b).Dev }

func stat(info fs.FileInfo) *syscall.Stat_t { return info.Sys().(*syscall.Stat_t) }

// Writable reports whether this process may write to a path. It may not on a read-only mount, or in a sandbox.
func Writable(path string) bool {
	const mayWrite = 2 // W_OK
	return syscall.Access(path, mayWrite) == nil
}
