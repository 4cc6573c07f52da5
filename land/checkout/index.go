package checkout

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/git"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// scratchIndex returns a runner with a temporary copy of the index, so that git need not read every file. The
// copy keeps the modification time, which git uses to tell which entries may be stale.
func (s *Session) scratchIndex() git.Runner {
	s.indexes++
	index := filepath.Join(s.scratchDir(), strconv.Itoa(s.indexes))
	if s.err == nil {
		s.Fail(copyWithTime(s.dir.Join("index"), index))
	}
	return s.run.WithEnv("GIT_INDEX_FILE=" + index)
}

func copyWithTime(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, data, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}

// stage puts some files, as they are on disk, in a scratch index, and returns its tree.
func (s *Session) stage(index git.Runner, files []string) string {
	// What is behind a link leaves the index when the link replaces its directory.
	files = slices.DeleteFunc(slices.Clone(files), s.behindLink)
	if len(files) > 0 {
		sorted := nulSeparated(record.NewPaths(files...)) // so that a file leaves before a directory takes its name
		s.with(index.WithInput(sorted), "-c", "core.safecrlf=false", "-c", "core.splitIndex=false",
			"update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	}
	return s.with(index, "-c", "core.splitIndex=false", "write-tree")
}

// behindLink reports whether a symlink or a file stands where a file's directory should.
func (c *Checkout) behindLink(file string) bool {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(c.PathOf(dir)); err == nil && !info.IsDir() {
			return true
		}
	}
	return false
}

// Occupied reports whether writing a new file would replace one, even an ignored one, that is not
// among those to be removed.
func (c *Checkout) Occupied(file string, removed record.Paths) (found bool) {
	if removed.Cover(file) {
		return false
	}
	if c.behindLink(file) {
		return true
	}
	_ = filepath.WalkDir(c.PathOf(file), func(name string, entry fs.DirEntry, err error) error { // only nil is returned
		if rel, _ := filepath.Rel(c.Root(), name); err == nil && !entry.IsDir() && !removed.Cover(filepath.ToSlash(rel)) {
			found = true
		}
		return nil
	})
	return found
}

// Rewrite writes the new side of some changes to the files on disk, whatever they hold now. files is the
// caller's latest capture. It leaves the index alone.
func (s *Session) Rewrite(files Files, c Changes) {
	if len(c) == 0 {
		return
	}
	names := lists.Map(c.Paths(), func(name string) string { return s.SpellingIn(files.Tree, name) })
	present := slices.DeleteFunc(names, func(name string) bool {
		info, err := os.Lstat(s.PathOf(name))
		return err != nil || info.IsDir()
	})
	index := s.scratchIndex()
	from := s.stage(index, append(present, files.unstaged...))
	s.with(index, "-c", "core.splitIndex=false", "read-tree", "-m", "-u", "--no-recurse-submodules",
		from, s.Overlay(from, c))
}

// Follow brings some entries of the real index up to HEAD, which has just moved.
func (s *Session) Follow(files []string) {
	if len(files) == 0 { // with no paths, git would reset them all
		return
	}
	var err error
	for range 5 {
		_, err = s.try(s.run.WithInput(nulSeparated(files)), "--literal-pathspecs", "reset", "--quiet",
			"--pathspec-from-file=-", "--pathspec-file-nul")
		if err == nil || !strings.Contains(err.Error(), indexLock) || s.AwaitIndex() != nil {
			break
		}
	}
	s.Fail(err)
}

// MarkUnmerged gives some files a conflict in the real index, as a merge of three trees would leave it.
func (s *Session) MarkUnmerged(files []string, base, ours, theirs string) {
	var lines []string
	for _, file := range files {
		lines = append(lines, "0 "+strings.Repeat("0", len(s.TreeOf("")))+"\t"+file)
		for i, tree := range []string{base, ours, theirs} {
			if entry := s.Entry(tree, file); entry != "" {
				lines = append(lines, fmt.Sprintf("%s %d\t%s", entry, i+1, file))
			}
		}
	}
	if len(lines) > 0 {
		s.with(s.run.WithInput(nulSeparated(lines)), "update-index", "-z", "--index-info")
	}
}

const (
	indexLock     = "index.lock"
	indexPatience = 2 * time.Second
)

// AwaitIndex waits for another git command to let go of the index. Editors and
// prompts run "git status", which takes it for a moment, all the time.
func (c *Checkout) AwaitIndex() error {
	for start := time.Now(); time.Since(start) < indexPatience; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Lstat(c.dir.Join(indexLock)); err != nil {
			return nil
		}
	}
	return record.Unavailable.Errorf("another git command is using the index: there is %s", c.dir.Join(indexLock)).
		WithHint("wait for it, and run this again")
}
