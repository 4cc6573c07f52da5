package selfupdate

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
)

func (r Release) isZip() bool { return strings.HasSuffix(r.archive, ".zip") }

func (r Release) binaryName() string {
	if r.isZip() {
		return "stint.exe"
	}
	return "stint"
}

// openBinary reads one member of the archive. No name in an archive becomes a path on disk.
func (r Release) openBinary(archive []byte) (io.Reader, error) {
	if r.isZip() {
		files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
		if err != nil {
			return nil, err
		}
		return files.Open(r.binaryName())
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	for files := tar.NewReader(unzipped); ; {
		switch header, err := files.Next(); {
		case errors.Is(err, io.EOF):
			return nil, fs.ErrNotExist
		case err != nil:
			return nil, err
		case header.Typeflag == tar.TypeReg && path.Clean(header.Name) == r.binaryName():
			return files, nil
		}
	}
}
