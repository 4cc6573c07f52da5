package index

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"iter"
	"os"
	"strings"
	"unsafe"
)

const (
	blockSize  = 6 << 10
	footerSize = 256
	placeSize  = 16
)

var errDamaged = errors.New("the index is damaged")

// A layer is one immutable file: blocks of entries, a directory block that maps
// the last key of each to its place, and a footer. Every part has a checksum,
// and a part is read only when a lookup needs it.
type layer struct {
	file *os.File
	size int64
	// below names the layer that holds whatever this one does not.
	name, below string
	directory   block
	blocks      []block
}

// A place is a block's offset, length and checksum.
func place(offset int, data []byte) []byte {
	p := binary.BigEndian.AppendUint64(nil, uint64(offset))
	p = binary.BigEndian.AppendUint32(p, uint32(len(data)))
	return binary.BigEndian.AppendUint32(p, crc32.ChecksumIEEE(data))
}

// writeLayer writes sorted entries. The footer is its own checksum, the
// directory's place, and three lines: the version, the name and the layer below.
func writeLayer(w io.Writer, version, name, below string, entries iter.Seq[entry]) error {
	out := bufio.NewWriterSize(w, 16<<10)
	written := 0
	flush := func(b *blockBuilder) []byte {
		data := b.finish()
		_, _ = out.Write(data) // Flush reports a failure
		written += len(data)
		return place(written-len(data), data)
	}
	var current, directory blockBuilder
	cut := func() {
		where := flush(&current)
		directory.add(entry{key: current.lastKey, content: content{value: string(where)}})
	}
	for e := range entries {
		current.add(e)
		if len(current.data) >= blockSize {
			cut()
		}
	}
	if len(current.data) > 0 {
		cut()
	}
	footer := make([]byte, footerSize)
	copy(footer[4:], flush(&directory))
	copy(footer[4+placeSize:], version+"\n"+name+"\n"+below+"\n")
	binary.BigEndian.PutUint32(footer, crc32.ChecksumIEEE(footer[4:]))
	_, _ = out.Write(footer)
	return out.Flush()
}

func openLayer(path, version, name string) (_ *layer, err error) {
	l := &layer{name: name}
	l.file, err = os.Open(path)
	if err != nil {
		return nil, err
	}
	err = l.readFooter(version)
	if err != nil {
		_ = l.file.Close()
		return nil, err
	}
	return l, nil
}

func (l *layer) readFooter(version string) (err error) {
	l.size, err = l.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	footer := make([]byte, footerSize)
	if _, err := l.file.ReadAt(footer, l.size-footerSize); err != nil {
		return err
	}
	rest, ours := bytes.CutPrefix(footer[4+placeSize:], []byte(version+"\n"+l.name+"\n"))
	if !ours || binary.BigEndian.Uint32(footer) != crc32.ChecksumIEEE(footer[4:]) {
		return errDamaged
	}
	l.below, _, _ = strings.Cut(string(rest), "\n")
	l.directory, err = l.read(footer[4:])
	if err != nil {
		return err
	}
	l.blocks = make([]block, l.directory.len())
	return nil
}

func (l *layer) read(place []byte) (block, error) { return l.readInto(new([]byte), place) }

// readInto returns a block that is valid until the buffer is used again.
func (l *layer) readInto(buffer *[]byte, place []byte) (block, error) {
	size := int(binary.BigEndian.Uint32(place[8:]))
	if len(*buffer) < size {
		*buffer = make([]byte, max(size, 2*len(*buffer)))
	}
	data := (*buffer)[:size]
	if _, err := l.file.ReadAt(data, int64(binary.BigEndian.Uint64(place))); err != nil {
		return "", err
	}
	if crc32.ChecksumIEEE(data) != binary.BigEndian.Uint32(place[12:]) {
		return "", errDamaged
	}
	return block(unsafe.String(unsafe.SliceData(data), len(data))), nil
}

// block panics with a damage if the block cannot be trusted; see [Guard].
func (l *layer) block(i int) block {
	if l.blocks[i] == "" {
		b, err := l.read([]byte(l.directory.entry(i).value))
		if err != nil {
			panic(damage{})
		}
		l.blocks[i] = b
	}
	return l.blocks[i]
}

func (l *layer) get(key string) (content, bool) {
	i := l.directory.search(key)
	if i == len(l.blocks) {
		return content{}, false
	}
	b := l.block(i)
	e := b.entry(b.search(key))
	return e.content, e.key == key
}

func (l *layer) from(key string) cursor {
	i := l.directory.search(key)
	at := 0
	if i < len(l.blocks) {
		at = l.block(i).search(key)
	}
	return func() (entry, bool) {
		if i < len(l.blocks) && at == l.blocks[i].len() {
			i++
			at = 0
		}
		if i == len(l.blocks) {
			return entry{}, false
		}
		at++
		return l.block(i).entry(at - 1), true
	}
}
