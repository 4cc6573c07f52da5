package gitstore

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/stint/stint/internal/lib/disk"
)

func loosePath(repo *Repo, id ID) string {
	name := id.String()
	return filepath.Join(repo.CommonDir, "objects", name[:2], name[2:])
}

func (n *native) readLoose(id ID, limit int64) (object, error) {
	stored, err := os.Open(loosePath(n.repo, id))
	if err != nil {
		return object{}, err
	}
	defer stored.Close()
	n.inflater.buffered(stored)
	raw, err := n.inflater.inflate(limit)
	if err != nil {
		return object{}, err
	}
	header, data, _ := bytes.Cut(raw, []byte{0})
	name, _, _ := bytes.Cut(header, []byte(" "))
	return object{id: id, kind: kindNamed(string(name)), data: data}, nil
}

// writeLoose gives each object its name only once the device has its data. It
// overwrites a copy that already exists, which may be damaged, or old enough
// for "git prune" to take.
func (n *native) writeLoose(objects []object) (err error) {
	var files []*os.File
	defer func() {
		for _, f := range files {
			_ = f.Close()
			if err != nil {
				_ = os.Remove(f.Name())
			}
		}
	}()
	var stream bytes.Buffer
	var d deflater
	for _, o := range objects {
		stream.Reset()
		if err := d.deflate(&stream, o.header(), o.data); err != nil {
			return err
		}
		f, err := createBeside(loosePath(n.repo, o.id))
		if err != nil {
			return err
		}
		files = append(files, f)
		if _, err := f.Write(stream.Bytes()); err != nil {
			return err
		}
		disk.StartWriteOut(f)
	}
	for i, f := range files {
		if err := disk.WriteOut(f); err != nil {
			return err
		}
		if err := os.Rename(f.Name(), loosePath(n.repo, objects[i].id)); err != nil {
			return err
		}
	}
	return nil
}

// createBeside makes a temporary file of the kind that git ignores and prunes.
func createBeside(path string) (f *os.File, err error) {
	dir := filepath.Dir(path)
	err = inDir(dir, func() error {
		f, err = os.OpenFile(filepath.Join(dir, "tmp_obj_"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o444)
		return err
	})
	return f, err
}

// inDir runs a step that creates a file in dir. Git removes object and ref
// directories whenever they are empty, so dir may vanish even after it is made.
func inDir(dir string, step func() error) error {
	err := step()
	for tries := 0; errors.Is(err, fs.ErrNotExist) && tries < 10; tries++ {
		err = os.MkdirAll(dir, 0o777)
		if err == nil || errors.Is(err, fs.ErrExist) {
			err = step()
		}
	}
	return err
}
