package land

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stint/stint/internal/git"
	"github.com/stint/stint/workflow"
)

// emptyIndex returns a runner with an index of its own, and that file's path.
func (s *session) emptyIndex() (git.Runner, string) {
	if s.scratch == "" {
		var err error
		s.scratch, err = os.MkdirTemp("", "stint-index")
		s.fail(err)
	}
	s.indexes++
	index := filepath.Join(s.scratch, strconv.Itoa(s.indexes))
	return s.run.WithEnv("GIT_INDEX_FILE=" + index), index
}

// copyIndex is emptyIndex with the content of the real one, which spares git
// reading every file. The copy keeps its time, by which git knows what may be stale.
func (s *session) copyIndex() git.Runner {
	run, index := s.emptyIndex()
	info, err := os.Stat(s.dir.Join("index"))
	if errors.Is(err, fs.ErrNotExist) || s.err != nil {
		return run
	}
	data, readErr := os.ReadFile(s.dir.Join("index"))
	if s.fail(cmp.Or(err, readErr)); s.err == nil {
		s.fail(cmp.Or(os.WriteFile(index, data, 0o600), os.Chtimes(index, info.ModTime(), info.ModTime())))
	}
	return run
}

// stageAll returns a runner whose index holds the files as they are. It leaves out
// those that are ignored or excluded, and nested repositories that are no submodule.
// It takes the files in also even if they are ignored.
func (s *session) stageAll(also ...string) git.Runner {
	if s.Root() == "" {
		s.fail(workflow.Invalid.Errorf("%s has no work tree", s.repo.GitDir).WithHint("run it in one of the repository's worktrees"))
	}
	run, excluded := s.copyIndex(), s.recall().Exclude
	also = slices.DeleteFunc(slices.Clone(also), func(name string) bool {
		info, err := os.Lstat(s.pathOf(name))
		return err != nil || info.IsDir()
	})
	names := slices.Concat(also, fields(s.with(run, "ls-files", "-z", "--modified", "--others", "--exclude-standard")))
	// What is behind a link leaves the index when the link replaces its directory.
	names = slices.DeleteFunc(names, func(name string) bool {
		return strings.HasSuffix(name, "/") || excluded.Cover(name) || s.behindLink(name)
	})
	if len(names) > 0 { // sorted, so that a file leaves before a directory takes its name
		s.with(run.WithInput(nulSeparated(workflow.NewPaths(names...))), "-c", "core.safecrlf=false", "-c", "core.splitIndex=false", "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	}
	return run
}

// capture returns the tree of the files as they are.
func (s *session) capture(also ...string) string { return s.writeTree(s.stageAll(also...)) }

func (w *Workspace) pathOf(file string) string {
	return filepath.Join(w.Root(), filepath.FromSlash(file))
}

// behindLink reports whether a symlink or a file stands where a file's directory should.
func (w *Workspace) behindLink(file string) bool {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(w.pathOf(dir)); err == nil && !info.IsDir() {
			return true
		}
	}
	return false
}

// follow brings some entries of the real index up to HEAD, which has just moved.
func (s *session) follow(files []string) {
	if len(files) == 0 { // with no paths, git would reset them all
		return
	}
	var err error
	for range 5 {
		_, err = s.try(s.run.WithInput(nulSeparated(files)), "--literal-pathspecs", "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul")
		if err == nil || !strings.Contains(err.Error(), indexLock) || s.awaitIndex() != nil {
			break
		}
	}
	s.fail(err)
}

const (
	indexLock     = "index.lock"
	indexPatience = 2 * time.Second
)

// awaitIndex waits for another git command to let go of the index. Editors and
// prompts run "git status", which takes it for a moment, all the time.
func (w *Workspace) awaitIndex() error {
	for start := time.Now(); time.Since(start) < indexPatience; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Lstat(w.dir.Join(indexLock)); err != nil {
			return nil
		}
	}
	return workflow.Unavailable.Errorf("another git command is using the index: there is %s", w.dir.Join(indexLock)).WithHint("wait for it, and run this again")
}
