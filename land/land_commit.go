package land

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/land/shell"
	"github.com/stint/stint/land/trunk"
	"github.com/stint/stint/workflow/record"
)

// commit makes the landing's commit as git commit would, with the user's hooks,
// identity and signature. No ref has it yet.
func (l *landing) commit() (err error) {
	message := l.out.Message + "\n"
	for _, id := range l.out.Tasks {
		message += fmt.Sprintf("%s%d\n", trunk.TaskTrailer, id)
	}
	message += history.LandingTrailer + strings.ToLower(rand.Text()) + "\n"
	if dir, found := commitHooks(l.s); found {
		tested := l.tree
		message, err = l.runHooks(dir, message)
		if err != nil {
			return err
		}
		if l.tree != tested {
			if err := l.test(); err != nil {
				return err
			}
		}
	}
	args := []string{"commit-tree", l.tree}
	if l.target.tip != "" {
		args = append(args, "-p", l.target.tip)
	}
	if sign, _ := l.s.Ask("config", "--type=bool", "commit.gpgSign"); sign == "true" {
		args = append(args, "-S")
	}
	l.s.Save()
	if l.s.Err() != nil {
		return l.s.Err()
	}
	l.out.Commit, err = l.s.Runner().WithInput(strings.NewReader(message)).Run(args...)
	if err != nil {
		return record.Invalid.Errorf("the commit could not be made, and nothing landed: %w", err)
	}
	return nil
}

// commitHooks returns the directory of the user's hooks, which a relative
// core.hooksPath puts in their checkout, and whether any would run before a commit.
func commitHooks(s *checkout.Session) (dir string, found bool) {
	dir, err := s.Runner().Run("rev-parse", "--path-format=absolute", "--git-path", "hooks")
	s.Fail(err)
	configured, _ := s.Ask("config", "--get-regexp", `^hook\..*\.event$`, "commit") // as newer versions of git allow
	names := []string{"pre-commit", "prepare-commit-msg", "commit-msg"}
	return dir, configured != "" || slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// runHooks runs the pre-commit, prepare-commit-msg and commit-msg hooks in a landing tree, with the landing
// staged. It returns the message as they leave it. Files that they reformat become part of the landing.
func (l *landing) runHooks(dir, message string) (string, error) {
	runner, err := l.runner(l.order.Limits, nil)
	if err != nil {
		return "", err
	}
	tree, err := l.landingTree(l.s, runner, l.s.Commit(l.tree, landingDraftMessage, l.target.tip))
	if err != nil {
		return "", err
	}
	defer tree.Release()
	defer tree.Reset() //nolint:errcheck // the next use resets it too
	s := l.s.In(tree.Checkout)
	if l.target.exists || l.target.tip == "" { // a hook may ask which branch it is on
		s.Git("symbolic-ref", "HEAD", l.target.branch)
	} else {
		s.Git("update-ref", "--no-deref", "HEAD", l.target.tip)
	}
	file := filepath.Join(s.Repo.GitDir, "COMMIT_EDITMSG")
	s.Fail(os.WriteFile(file, []byte(message), 0o666))
	for _, hook := range [][]string{{"pre-commit"}, {"prepare-commit-msg", file, "message"}, {"commit-msg", file}} {
		if err := l.runHook(s, runner, dir, hook[0], hook[1:]...); err != nil {
			return "", err
		}
	}
	if err := l.takeReformatting(s.Git("write-tree")); err != nil {
		return "", err
	}
	edited, err := os.ReadFile(file)
	s.Fail(err)
	message = s.Feed([]string{string(edited)}, "stripspace")
	if message == "" {
		return "", record.Invalid.Errorf("a hook emptied the commit's message, and nothing landed")
	}
	return message + "\n", nil
}

// These are the causes of the error for a commit hook that has failed.
var (
	ErrFilesRefused   = errors.New("hook failed")
	ErrMessageRefused = errors.New("hook failed")
	ErrHookTimedOut   = errors.New("hook ran out of time")
)

func (l *landing) runHook(s *checkout.Session, runner shell.Runner, dir, name string, args ...string) error {
	if s.Err() != nil {
		return s.Err()
	}
	run := s.Runner().WithEnv("GIT_INDEX_FILE="+filepath.Join(s.Repo.GitDir, "index"), "GIT_EDITOR=:")
	args = append([]string{"-c", "core.hooksPath=" + dir, "hook", "run", "--ignore-missing", name, "--"}, args...)
	output, err := runner.Git(l.Access.Context, run, args...)
	if err == nil {
		return nil
	}
	cause, hint := ErrFilesRefused, "mend what it reports"+landingTreeHint
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		cause, hint = ErrHookTimedOut, "give it more with --timeout"
	case name != "pre-commit":
		cause, hint = ErrMessageRefused, "mend what it reports; --message sets the subject"
	}
	return record.Invalid.Errorf("the %s %w, and nothing landed: %s", name, cause, cmp.Or(output, err.Error())).
		WithHint("%s", hint)
}

// takeReformatting accepts what the hooks staged, if they only edited files of the landing.
func (l *landing) takeReformatting(staged string) error {
	edits := l.s.Diff(l.tree, staged)
	foreign := edits.Where(func(c record.FileDelta) bool {
		return c.Old == "" || c.New == "" || !slices.Contains(l.out.Files, c.Path)
	})
	if len(foreign) > 0 {
		return refuse(foreign.Paths(), "a commit hook may only reformat the landing's files, and it added, "+
			"removed or changed these, which nobody reviewed").
			WithHint("make them part of a task's change, or have the hook stage only the files that it is given")
	}
	l.tree = staged
	l.out.Reformatted = edits.Paths()
	l.out.Files = l.s.Diff(l.target.tip, l.tree).Paths()
	if len(l.out.Files) == 0 {
		return record.Invalid.Errorf("nothing to land: a commit hook undid all the changes")
	}
	return nil
}
