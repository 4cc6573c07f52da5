package doctest_test

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

func TestNoPackageOutgrowsItsLimits(t *testing.T) {
	const mostFiles, mostLines = 45, 5000
	files, lines := map[string]int{}, map[string]int{}
	err := filepath.WalkDir("../../..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name := entry.Name(); name == ".git" || name == "node_modules" || name == "testdata" {
			return skip(entry)
		}
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			files[filepath.Dir(path)]++
			lines[filepath.Dir(path)] += bytes.Count(read(t, path), []byte("\n"))
		}
		return nil
	})
	if err != nil || len(files) == 0 {
		t.Fatal("found no package:", err)
	}
	for dir := range files {
		if files[dir] > mostFiles || lines[dir] > mostLines {
			t.Errorf("%s has %d source files and %d lines; split it", dir, files[dir], lines[dir])
		}
	}
}

// skip leaves out a folder. In a linked worktree .git is a file, and skipping that would skip its siblings.
func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}
