package gitstore

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore/internal/packindex"
	"github.com/stint/stint/internal/lib/disk"
)

// Git starts a collection of the whole repository at 6,700 loose objects or 50
// packs. The store packs its own long before it would be the cause of one.
const (
	looseLimit     = 2000 // loose objects between two compactions
	packWeight     = 250  // the number of loose objects that a new pack counts as
	typicalObjects = 12   // in a commit that came from elsewhere
	maxOwnPacks    = 6

	compactLock = "compact.lock"
	packedFile  = "packed" // names the commit up to which everything is packed
)

// looseWeight says how far a write of so many objects counts towards [looseLimit].
func looseWeight(objects int) uint64 {
	if objects >= packThreshold {
		return packWeight
	}
	return uint64(objects)
}

// Compact packs the store's loose objects and merges its small packs. Writers
// call it when it is due. It runs beside reads and writes, and does nothing if
// another compaction is running, or if the repository's objects are precious.
func (s *Store) Compact() error {
	if s.repo.PreciousObjects() {
		return nil
	}
	unlock, err := s.local.TryLock(compactLock)
	if errors.Is(err, disk.ErrLocked) {
		return nil
	}
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.packLoose(); err != nil {
		return err
	}
	return s.mergePacks()
}

func (s *Store) packLoose() error {
	tip, err := s.backend.readRef(Ref)
	if err != nil || tip == "" {
		return err
	}
	revisions := lines("", append(s.listed(abandonedFile), tip)...) + lines("^", s.listed(packedFile)...)
	names, err := s.packObjects(revisions, "--revs", "--incremental", "--window=4", "--depth=16")
	if err != nil {
		return err
	}
	if err := s.removeLooseCopies(names); err != nil {
		return err
	}
	_ = os.Remove(s.local.Join(abandonedFile)) // there often is none
	return s.local.Replace(packedFile, []byte(tip.String()))
}

func (s *Store) removeLooseCopies(packs []string) error {
	ids, err := s.objectsIn(packs)
	for _, id := range ids {
		_ = os.Remove(loosePath(s.repo, id)) // git may have been faster
	}
	return err
}

// packObjects has git write durable packs, and returns their paths without an extension.
func (s *Store) packObjects(input string, flags ...string) ([]string, error) {
	prefix := filepath.Join(packDir(s.repo), packPrefix)
	args := []string{"pack-objects", "-q", "--non-empty", "--delta-base-offset", "--no-use-bitmap-index"}
	args = append(args, flags...)
	args = append(args, strings.TrimSuffix(prefix, "-"))
	out, err := s.repo.Git().WithInput(strings.NewReader(input)).Run(durably(args...)...)
	if err != nil {
		return nil, err
	}
	names := strings.Fields(out)
	for i := range names {
		names[i] = prefix + names[i]
	}
	return names, disk.SyncDir(packDir(s.repo))
}

// objectsIn lists the objects of some packs. It skips a pack that git has since repacked.
func (s *Store) objectsIn(packs []string) ([]ID, error) {
	var ids []ID
	for _, name := range packs {
		index, err := packindex.Open(name+".idx", int(s.repo.hashSize()))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		names, err := index.All()
		if err := errors.Join(err, index.Close()); err != nil {
			return nil, err
		}
		for _, name := range names {
			ids = append(ids, ID(name))
		}
	}
	return ids, nil
}

// mergePacks joins the small packs once there are too many. It leaves a pack
// that is larger than all the smaller ones together, so an object is copied
// only a logarithmic number of times.
func (s *Store) mergePacks() error {
	packs, err := s.ownPacks()
	if err != nil || len(packs) <= maxOwnPacks || s.repo.inMaintenance() {
		return err
	}
	var small []string
	var total int64
	for i, p := range packs {
		if i > 2 && p.bytes > total {
			break
		}
		small = append(small, p.path)
		total += p.bytes
	}
	redundant, err := s.repack(small, func(ID) bool { return false })
	if err != nil || s.repo.inMaintenance() {
		return err
	}
	return s.removePacks(redundant)
}

// repack copies packs into one, without the objects to drop, and returns those that are now redundant.
func (s *Store) repack(packs []string, drop func(ID) bool) (redundant []string, err error) {
	ids, err := s.objectsIn(packs)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	merged, err := s.packObjects(lines("", slices.DeleteFunc(ids, drop)...), "--window=0")
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(packs, isPromisor) {
		if err := markPromisor(merged); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(packs, func(name string) bool { return slices.Contains(merged, name) }), nil
}

type packFile struct {
	path  string // without the extension
	bytes int64
}

func pathsOf(packs []packFile) []string {
	paths := make([]string, len(packs))
	for i, p := range packs {
		paths[i] = p.path
	}
	return paths
}

// ownPacks lists the store's packs, smallest first. It holds the write lock, so
// each is reachable or abandoned, and a .keep file was left by a crash.
func (s *Store) ownPacks() ([]packFile, error) {
	unlock, err := s.local.Lock(writeLock)
	if err != nil {
		return nil, err
	}
	defer unlock()
	files, err := os.ReadDir(packDir(s.repo))
	var packs []packFile
	for _, file := range files {
		if !strings.HasPrefix(file.Name(), packPrefix) {
			continue
		}
		path := filepath.Join(packDir(s.repo), file.Name())
		switch filepath.Ext(path) {
		case ".keep":
			_ = os.Remove(path)
		case ".idx":
			name := strings.TrimSuffix(path, ".idx")
			if info, err := os.Stat(name + ".pack"); err == nil {
				packs = append(packs, packFile{name, info.Size()})
			}
		}
	}
	slices.SortFunc(packs, func(a, b packFile) int { return cmp.Compare(a.bytes, b.bytes) })
	return packs, err
}

// removePacks deletes packs, after any multi-pack index that names them. The
// caller has checked that git's maintenance is not running, and that objects are not precious.
func (s *Store) removePacks(packs []string) error {
	if len(packs) == 0 {
		return nil
	}
	if err := s.repo.removeMultiPackIndex(packs); err != nil {
		return err
	}
	for _, name := range packs {
		for _, extension := range []string{".idx", ".pack", ".rev", ".bitmap", ".promisor"} {
			_ = os.Remove(name + extension) // what stays is only redundant
		}
	}
	s.repo.awaitMaintenance() // one that began just now may have listed the packs
	return s.repo.removeMultiPackIndex(packs)
}
