package land

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

// ChangesSince lists how the work tree differs from a commit: what was committed
// since, what is staged or not, and the new files that git does not ignore. An
// empty base is a repository with no files. It writes nothing.
func (w *Workspace) ChangesSince(base string) (changes []record.FileChange, err error) {
	s := w.here.Begin()
	defer s.End(&err)
	if base == "" {
		base = s.Git("hash-object", "-t", "tree", "--stdin")
	}
	changes = checkout.ParseNumstat(s.Git("diff-index", "--numstat", "-z", "--find-renames", base, "--"))[""]
	untracked := checkout.Fields(s.Git("ls-files", "-z", "--others", "--exclude-standard"))
	for _, path := range slices.DeleteFunc(untracked, s.Provided()) {
		change, err := measureNewFile(s.Root(), path)
		s.Fail(err)
		changes = append(changes, change)
	}
	slices.SortFunc(changes, func(a, b record.FileChange) int { return strings.Compare(a.Path, b.Path) })
	return changes, nil
}

// measureNewFile counts lines as git will once the file is added.
func measureNewFile(root, path string) (record.FileChange, error) {
	change := record.FileChange{Path: strings.TrimSuffix(path, "/")}
	name := filepath.Join(root, path)
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		change.Additions = 1 // a link, or a repository of its own
		return change, err
	}
	f, err := os.Open(name)
	if err != nil {
		return change, err
	}
	defer f.Close()
	chunk := make([]byte, 8000)
	lastByte := byte('\n')
	for first := true; ; first = false {
		n, err := f.Read(chunk)
		change.Binary = first && bytes.IndexByte(chunk[:n], 0) >= 0
		if change.Binary || err == io.EOF {
			break
		}
		if err != nil {
			return change, err
		}
		change.Additions += bytes.Count(chunk[:n], []byte("\n"))
		lastByte = chunk[n-1]
	}
	if lastByte != '\n' {
		change.Additions++
	}
	return change, nil
}
