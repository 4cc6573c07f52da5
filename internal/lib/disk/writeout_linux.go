package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// StartWriteOut begins sending a file's data to the device, so that several
// files travel at once.
func StartWriteOut(f *os.File) {
	_ = unix.SyncFileRange(int(f.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) // a hint; WriteOut reports failures
}

// WriteOut waits until the device has a file's data. The next Sync of any file
// on the same file system makes it durable. This is git's batch method.
func WriteOut(f *os.File) error {
	if unix.SyncFileRange(int(f.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE_AND_WAIT) != nil {
		return f.Sync()
	}
	return nil
}
