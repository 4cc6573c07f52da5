package gitstore

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

var errMissing = errors.New("it is missing from the repository")

// native is the backend that reads and writes git's files itself.
type native struct {
	repo     *Repo
	packs    []*pack
	inflater inflater
}

func packDir(repo *Repo) string { return filepath.Join(repo.CommonDir, "objects", "pack") }

// readObject looks everywhere more than once, because a repack may move the
// object between any two looks.
func (n *native) readObject(id ID, limit int64) (object, error) {
	var damage error
	for range 4 {
		for _, read := range []func(ID, int64) (object, error){n.readPacked, n.readLoose} {
			o, err := read(id, limit)
			if err == nil {
				return o, nil
			}
			if !errors.Is(err, fs.ErrNotExist) {
				damage = err // another copy may be sound
			}
		}
		if err := n.listPacks(); err != nil {
			return object{}, err
		}
	}
	if damage != nil {
		return object{}, damage
	}
	return object{}, errMissing
}

func (n *native) readPacked(id ID, limit int64) (object, error) {
	for i, p := range n.packs {
		o, err := p.read(id, &n.inflater, limit)
		if !errors.Is(err, fs.ErrNotExist) {
			n.packs[0], n.packs[i] = p, n.packs[0] // the next object is probably its neighbour
			return o, err
		}
	}
	return object{}, fs.ErrNotExist
}

func (n *native) listPacks() error {
	_ = n.close()
	files, err := os.ReadDir(packDir(n.repo))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), ".idx"); ok && !strings.HasPrefix(name, ".tmp") {
			n.packs = append(n.packs, &pack{path: filepath.Join(packDir(n.repo), name), size: n.repo.hashSize()})
		}
	}
	return nil
}

func (n *native) write(objects []object) (func(), error) {
	if len(objects) < packThreshold {
		return func() {}, n.writeLoose(objects)
	}
	return n.writePack(objects)
}

func (n *native) close() error {
	for _, p := range n.packs {
		p.close()
	}
	n.packs = nil
	return nil
}
