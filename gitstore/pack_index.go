package gitstore

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"sort"
)

const (
	indexMagic      = "\xfftOc\x00\x00\x00\x02"
	indexHeaderSize = len(indexMagic) + 256*4
)

// A packIndex finds objects in a version 2 .idx file. It reads only the few
// entries that a search visits, so its cost does not grow with the repository.
type packIndex struct {
	file   *os.File
	size   hashSize
	fanout []byte

	// whole is the file's content, once so many reads were made that one more of it all is cheaper.
	whole []byte
	reads int
}

func openPackIndex(path string, size hashSize) (*packIndex, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	x := &packIndex{file: file, size: size}
	header, err := x.bytesAt(0, indexHeaderSize)
	if err != nil || !bytes.HasPrefix(header, []byte(indexMagic)) {
		_ = file.Close()
		return nil, fmt.Errorf("%s is not a version 2 pack index", path)
	}
	x.fanout = header[len(indexMagic):]
	return x, nil
}

func (x *packIndex) bytesAt(offset, length int) ([]byte, error) {
	const worthOfARead = 1024 // bytes
	if x.reads++; x.whole == nil && x.fanout != nil && x.reads*worthOfARead > 32*x.below(256) && x.reads > 64 {
		x.whole, _ = os.ReadFile(x.file.Name()) // a repack may have removed it; the open file still serves
	}
	if offset+length <= len(x.whole) {
		return x.whole[offset:][:length], nil
	}
	data := make([]byte, length)
	_, err := x.file.ReadAt(data, int64(offset))
	return data, err
}

// below counts the objects whose first byte is less than b.
func (x *packIndex) below(b int) int {
	if b == 0 {
		return 0
	}
	return int(binary.BigEndian.Uint32(x.fanout[4*(b-1):]))
}

// names returns the names of the objects from position low up to high, end to end.
func (x *packIndex) names(low, high int) ([]byte, error) {
	if low > high {
		return nil, fmt.Errorf("%s is damaged", x.file.Name())
	}
	return x.bytesAt(indexHeaderSize+low*int(x.size), (high-low)*int(x.size))
}

func (x *packIndex) all() ([]ID, error) {
	names, err := x.names(0, x.below(256))
	var ids []ID
	for ; len(names) > 0; names = names[x.size:] {
		ids = append(ids, ID(names[:x.size]))
	}
	return ids, err
}

// find returns an object's offset in the pack, or [fs.ErrNotExist].
func (x *packIndex) find(id ID) (int64, error) {
	low, high := x.below(int(id[0])), x.below(int(id[0])+1)
	for high-low > 48 { // then one read of the rest is cheaper than more steps
		middle := (low + high) / 2
		name, err := x.names(middle, middle+1)
		if err != nil {
			return 0, err
		}
		if ID(name) <= id {
			low = middle
		} else {
			high = middle
		}
	}
	names, err := x.names(low, high)
	if err != nil {
		return 0, err
	}
	i, found := sort.Find(high-low, func(i int) int { return bytes.Compare([]byte(id), names[i*int(x.size):][:x.size]) })
	if !found {
		return 0, fs.ErrNotExist
	}
	return x.offset(low + i)
}

func (x *packIndex) offset(position int) (int64, error) {
	const large = 1 << 31
	count := x.below(256)
	offsets := indexHeaderSize + count*(int(x.size)+4) // past the names and their CRCs
	short, err := x.bytesAt(offsets+4*position, 4)
	value := binary.BigEndian.Uint32(short)
	if err != nil || value < large {
		return int64(value), err
	}
	long, err := x.bytesAt(offsets+4*count+8*int(value-large), 8)
	return int64(binary.BigEndian.Uint64(long)), err
}
