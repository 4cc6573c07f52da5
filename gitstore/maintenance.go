package gitstore

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/internal/lib/git"
)

// Git's commit-graph lists commits, and its multi-pack index lists packs. If
// either names something that is gone, "git fsck" fails and other commands may.
// Both are caches, which git's maintenance writes again. So the store removes
// a cache first, and only then what it names.

// removeCommitGraph removes the commit-graph, whether it is one file or a chain.
// Call it before a commit becomes unreachable too, since "git repack -ad" and
// "git prune" delete such a commit and leave the graph as it is.
func (r *Repo) removeCommitGraph() error {
	info := filepath.Join(r.CommonDir, "objects", "info")
	if err := removeDurably(filepath.Join(info, "commit-graph")); err != nil {
		return err
	}
	chain := filepath.Join(info, "commit-graphs")
	if err := removeDurably(filepath.Join(chain, "commit-graph-chain")); err != nil {
		return err
	}
	removeLeftovers(filesIn(chain, "graph-"))
	return nil
}

// removeLateCommitGraph is for after commits have become unreachable. It also
// removes the graph of a maintenance that listed them before, and is still at work.
func (r *Repo) removeLateCommitGraph() error {
	r.awaitMaintenance()
	return r.removeCommitGraph()
}

// removeMultiPackIndex removes the multi-pack index, whether it is one file or
// a chain, if it names one of the packs. Its bitmaps and reverse indexes go too.
func (r *Repo) removeMultiPackIndex(packs []string) error {
	single := filepath.Join(packDir(r), "multi-pack-index")
	chain := single + ".d"
	layers := filesIn(chain, "multi-pack-index-")
	namesOne := func(path string) bool {
		return (path == single || filepath.Ext(path) == ".midx") && mayNamePack(path, packs)
	}
	if !namesOne(single) && !slices.ContainsFunc(layers, namesOne) {
		return nil
	}
	if err := removeDurably(single); err != nil {
		return err
	}
	if err := removeDurably(filepath.Join(chain, "multi-pack-index-chain")); err != nil {
		return err
	}
	removeLeftovers(layers)
	removeLeftovers(filesIn(packDir(r), "multi-pack-index-"))
	return nil
}

// mayNamePack reports whether a multi-pack index names one of the packs, or cannot be read.
func mayNamePack(path string, packs []string) bool {
	names, err := readPackNames(path)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return slices.ContainsFunc(packs, func(pack string) bool {
		return bytes.Contains(names, []byte(filepath.Base(pack)+"."))
	})
}

// readPackNames returns the chunk of a multi-pack index that lists its packs.
// The format is in gitformat-pack(5).
func readPackNames(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var header struct {
		Signature                    [4]byte
		Version, Hash, Chunks, Bases uint8
		Packs                        uint32
	}
	if err := binary.Read(f, binary.BigEndian, &header); err != nil {
		return nil, err
	}
	chunks := make([]struct {
		ID     [4]byte
		Offset int64
	}, int(header.Chunks)+1) // the extra entry says where the last chunk ends
	if err := binary.Read(f, binary.BigEndian, chunks); err != nil {
		return nil, err
	}
	for i, chunk := range chunks[:header.Chunks] {
		size := chunks[i+1].Offset - chunk.Offset
		if string(chunk.ID[:]) == "PNAM" && size > 0 {
			return io.ReadAll(io.NewSectionReader(f, chunk.Offset, size))
		}
	}
	return nil, errors.New("it lists no packs")
}

// removeDurably removes a file, if it exists, so that no power cut brings it back.
func removeDurably(path string) error {
	err := os.Remove(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return disk.SyncDir(filepath.Dir(path))
}

// filesIn lists the files whose names have a prefix, apart from git's locks.
func filesIn(dir, prefix string) (paths []string) {
	entries, _ := os.ReadDir(dir) // it need not exist
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) && filepath.Ext(entry.Name()) != ".lock" {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// removeLeftovers removes files that git no longer reads, so one that stays does no harm.
func removeLeftovers(paths []string) {
	for _, path := range paths {
		_ = os.Remove(path)
	}
}

// maintenancePatience is how long the store waits for git's maintenance to end.
const maintenancePatience = 5 * time.Second

// maintenanceMarks are the files that git keeps while it collects garbage, or
// writes a commit-graph or a multi-pack index.
var maintenanceMarks = []string{
	"gc.pid",
	"objects/maintenance.lock",
	"objects/info/commit-graph.lock",
	"objects/info/commit-graphs/commit-graph-chain.lock",
	"objects/pack/multi-pack-index.lock",
	"objects/pack/multi-pack-index.d/multi-pack-index-chain.lock",
}

// inMaintenance reports whether git's maintenance is running. Nothing may be
// deleted meanwhile: git would fail on it, or write a cache that names it.
func (r *Repo) inMaintenance() bool {
	return slices.ContainsFunc(maintenanceMarks, func(mark string) bool {
		info, err := os.Stat(filepath.Join(r.CommonDir, mark))
		return err == nil && time.Since(info.ModTime()) < time.Hour // an older one was left by a crash
	})
}

// awaitMaintenance waits for git's maintenance to end, and reports whether it has.
func (r *Repo) awaitMaintenance() bool {
	deadline := time.Now().Add(maintenancePatience)
	for r.inMaintenance() {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(10 * time.Millisecond)
	}
	return true
}

// PreciousObjects reports whether extensions.preciousObjects forbids deleting
// objects and packs, as in a repository that others borrow them from. It also
// reports true if git cannot tell.
func (r *Repo) PreciousObjects() bool {
	config := filepath.Join(r.CommonDir, "config") // git takes extensions from no other file
	value, err := r.Git().Run("config", "--file", config, "--type=bool", "--get", "extensions.preciousObjects")
	const unset = 1
	return git.ExitCode(err) != unset && value != "false"
}
