package land

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/internal/git"
	"github.com/stint/stint/workflow"
)

// A session is a series of git calls. After the first failure the rest do nothing
// and return zero values, so a caller checks err only before it trusts an answer.
type session struct {
	*Workspace
	err error
	// scratch holds temporary indexes.
	scratch string
}

func (w *Workspace) begin() *session { return &session{Workspace: w} }

// end cleans up. A failure of git replaces *err, which may be only its consequence.
func (s *session) end(err *error) {
	if s.scratch != "" {
		_ = os.RemoveAll(s.scratch)
	}
	*err = cmp.Or(s.err, *err)
}

func (s *session) fail(err error) { s.err = cmp.Or(s.err, workflow.Unavailable.Wrap(err)) }

// try runs git without the user's hooks, and leaves a failure to the caller.
func (s *session) try(run git.Runner, args ...string) (string, error) {
	if s.err != nil {
		return "", s.err
	}
	return run.Run(append([]string{"-c", "core.hooksPath=" + os.DevNull}, args...)...)
}

func (s *session) with(run git.Runner, args ...string) string {
	out, err := s.try(run, args...)
	s.fail(err)
	return out
}

func (s *session) git(args ...string) string { return s.with(s.run, args...) }

// ask runs a git command whose exit status 1 means no.
func (s *session) ask(run git.Runner, args ...string) (out string, yes bool) {
	out, err := s.try(run, args...)
	if git.ExitCode(err) != 1 {
		s.fail(err)
	}
	return out, err == nil
}

// resolve returns the commit that a name stands for, or "" if this clone has none.
func (s *session) resolve(name string) string {
	if name == "" || strings.ContainsAny(name, "\x00\n") {
		return ""
	}
	id, err := s.try(s.run, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if err != nil {
		return ""
	}
	return id
}

// reaches reports whether a commit is in the history of another.
func (s *session) reaches(tip, commit string) bool {
	if tip == "" || commit == "" {
		return false
	}
	_, yes := s.ask(s.run, "merge-base", "--is-ancestor", commit, tip)
	return yes
}

// treeOf returns the tree of a commit, or the empty tree for "".
func (s *session) treeOf(commit string) string {
	if commit == "" {
		return s.git("mktree")
	}
	return s.git("rev-parse", commit+"^{tree}")
}

// commit makes a commit that needs no git identity and asks for no signature.
func (s *session) commit(tree, message string, parents ...string) string {
	args := []string{"commit-tree", "--no-gpg-sign", tree}
	for _, parent := range parents {
		if parent != "" {
			args = append(args, "-p", parent)
		}
	}
	run := s.run.WithEnv("GIT_AUTHOR_NAME=stint", "GIT_AUTHOR_EMAIL=stint@localhost", "GIT_COMMITTER_NAME=stint", "GIT_COMMITTER_EMAIL=stint@localhost")
	return s.with(run.WithInput(strings.NewReader(message+"\n")), args...)
}

// emptyIndex returns a runner with an index of its own, and that file's path.
func (s *session) emptyIndex() (git.Runner, string) {
	if s.scratch == "" {
		var err error
		s.scratch, err = os.MkdirTemp("", "stint-index")
		s.fail(err)
	}
	path := filepath.Join(s.scratch, "index")
	if s.err == nil {
		_ = os.Remove(path) // from the last use
	}
	return s.run.WithEnv("GIT_INDEX_FILE=" + path), path
}

// copyIndex is emptyIndex with the content of the real one, which spares git
// reading every file. The copy keeps its time, by which git knows what may be stale.
func (s *session) copyIndex() git.Runner {
	run, path := s.emptyIndex()
	info, err := os.Stat(s.dir.Join("index"))
	if errors.Is(err, fs.ErrNotExist) || s.err != nil {
		return run
	}
	data, readErr := os.ReadFile(s.dir.Join("index"))
	if s.fail(cmp.Or(err, readErr)); s.err == nil {
		s.fail(cmp.Or(os.WriteFile(path, data, 0o600), os.Chtimes(path, info.ModTime(), info.ModTime())))
	}
	return run
}

// stageAll returns a runner whose index holds the files as they are. It leaves out
// those that are ignored or excluded, and nested repositories that are no submodule.
func (s *session) stageAll() git.Runner {
	if s.Root() == "" {
		s.fail(workflow.Invalid.Errorf("%s has no work tree", s.repo.GitDir).WithHint("run it in one of the repository's worktrees"))
	}
	run, excluded := s.copyIndex(), s.excluded()
	s.with(run, "-c", "core.safecrlf=false", "-c", "core.splitIndex=false", "add", "--update", "--sparse")
	untracked := slices.DeleteFunc(fields(s.with(run, "ls-files", "-z", "--others", "--exclude-standard")), func(name string) bool {
		return strings.HasSuffix(name, "/") || excluded.Cover(name)
	})
	if len(untracked) > 0 { // --remove forgives a file that has gone meanwhile
		s.with(run.WithInput(nulSeparated(untracked)), "-c", "core.safecrlf=false", "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	}
	return run
}

func (s *session) excluded() workflow.Paths {
	m, err := s.memo()
	s.fail(err)
	return m.Exclude
}

// capture returns the tree of the files as they are.
func (s *session) capture() string { return s.with(s.stageAll(), "write-tree") }

// fields splits what git prints under -z.
func fields(out string) []string {
	return slices.DeleteFunc(strings.Split(out, "\x00"), func(field string) bool { return field == "" })
}

func nulSeparated(items []string) *strings.Reader {
	return strings.NewReader(strings.Join(items, "\x00") + "\x00")
}
