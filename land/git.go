package land

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"sync"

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
	indexes int
	// trees remembers the tree of each commit or tree that was asked about or made.
	trees map[string]string
	// branch and resets ask git once, since no step of a session changes their answers.
	branch func() string
	resets func() int
}

func (w *Workspace) begin() *session {
	s := &session{Workspace: w, trees: map[string]string{}}
	s.branch, s.resets = sync.OnceValue(s.readBranch), sync.OnceValue(s.countResets)
	return s
}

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

// feed runs git with some input.
func (s *session) feed(input string, args ...string) string {
	return s.with(s.run.WithInput(strings.NewReader(input)), args...)
}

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
	switch {
	case s.trees[commit] != "":
	case commit == "":
		s.trees[commit] = s.made(s.git("mktree"))
	default:
		s.trees[commit] = s.made(s.git("rev-parse", commit+"^{tree}"))
	}
	return s.trees[commit]
}

func (s *session) made(tree string) string {
	s.trees[tree] = tree
	return tree
}

func (s *session) writeTree(run git.Runner) string { return s.made(s.with(run, "write-tree")) }

// committer is the address on the commits that are stint's own.
const committer = "stint@localhost"

// commit makes a commit that needs no git identity and asks for no signature.
func (s *session) commit(tree, message string, parents ...string) string {
	args := []string{"commit-tree", "--no-gpg-sign", tree}
	for _, parent := range present(parents...) {
		args = append(args, "-p", parent)
	}
	run := s.run.WithEnv("GIT_AUTHOR_NAME=stint", "GIT_AUTHOR_EMAIL="+committer, "GIT_COMMITTER_NAME=stint", "GIT_COMMITTER_EMAIL="+committer)
	commit := s.with(run.WithInput(strings.NewReader(message+"\n")), args...)
	if commit != "" {
		s.trees[commit] = tree
	}
	return commit
}

// extend returns a commit with a tree: the given one if it has that already, else a child of it.
func (s *session) extend(commit, tree, message string) string {
	if tree == s.treeOf(commit) {
		return commit
	}
	return s.commit(tree, message, commit)
}

// readBranch returns the ref that HEAD names, or "" if it is detached.
func (s *session) readBranch() string {
	ref, _ := s.ask(s.run, "symbolic-ref", "--quiet", "HEAD")
	return ref
}

// mergeBases lists the last commits that one shares with any of some others.
func (s *session) mergeBases(commit string, others ...string) []string {
	if len(others) == 0 {
		return nil
	}
	out, _ := s.ask(s.run, append([]string{"merge-base", "--all", commit}, others...)...)
	return strings.Fields(out)
}

// present drops the empty names.
func present(names ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
}

// fields splits what git prints under -z.
func fields(out string) []string { return present(strings.Split(out, "\x00")...) }

func nulSeparated(items []string) *strings.Reader {
	return strings.NewReader(strings.Join(items, "\x00") + "\x00")
}

func onLines(items []string) string { return strings.Join(items, "\n") + "\n" }
