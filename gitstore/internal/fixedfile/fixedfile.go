// Package fixedfile reads parts of a file that never changes, such as a pack or its index.
package fixedfile

import (
	"bytes"
	"errors"
	"os"

	"github.com/edsrzf/mmap-go"
)

// plainReads is how many reads cost less than mapping the file would.
const plainReads = 256

// A File maps itself into memory once it has been read often. It is not safe for concurrent use.
type File struct {
	file   *os.File
	reads  int
	mapped mmap.MMap
}

// Open opens a file for reading.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return &File{file: file}, nil
}

// Name returns the path that the file was opened with.
func (f *File) Name() string { return f.file.Name() }

// ReadAt implements [io.ReaderAt].
func (f *File) ReadAt(data []byte, offset int64) (int, error) {
	f.reads++
	if f.reads == plainReads {
		f.mapped, _ = mmap.Map(f.file, mmap.RDONLY, 0) // plain reads serve where that fails
	}
	if f.mapped == nil {
		return f.file.ReadAt(data, offset)
	}
	return bytes.NewReader(f.mapped).ReadAt(data, offset)
}

// Close releases the file.
func (f *File) Close() (err error) {
	if f.mapped != nil {
		err = f.mapped.Unmap()
	}
	return errors.Join(err, f.file.Close())
}
