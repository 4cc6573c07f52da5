package gitstore

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"io"
)

// An inflater reuses one decompressor, which is costly to set up.
type inflater struct {
	buffer *bufio.Reader
	zlib   io.ReadCloser
	output bytes.Buffer
}

// buffered returns the reader that inflate will consume.
func (f *inflater) buffered(source io.Reader) *bufio.Reader {
	if f.buffer == nil {
		f.buffer = bufio.NewReaderSize(source, 2048)
	}
	f.buffer.Reset(source)
	return f.buffer
}

// inflate reads one zlib stream up to a limit. The checksum is verified only if it reads to the end.
func (f *inflater) inflate(limit int64) (data []byte, err error) {
	if f.zlib == nil {
		f.zlib, err = zlib.NewReader(f.buffer)
	} else {
		err = f.zlib.(zlib.Resetter).Reset(f.buffer, nil)
	}
	if err != nil {
		return nil, err
	}
	f.output.Reset()
	_, err = f.output.ReadFrom(io.LimitReader(f.zlib, limit))
	return bytes.Clone(f.output.Bytes()), err
}

// A deflater frames data as zlib streams without compressing it. Compression
// would cost more than the rest of a write, and gains nothing on a file smaller
// than a disk block; packing compresses later.
type deflater struct{ zlib *zlib.Writer }

func (d *deflater) deflate(w io.Writer, parts ...[]byte) error {
	if d.zlib == nil {
		d.zlib, _ = zlib.NewWriterLevel(w, zlib.NoCompression) // the level is valid
	}
	d.zlib.Reset(w)
	for _, part := range parts {
		if _, err := d.zlib.Write(part); err != nil {
			return err
		}
	}
	return d.zlib.Close()
}
