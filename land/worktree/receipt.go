package worktree

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/land/checkout"
)

const (
	receiptFile    = "stint-receipt.json"
	receiptVersion = 1
)

// A receipt lists what setup placed in a worktree. It is kept in the worktree's
// git directory, so it needs no ignore rule and goes when the worktree does.
type receipt struct {
	Version int          `json:"version"`
	Files   []placedFile `json:"files"`
	// Prepared names the setup command that last passed here, and the files that it ran on.
	Prepared string `json:"prepared,omitempty"`
}

type placedFile struct {
	Path string `json:"path"`
	// Digest is that of the file as it was placed; see [checkout.Digest].
	Digest string `json:"digest"`
}

// readReceipt returns nil if there is no receipt that can be trusted.
func readReceipt(gitDir string) *receipt {
	var r receipt
	data, _ := disk.Dir{Path: gitDir}.Read(receiptFile)
	escapes := func(f placedFile) bool { return !fs.ValidPath(f.Path) || inGitDir(f.Path) }
	if json.Unmarshal(data, &r) != nil || r.Version != receiptVersion || slices.ContainsFunc(r.Files, escapes) {
		return nil
	}
	return &r
}

func (r *receipt) write(gitDir string) error {
	data, err := jsonx.Marshal(r)
	if err != nil {
		return err
	}
	return disk.Dir{Path: gitDir}.Replace(receiptFile, data)
}

// paths returns the set of what was placed. A nil receipt has none.
func (r *receipt) paths() map[string]bool {
	set := map[string]bool{}
	if r != nil {
		for _, f := range r.Files {
			set[f.Path] = true
		}
	}
	return set
}

// audit divides the placed files that remain into those that are as they were
// placed, and those that someone has edited since.
func (r *receipt) audit(tree *os.Root) (intact, diverged []placedFile) {
	for _, f := range r.Files {
		switch now, err := checkout.Digest(tree, f.Path); {
		case now == f.Digest:
			intact = append(intact, f)
		case !os.IsNotExist(err):
			diverged = append(diverged, f)
		}
	}
	return intact, diverged
}

// removeWithParents removes a file, and the directories that this leaves empty.
func removeWithParents(root *os.Root, name string) error {
	if err := root.Remove(name); err != nil && !os.IsNotExist(err) {
		return err
	}
	for dir := path.Dir(name); dir != "." && root.Remove(dir) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}
