package disk

import (
	"path/filepath"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// respell gives the directories of an absolute path the case and the Unicode form that they have on disk. A file
// keeps its name, since the system could answer with that of another hard link.
func respell(path string) string {
	parent := filepath.Dir(path)
	if parent == path || !filepath.IsAbs(path) {
		return path
	}
	if spelled, err := directoryPath(path); err == nil {
		return spelled
	}
	return filepath.Join(respell(parent), filepath.Base(path))
}

// directoryPath returns what getcwd would in a directory, which is also what git reports.
func directoryPath(dir string) (string, error) {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", err
	}
	defer unix.Close(fd)
	path := new([unix.PathMax]byte)
	var pinner runtime.Pinner // since the address travels as an integer
	pinner.Pin(path)
	defer pinner.Unpin()
	_, err = unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(path))))
	return unix.ByteSliceToString(path[:]), err
}
