package gitstore

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"
)

const (
	offsetDelta kind = 6
	refDelta    kind = 7

	maxDeltaDepth = 4095     // git's own limit
	maxCachedBase = 16 << 20 // bytes
)

// A pack reads objects from one pack file. It opens its files on first use.
type pack struct {
	path  string // without the extension
	size  hashSize
	index *packIndex
	file  *os.File

	// bases holds the objects that deltas were applied to, by offset.
	bases     map[int64]object
	baseBytes int
}

func (p *pack) read(id ID, f *inflater, limit int64) (_ object, err error) {
	if p.index == nil {
		if p.index, err = openPackIndex(p.path+".idx", p.size); err != nil {
			return object{}, err
		}
	}
	offset, err := p.index.find(id)
	if err != nil {
		return object{}, err
	}
	if p.file == nil {
		if p.file, err = os.Open(p.path + ".pack"); err != nil {
			return object{}, err
		}
	}
	o, err := p.readAt(offset, f, limit, 0)
	if err != nil {
		return object{}, fmt.Errorf("%s.pack is damaged: %v", p.path, err) //nolint:errorlint // a missing base is damage, not absence
	}
	o.id = id
	return o, nil
}

func (p *pack) readAt(offset int64, f *inflater, limit int64, depth int) (object, error) {
	if o, ok := p.bases[offset]; ok {
		return o, nil
	}
	k, baseOffset, data, err := p.entryAt(offset, f, limit)
	if err != nil || k < offsetDelta {
		return object{kind: k, data: data}, err
	}
	if depth > maxDeltaDepth {
		return object{}, errors.New("a chain of deltas does not end")
	}
	base, err := p.readAt(baseOffset, f, whole, depth+1)
	if err != nil {
		return object{}, err
	}
	p.remember(baseOffset, base)
	data, err = packfile.PatchDelta(base.data, data)
	return object{kind: base.kind, data: data}, err
}

// entryAt reads one entry as it is stored. For a delta it also says where its base is.
func (p *pack) entryAt(offset int64, f *inflater, limit int64) (k kind, base int64, data []byte, err error) {
	r := f.buffered(io.NewSectionReader(p.file, offset, math.MaxInt64))
	first, err := r.ReadByte()
	if first&0x80 != 0 {
		_, err = binary.ReadUvarint(r) // the rest of the size, which the stream gives too
	}
	switch k = kind(first >> 4 & 7); {
	case err != nil:
	case k == offsetDelta:
		base, err = gitbinary.ReadVariableWidthInt(r)
		base = offset - base
	case k == refDelta:
		name := make([]byte, p.size)
		if _, err = io.ReadFull(r, name); err == nil {
			base, err = p.index.find(ID(name))
		}
	}
	if k >= offsetDelta {
		limit = whole
	}
	if err == nil {
		data, err = f.inflate(limit)
	}
	return k, base, data, err
}

func (p *pack) remember(offset int64, base object) {
	if _, known := p.bases[offset]; known {
		return
	}
	if p.bases == nil || p.baseBytes > maxCachedBase {
		p.bases, p.baseBytes = map[int64]object{}, 0
	}
	p.bases[offset] = base
	p.baseBytes += len(base.data)
}

func (p *pack) close() {
	if p.index != nil {
		_ = p.index.file.Close()
	}
	if p.file != nil {
		_ = p.file.Close()
	}
}
