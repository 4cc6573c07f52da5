package land

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/stint/stint/workflow"
)

// journalFile is in the worktree's git directory from before a landing touches a
// file until the landing is recorded or undone.
const journalFile = "stint-landing.json"

// A journal holds all that is needed to finish a landing, or to undo it.
type journal struct {
	workflow.Landing
	// Token is in the commit's message, by which a later run finds the commit.
	Token   string `json:"token"`
	Message string `json:"message"`
	// Head is the commit to build on, Before the working files, and Tree what to commit.
	Head   string `json:"head"`
	Before string `json:"before"`
	Tree   string `json:"tree"`
	// Files are the paths to commit, and Incoming what gathered work changes on disk.
	Files    []string `json:"files"`
	Incoming changes  `json:"incoming"`

	unlinked []string
	// committed is set once git commit has succeeded in this process.
	committed bool
	// overwritten is a commit of the edits that undoing the landing replaced, if there were any.
	overwritten string
}

const landingTrailer = "Stint-Landing: "

func (j *journal) trailer() string { return landingTrailer + j.Token }

func (j *journal) outcome(check *workflow.Run) *Landed {
	landed := describe(j.Landing, j.Files)
	landed.Message, landed.Check, landed.Unlinked = j.Message, check, j.unlinked
	return landed
}

// explain adds to a failure what undoing the landing replaced.
func (j *journal) explain(failure error) error {
	if failure == nil {
		return workflow.Conflict.Errorf("HEAD no longer has the commit that was made").WithHint("git reflog")
	}
	if e, ok := errors.AsType[*workflow.Error](failure); ok && j.overwritten != "" {
		e.Message += fmt.Sprintf("; the phase's files were edited meanwhile and are put back, and commit %s keeps those edits", j.overwritten)
	}
	return failure
}

// resume settles a landing that was killed. It returns nil unless that one had made its commit.
func (w *Workspace) resume(ledger Ledger, dryRun bool) (*Landed, error) {
	j := new(journal)
	if found, err := readJSON(w.dir, journalFile, j); !found {
		return nil, err
	}
	if dryRun {
		return nil, workflow.Invalid.Errorf("a landing of phase %d was interrupted here", j.Phase).WithHint("stint phase land %d", j.Phase)
	}
	landed, err := w.settle(j, ledger, false)
	if landed != nil {
		landed.Resumed = true
	}
	return landed, err
}

// settle finishes a landing if its commit exists, and otherwise undoes it and returns nil.
func (w *Workspace) settle(j *journal, ledger Ledger, justNow bool) (landed *Landed, err error) {
	s := w.begin()
	defer s.end(&err)
	if j.Commit = s.findCommit(j); j.Commit == "" {
		s.undo(j, justNow)
	} else {
		if err := s.complete(j, ledger); err != nil {
			return nil, err
		}
		landed = j.outcome(nil)
	}
	if s.err == nil {
		s.fail(os.Remove(w.dir.Join(journalFile)))
	}
	return landed, nil
}

// findCommit looks for the landing's commit by its message or its content, or,
// since hooks may have rewritten both, by the reflog.
func (s *session) findCommit(j *journal) string {
	head := s.resolve("HEAD")
	if head == j.Head || head == "" {
		return ""
	}
	since := []string{head}
	if j.Head != "" {
		since = append(since, "^"+j.Head)
	}
	logged, _ := s.try(s.run, "rev-list", "--walk-reflogs", "--grep-reflog="+j.Token, "HEAD", "--") // there may be no reflog
	commits := s.git(slices.Concat([]string{"rev-list", "--reverse", "--no-commit-header", "--format=%H %T %B%x00"}, since, []string{"--"})...)
	for _, commit := range fields(commits) {
		words := strings.Fields(commit)
		if len(words) > 1 && (words[1] == j.Tree || strings.Contains(commit, j.trailer()) || strings.Contains(logged, words[0]) || j.committed && logged == "") {
			return words[0]
		}
	}
	return ""
}

// complete lets the index follow the commit, records it, and drops the snapshots.
func (s *session) complete(j *journal, ledger Ledger) error {
	j.Files = s.diff(s.treeOf(j.Head), j.Commit).paths()
	s.follow(j.Files)
	err := s.err
	if err == nil {
		err = ledger.Record(j.Landing)
	}
	s.err = nil                                                  // or it would replace the error below
	if err != nil && workflow.CodeOf(err) != workflow.NotFound { // a deleted phase has nothing to record
		return workflow.CodeOf(err).Errorf("commit %s was made, but is not recorded: %w", j.Commit, err).WithHint("stint phase land %d finishes the job", j.Phase)
	}
	s.drop(j.Landing, ledger)
	_, err = s.remember(func(m *memo) { m.Start = j.Commit })
	return err
}

// undo puts the files back. Right after a failure that includes what the check or
// a hook did to them. Later, any edit is taken to be a person's, and stays; and
// so does all that someone else has committed.
func (s *session) undo(j *journal, justNow bool) {
	now, head := s.capture(j.Incoming.paths()...), s.resolve("HEAD")
	edited := s.diff(s.overlay(j.Before, j.Incoming), now).under(workflow.NewPaths(j.Files...))
	back := s.diff(now, j.Before).under(workflow.NewPaths(j.Files...)).outside(s.diff(s.treeOf(j.Head), s.treeOf(head)).set())
	if !justNow {
		back = back.outside(edited.set())
	} else if len(edited.under(back.set())) > 0 {
		j.overwritten = s.commit(now, "Files as a failed landing left them", head)
	}
	s.rewrite(back)
}
