// Package disk holds the file operations whose details decide whether data
// survives a crash. It touches only the paths that it is given.
package disk

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// A Dir is a directory of small private files, made on first use.
type Dir struct {
	Path string
	// Shared holds the permissions that the directory must have whatever the
	// umask, in a repository that several accounts write. Files get their read
	// and write bits. Zero leaves both to the umask.
	Shared fs.FileMode
}

// Sub returns the directory of that name inside d.
func (d Dir) Sub(name string) Dir { return Dir{d.Join(name), d.Shared} }

// Join returns the path of a file in d.
func (d Dir) Join(name string) string { return filepath.Join(d.Path, name) }

// Read returns a file's content, or nil if there is no such file.
func (d Dir) Read(name string) ([]byte, error) {
	data, err := robustio.ReadFile(d.Join(name)) // Windows refuses a reader during a rename
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Open opens a file with the given flags, creating it and d if need be.
func (d Dir) Open(name string, flag int) (*os.File, error) {
	f, err := os.OpenFile(d.Join(name), flag|os.O_CREATE, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(d.Path, 0o777)
		if err != nil {
			return nil, err
		}
		d.share(d.Path, fs.ModePerm|fs.ModeSetgid)
		f, err = os.OpenFile(d.Join(name), flag|os.O_CREATE, 0o666)
	}
	if err == nil {
		d.share(f.Name(), 0o666)
	}
	return f, err
}

func (d Dir) share(path string, mask fs.FileMode) {
	if d.Shared != 0 {
		_ = os.Chmod(path, d.Shared&mask) // refused on another account's file, which that account has shared
	}
}

// Replace gives a file new content atomically and durably.
func (d Dir) Replace(name string, data []byte) error {
	err := d.Publish(name, func(f *os.File) error {
		if _, err := f.Write(data); err != nil {
			return err
		}
		return f.Sync()
	})
	if err != nil {
		return err
	}
	return SyncDir(d.Path)
}

// Publish makes a file appear whole or not at all. It is durable only if fill
// syncs it.
func (d Dir) Publish(name string, fill func(*os.File) error) error {
	f, err := d.Open("tmp_"+rand.Text(), os.O_WRONLY|os.O_EXCL)
	if err != nil {
		return err
	}
	err = errors.Join(fill(f), f.Close())
	if err == nil {
		err = robustio.Rename(f.Name(), d.Join(name)) // Windows refuses while a reader has the old file open
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

// Eager writes a large file and sends it to the device as it goes, so that the final Sync is short.
type Eager struct{ File *os.File }

func (e Eager) Write(data []byte) (int, error) {
	defer StartWriteOut(e.File)
	return e.File.Write(data)
}
