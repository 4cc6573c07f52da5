package gitstore

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"hash"
	"hash/crc32"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"

	"github.com/stint/stint/internal/lib/disk"
)

// packPrefix marks the packs that hold only this store's objects.
const packPrefix = "stint-"

// writePack stores objects as one pack. A .keep file guards it while no ref
// reaches it, since "git repack -ad" would delete it.
func (n *native) writePack(objects []object) (release func(), err error) {
	dir := disk.Dir{Path: packDir(n.repo)}
	name := packPrefix + strings.ToLower(rand.Text())
	keep, err := dir.Open(name+".keep", os.O_WRONLY)
	if err != nil {
		return nil, err
	}
	_ = keep.Close()
	release = func() { _ = os.Remove(keep.Name()) }

	var places []packPlace
	var checksum []byte
	err = dir.Publish(name+".pack", func(f *os.File) error {
		places, checksum, err = encodePack(disk.Eager{File: f}, objects, n.repo.hashSize())
		if err != nil {
			return err
		}
		return f.Sync()
	})
	if err == nil {
		err = writePackIndex(dir, name+".idx", places, checksum)
	}
	if err != nil {
		_ = os.Remove(dir.Join(name + ".pack"))
		release()
	}
	return release, err
}

// A packPlace says where in a pack an object was written.
type packPlace struct {
	id     ID
	offset uint64
	crc    uint32
}

// encodePack writes a pack without deltas. The objects must be distinct.
func encodePack(w io.Writer, objects []object, size hashSize) (places []packPlace, checksum []byte, err error) {
	sum := size.hasher()
	out := bufio.NewWriterSize(hashingWriter{w, sum}, 1<<20)
	header := binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(objects)))
	_, _ = out.Write(header) // Flush reports a failure
	offset := uint64(len(header))

	places = make([]packPlace, 0, len(objects))
	var entry bytes.Buffer
	var d deflater
	for _, o := range objects {
		entry.Reset()
		entry.Write(entryHeader(o))
		if err := d.deflate(&entry, o.data); err != nil {
			return nil, nil, err
		}
		places = append(places, packPlace{id: o.id, offset: offset, crc: crc32.ChecksumIEEE(entry.Bytes())})
		offset += uint64(entry.Len())
		_, _ = out.Write(entry.Bytes())
	}
	if err := out.Flush(); err != nil {
		return nil, nil, err
	}
	checksum = sum.Sum(nil)
	_, err = w.Write(checksum)
	return places, checksum, err
}

// A hashingWriter hashes on one core what it writes on another.
type hashingWriter struct {
	w   io.Writer
	sum hash.Hash
}

func (h hashingWriter) Write(data []byte) (int, error) {
	var hashing sync.WaitGroup
	defer hashing.Wait()
	hashing.Go(func() { h.sum.Write(data) })
	return h.w.Write(data)
}

func entryHeader(o object) []byte {
	size := uint64(len(o.data))
	first := byte(o.kind)<<4 | byte(size&15)
	if size < 16 {
		return []byte{first}
	}
	return binary.AppendUvarint([]byte{first | 0x80}, size>>4)
}

func writePackIndex(dir disk.Dir, name string, places []packPlace, checksum []byte) error {
	var w idxfile.Writer
	if err := w.OnHeader(uint32(len(places))); err != nil {
		return err
	}
	for _, place := range places {
		w.Add(plumbing.Hash([]byte(place.id)), place.offset, place.crc)
	}
	if err := w.OnFooter(plumbing.Hash(checksum)); err != nil {
		return err
	}
	index, err := w.Index()
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if _, err := idxfile.NewEncoder(&encoded).Encode(index); err != nil {
		return err
	}
	return dir.Replace(name, encoded.Bytes())
}
