// Package packindex finds objects in git's version 2 pack indexes, whose format
// is in gitformat-pack(5). It only reads the file that it is given.
package packindex

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"slices"
	"sort"

	"github.com/stint/stint/gitstore/internal/fixedfile"
)

const (
	indexMagic      = "\xfftOc\x00\x00\x00\x02"
	indexHeaderSize = len(indexMagic) + 256*4
)

// An Index is an open .idx file. It reads only the few entries that a search
// visits, so its cost does not grow with the repository. Names are raw hashes.
type Index struct {
	file   *fixedfile.File
	size   int // of a name, in bytes
	fanout []byte
	part   []byte // as last read
}

// Open opens an index whose object names are size bytes long.
func Open(path string, size int) (*Index, error) {
	file, err := fixedfile.Open(path)
	if err != nil {
		return nil, err
	}
	x := &Index{file: file, size: size}
	header, err := x.bytesAt(0, indexHeaderSize)
	if err != nil || !bytes.HasPrefix(header, []byte(indexMagic)) {
		_ = file.Close()
		return nil, fmt.Errorf("%s is not a version 2 pack index", path)
	}
	x.fanout = bytes.Clone(header[len(indexMagic):])
	return x, nil
}

// Close releases the file.
func (x *Index) Close() error { return x.file.Close() }

// bytesAt returns a part of the file, which is good until the next call.
func (x *Index) bytesAt(offset, length int) ([]byte, error) {
	x.part = slices.Grow(x.part[:0], length)[:length]
	_, err := x.file.ReadAt(x.part, int64(offset))
	return x.part, err
}

// below counts the objects whose first byte is less than b.
func (x *Index) below(b int) int {
	if b == 0 {
		return 0
	}
	return int(binary.BigEndian.Uint32(x.fanout[4*(b-1):]))
}

// names returns the names of the objects from position low up to high, end to end.
func (x *Index) names(low, high int) ([]byte, error) {
	if low > high {
		return nil, fmt.Errorf("%s is damaged", x.file.Name())
	}
	return x.bytesAt(indexHeaderSize+low*x.size, (high-low)*x.size)
}

// All lists the names of the pack's objects.
func (x *Index) All() ([]string, error) {
	names, err := x.names(0, x.below(256))
	var ids []string
	for ; len(names) > 0; names = names[x.size:] {
		ids = append(ids, string(names[:x.size]))
	}
	return ids, err
}

// Find returns an object's offset in the pack, or [fs.ErrNotExist].
func (x *Index) Find(id string) (int64, error) {
	low, high := x.below(int(id[0])), x.below(int(id[0])+1)
	for high-low > 48 { // then one read of the rest is cheaper than more steps
		middle := (low + high) / 2
		name, err := x.names(middle, middle+1)
		if err != nil {
			return 0, err
		}
		if string(name) <= id {
			low = middle
		} else {
			high = middle
		}
	}
	names, err := x.names(low, high)
	if err != nil {
		return 0, err
	}
	i, found := sort.Find(high-low, func(i int) int { return bytes.Compare([]byte(id), names[i*x.size:][:x.size]) })
	if !found {
		return 0, fs.ErrNotExist
	}
	return x.offset(low + i)
}

func (x *Index) offset(position int) (int64, error) {
	const large = 1 << 31
	count := x.below(256)
	offsets := indexHeaderSize + count*(x.size+4) // past the names and their CRCs
	short, err := x.bytesAt(offsets+4*position, 4)
	value := binary.BigEndian.Uint32(short)
	if err != nil || value < large {
		return int64(value), err
	}
	long, err := x.bytesAt(offsets+4*count+8*int(value-large), 8)
	return int64(binary.BigEndian.Uint64(long)), err
}
