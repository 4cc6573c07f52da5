package checkout

import (
	"os"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/git"
	"github.com/stint/stint/workflow/record"
)

// A Session is a series of steps in one checkout. After the first failure the
// rest do nothing and return zero values, so a caller checks [Session.Err] only
// before it acts on an answer.
//
// Trees and commits are made in memory, and are written just before git next runs.
type Session struct {
	*Checkout
	*objects
}

// objects is what the sessions of one operation share.
type objects struct {
	code *gitstore.Code
	err  error
	// env tells git where code writes.
	env []string
	// listings holds the trees that were read.
	listings map[string][]gitstore.Entry
	// mergeAttribute holds what git said of each file that it was asked about.
	mergeAttribute map[string]string
	// scratch holds temporary indexes.
	scratch string
	indexes int
}

// Begin starts a session. Defer its End.
func (c *Checkout) Begin() *Session {
	shared := &objects{
		code:           gitstore.OpenCode(c.Repo),
		env:            c.Repo.ObjectEnv(),
		listings:       map[string][]gitstore.Entry{},
		mergeAttribute: map[string]string{},
	}
	return &Session{c, shared}
}

// In returns the session as it goes on in another worktree of the clone.
func (s *Session) In(other *Checkout) *Session { return &Session{other, s.objects} }

// End cleans up. If the session failed, that error replaces *err, which is often only a consequence of it.
func (s *Session) End(err *error) {
	_ = s.code.Close() // it only read through what it closes
	if s.scratch != "" {
		_ = os.RemoveAll(s.scratch)
	}
	if s.err != nil {
		*err = s.err
	}
}

func (s *Session) scratchDir() string {
	if s.scratch == "" {
		var err error
		s.scratch, err = os.MkdirTemp("", "stint-index")
		s.Fail(err)
	}
	return s.scratch
}

// Err returns the session's first failure.
func (s *Session) Err() error { return s.err }

// Fail records the session's first error, after which its steps do nothing. It ignores nil.
func (s *Session) Fail(err error) {
	if s.err == nil {
		s.err = record.Unavailable.Wrap(err)
	}
}

// Save writes the trees and commits that were made, for a git that the session does not run itself.
func (s *Session) Save() {
	if s.err == nil {
		s.Fail(s.code.Save())
	}
}

// try runs git without the user's hooks, and leaves a failure to the caller.
func (s *Session) try(run git.Runner, args ...string) (string, error) {
	s.Save()
	if s.err != nil {
		return "", s.err
	}
	return run.WithEnv(s.env...).Run(append([]string{"-c", "core.hooksPath=" + os.DevNull}, args...)...)
}

func (s *Session) with(run git.Runner, args ...string) string {
	out, err := s.try(run, args...)
	s.Fail(err)
	return out
}

// Git runs git without the user's hooks, and returns what it printed.
func (s *Session) Git(args ...string) string { return s.with(s.run, args...) }

// Feed is Git with lines of input.
func (s *Session) Feed(lines []string, args ...string) string {
	return s.with(s.run.WithInput(strings.NewReader(strings.Join(lines, "\n")+"\n")), args...)
}

// Ask runs a git command whose exit status 1 means no.
func (s *Session) Ask(args ...string) (out string, yes bool) {
	out, err := s.try(s.run, args...)
	if git.ExitCode(err) != 1 {
		s.Fail(err)
	}
	return out, err == nil
}

// Fields splits what git prints under -z.
func Fields(out string) []string { return NonEmpty(strings.Split(out, "\x00")...) }

// NonEmpty returns the names that are not empty.
func NonEmpty(names ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
}

func nulSeparated(items []string) *strings.Reader {
	return strings.NewReader(strings.Join(items, "\x00") + "\x00")
}
