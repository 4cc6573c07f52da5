package gitstore

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"

	"github.com/stint/stint/gitstore/internal/fixedfile"
	"github.com/stint/stint/gitstore/internal/packindex"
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
	index *packindex.Index
	file  *fixedfile.File

	// bases holds the objects that deltas were applied to, by offset.
	bases     map[int64]object
	baseBytes int
}

func (p *pack) read(id ID, f *inflater, limit int64) (_ object, err error) {
	if p.index == nil {
		p.index, err = packindex.Open(p.path+".idx", int(p.size))
		if err != nil {
			return object{}, err
		}
	}
	offset, err := p.index.Find(string(id))
	if err != nil {
		return object{}, err
	}
	if p.file == nil {
		p.file, err = fixedfile.Open(p.path + ".pack")
		if err != nil {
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
	if err != nil {
		return 0, 0, nil, err
	}
	if first&0x80 != 0 {
		// Skip the rest of the size, which the stream gives too.
		if _, err := binary.ReadUvarint(r); err != nil {
			return 0, 0, nil, err
		}
	}
	k = kind(first >> 4 & 7)
	if k >= offsetDelta {
		limit = whole
		base, err = p.readBaseOffset(r, k, offset)
		if err != nil {
			return 0, 0, nil, err
		}
	}
	data, err = f.inflate(limit)
	return k, base, data, err
}

// readBaseOffset reads where the base of the delta at offset is.
func (p *pack) readBaseOffset(r io.Reader, k kind, offset int64) (int64, error) {
	if k == offsetDelta {
		distance, err := gitbinary.ReadVariableWidthInt(r)
		return offset - distance, err
	}
	name := make([]byte, p.size)
	if _, err := io.ReadFull(r, name); err != nil {
		return 0, err
	}
	return p.index.Find(string(name))
}

func (p *pack) remember(offset int64, base object) {
	if _, known := p.bases[offset]; known {
		return
	}
	if p.bases == nil || p.baseBytes > maxCachedBase {
		p.bases = map[int64]object{}
		p.baseBytes = 0
	}
	p.bases[offset] = base
	p.baseBytes += len(base.data)
}

func (p *pack) close() {
	if p.index != nil {
		_ = p.index.Close()
	}
	if p.file != nil {
		_ = p.file.Close()
	}
}
