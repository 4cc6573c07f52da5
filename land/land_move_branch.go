package land

import (
	"os"
	"slices"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// journalFile is in the clone's own directory from just before a landing moves its
// branch until the checkout has followed and the landing is recorded.
const journalFile = "landing.json"

// A journal holds all that is needed to finish a landing whose branch has moved.
type journal struct {
	Landing workflow.Landing `json:"landing"`
	Landed  Landed           `json:"landed"`
	// Checkout is the token of the worktree that is to follow, and Incoming what changes on its disk.
	Checkout string           `json:"checkout,omitempty"`
	Incoming checkout.Changes `json:"incoming"`
}

// moveBranch points the branch at the landing's commit, then updates the checkout and the records. No earlier
// step writes anything of the user's. The journal is written first, so that resume can finish after a crash.
func (l *landing) moveBranch() error {
	s := l.s
	j := journal{
		Landed: l.out,
		Landing: workflow.Landing{
			Phase: l.order.Phase, Commit: l.out.Commit, Branch: l.target.branch, Shares: l.carried,
			Partial: l.order.Task != 0,
		},
	}
	j.Landing.Token = history.LandingToken(s.ReadCommit(l.out.Commit).Message)
	j.Landed.Gates = nil
	j.Landed.Check = nil
	for _, h := range l.changes {
		j.Landing.Shares = append(j.Landing.Shares, workflow.Share{
			TaskUID: h.Task.UID, Work: h.Work, Rewritten: history.Rewritten(s, h.Work, l.target.tip, l.tree),
		})
	}
	if l.target.checkedOut {
		j.Checkout = s.Token()
		j.Incoming = l.incoming
		l.notifyOf(l.overwritten(),
			"these files also had lines of work that is not landing, which is now only in its task's change")
	}
	s.Keep(l.Tracker.Now(), l.out.Commit)
	if s.Err() != nil {
		return s.Err()
	}
	if l.Side != nil { // the runs in other clones follow the branch
		l.publish(l.out.Commit)
	}
	unlock, err := l.lockTip()
	if err != nil {
		return err
	}
	defer unlock()
	if err := checkout.WriteJSON(s.Repo.LocalDir(), journalFile, j); err != nil {
		return err
	}
	old := ""
	if l.target.exists {
		old = l.target.tip
	}
	subject, _, _ := strings.Cut(l.out.Message, "\n")
	_, err = s.Runner().Run("-c", "core.fsync=reference", "update-ref", "-m", "commit: "+subject,
		l.target.branch, l.out.Commit, old)
	if err != nil {
		return record.Conflict.Errorf("%s could not be moved, and nothing landed: %w", l.target.name(), err).
			WithHint("run it again, if another commit came first")
	}
	if l.target.checkedOut {
		remaining := func(*checkout.Session) (checkout.Files, checkout.Changes) { return l.files, j.Incoming }
		if err := updateCheckout(s.Checkout, j, remaining); err != nil {
			return err
		}
		l.runPostCommit()
	}
	published := l.published(s, l.changes)
	if err := l.finish(s, j); err != nil {
		return err
	}
	l.withdraw(published)
	return nil
}

// runPostCommit runs the post-commit hook. As with git commit, a failure is only reported.
func (l *landing) runPostCommit() {
	runner, _ := l.runner(l.order.Limits, nil) // it was made once already
	output, err := runner.Git(l.Access.Context, l.s.Runner(), "hook", "run", "--ignore-missing", "post-commit")
	if err != nil {
		l.notify("the post-commit hook failed: %s", output)
	}
}

// updateCheckout brings a checkout's files and index up to a landing that its branch has, as a fast-forward would.
func updateCheckout(
	place *checkout.Checkout, j journal, remaining func(*checkout.Session) (checkout.Files, checkout.Changes),
) error {
	s := place.Begin()
	defer s.End(new(error))
	s.Rewrite(remaining(s))
	s.Follow(j.Landed.Files)
	if s.Err() != nil {
		return errUnfinished(j, "the checkout does not have it yet", s.Err())
	}
	return nil
}

func errUnfinished(j journal, what string, cause error) error {
	return record.CodeOf(cause).Errorf("commit %s has landed, but %s: %w", j.Landing.Commit, what, cause).
		WithHint("%s finishes the job", remedy.LandPhase(j.Landing.Phase))
}

// finish records a landing, releases the refs of its changes, and removes the journal.
func (w *Workspace) finish(s *checkout.Session, j journal) error {
	// A deleted phase has nothing to record.
	if err := w.record(s, j.Landing); err != nil && record.CodeOf(err) != record.NotFound {
		return errUnfinished(j, "it is not recorded", err)
	}
	return record.Unavailable.Wrap(os.Remove(s.Repo.LocalDir().Join(journalFile)))
}

func (w *Workspace) record(s *checkout.Session, landing workflow.Landing) error {
	if err := w.Records.Update(func(tx *workflow.Tx) error { return tx.RecordLanding(landing) }); err != nil {
		return err
	}
	tasks, err := read(w, func(v *workflow.View) ([]*record.Task, error) { return v.TasksWithChanges("") })
	if err != nil {
		return err
	}
	needed := map[string]bool{}
	for _, t := range tasks {
		if t.Work == nil || t.Status == record.Abandoned {
			continue
		}
		needed[t.Work.Commit] = true
		for _, review := range t.Reviews { // so that a reviewer can see what changed since
			needed[review.Commit] = true
		}
	}
	s.Sweep(w.Tracker.Now(), func(commit string) bool { return needed[commit] })
	return s.Err()
}

// resume finishes a landing that was interrupted after it moved its branch, and returns nil if there is none.
// One that was interrupted earlier has changed nothing.
func (w *Workspace) resume(s *checkout.Session, dryRun bool) (*Landed, error) {
	var j journal
	if found, err := checkout.ReadJSON(s.Repo.LocalDir(), journalFile, &j); !found {
		return nil, err
	}
	if !s.Reaches(s.Branch(j.Landing.Branch), j.Landing.Commit) {
		return nil, s.Err()
	}
	if dryRun {
		return nil, record.Invalid.Errorf("a landing of phase %d was interrupted", j.Landing.Phase).
			WithRemedy(remedy.LandPhase(j.Landing.Phase))
	}
	if place := w.here.WithToken(j.Checkout); place != nil {
		if branch, head := s.In(place).Head(); branch == j.Landing.Branch && head == j.Landing.Commit {
			remaining := func(s *checkout.Session) (checkout.Files, checkout.Changes) { return w.unwritten(s, j) }
			if err := updateCheckout(place, j, remaining); err != nil {
				return nil, err
			}
		}
	}
	j.Landed.Resumed = true
	return &j.Landed, w.finish(s, j)
}

// unwritten lists the files that an interrupted landing has not reached, or has
// written only in part. Any other has been edited since, and stays as it is.
func (w *Workspace) unwritten(s *checkout.Session, j journal) (checkout.Files, checkout.Changes) {
	files := s.Capture(nil)
	var edited []string
	remaining := j.Incoming.Where(func(c record.FileDelta) bool {
		now := s.Entry(files.Tree, c.Path)
		if now == c.New {
			return false
		}
		if now == c.Old || now == "" || c.New != "" && startsAs(s, j.Landing.Commit, c.Path) {
			return true
		}
		edited = append(edited, c.Path)
		return false
	})
	w.notifyOf(slices.Clip(edited),
		"these files were edited after the landing was interrupted, and may lack its changes")
	return files, remaining
}

// startsAs reports whether a file on disk is a prefix of a commit's version of it, as an interrupted write
// leaves it.
func startsAs(s *checkout.Session, commit, file string) bool {
	start, err := os.ReadFile(s.PathOf(file))
	return err == nil && strings.HasPrefix(s.Git("cat-file", "--filters", commit+":"+file), string(start))
}
