package land

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/disk"
	"github.com/stint/stint/internal/git"
	"github.com/stint/stint/internal/text"
	"github.com/stint/stint/workflow"
)

// A Ledger is how a landing reads and changes the records.
type Ledger struct {
	// Cargo returns the phase if its records allow it to land. It is asked again just before the commit.
	Cargo func() (*workflow.Cargo, error)
	// Record notes a commit, and must be safe to repeat.
	Record func(workflow.Landing) error
	Task   Lookup
	Now    time.Time
}

// An Order says how to land a phase.
type Order struct {
	Phase workflow.PhaseID
	// Message replaces the subject of the commit.
	Message string
	// Check is a command that must pass on the combined result.
	Check  string
	Runner Runner
	// DryRun stops before the check.
	DryRun bool
}

// Landed is the outcome of a landing.
type Landed struct {
	PhaseID workflow.PhaseID `json:"phase_id"`
	// Commit is empty in a dry run.
	Commit  string `json:"commit,omitempty"`
	Message string `json:"message,omitempty"`
	// Files are the paths that the commit changes, and Tasks those whose work it holds.
	Files []string          `json:"files"`
	Tasks []workflow.TaskID `json:"tasks"`
	Check *workflow.Run     `json:"check,omitempty"`
	// Unlinked lists the new files that stay out, though they are in the scope of one of the phase's tasks.
	Unlinked []string `json:"unlinked,omitempty"`
	// Resumed is set if an earlier run had made the commit, and this one only recorded it.
	Resumed bool `json:"resumed,omitempty"`
}

func describe(l workflow.Landing, files []string) *Landed {
	return &Landed{PhaseID: l.Phase, Commit: l.Commit, Files: files, Tasks: slices.Sorted(maps.Keys(l.Work))}
}

// Land commits a phase's work on the worktree's branch. If it refuses or fails,
// HEAD, the index and the files are as they were. If it is killed, the next call
// undoes or finishes what it left.
func (w *Workspace) Land(ctx context.Context, order Order, ledger Ledger) (landed *Landed, err error) {
	unlock, err := w.lockLanding()
	if err != nil {
		return nil, err
	}
	defer unlock()
	if resumed, err := w.resume(ledger, order.DryRun); err != nil || resumed != nil && resumed.PhaseID == order.Phase {
		return resumed, err
	}
	cargo, err := ledger.Cargo()
	if err != nil {
		return nil, err
	}
	j, err := w.prepare(cargo, order, ledger.Now)
	if err != nil {
		return nil, err
	}
	if order.DryRun {
		return j.outcome(nil), nil
	}
	if err := writeJSON(w.dir, journalFile, j); err != nil {
		return nil, err
	}
	check, failure := w.attempt(ctx, j, order, func() error {
		later, err := ledger.Cargo()
		return cmp.Or(err, cargo.CheckSame(later))
	})
	if landed, err = w.settle(j, ledger, true); landed == nil {
		return nil, cmp.Or(err, j.explain(failure))
	}
	landed.Check = check
	return landed, err
}

// lockLanding keeps two landings, even in different worktrees, from taking the same work.
func (w *Workspace) lockLanding() (unlock func(), err error) {
	unlock, err = w.repo.LocalDir().TryLock("land.lock")
	if errors.Is(err, disk.ErrLocked) {
		return nil, workflow.Conflict.Errorf("another landing is under way in this repository").WithHint("wait for it, and run this again")
	}
	return unlock, workflow.Unavailable.Wrap(err)
}

// prepare takes a landing through the gates that need no command.
func (w *Workspace) prepare(c *workflow.Cargo, order Order, now time.Time) (j *journal, err error) {
	if err := w.checkReady(); err != nil {
		return nil, err
	}
	s := w.begin()
	defer s.end(&err)
	l, err := s.gather(c)
	if err != nil {
		return nil, err
	}
	if err := s.inspect(l, c); err != nil {
		return nil, err
	}
	j = &journal{
		Landing: workflow.Landing{Phase: c.Phase.ID, Work: s.shares(l, now)}, Token: strings.ToLower(rand.Text()),
		Head: l.head, Before: l.files, Tree: l.tree, Files: s.diff(s.treeOf(l.head), l.tree).paths(), Incoming: s.incoming(l), unlinked: s.unlinked(l, c),
	}
	if len(j.Files) == 0 {
		return nil, errNothingToLand(c, l)
	}
	j.Message = message(c, j.Work, order.Message)
	return j, nil
}

func (w *Workspace) checkReady() error {
	if task, err := w.Task(); task != 0 || err != nil {
		return cmp.Or[error](err, workflow.Invalid.Errorf("this is the worktree of task %d", task).WithHint("run it in the worktree whose branch should get the commit"))
	}
	if err := w.checkNotDuring(merging, rebasing, picking); err != nil {
		return err
	}
	return w.awaitIndex()
}

func errNothingToLand(c *workflow.Cargo, l *load) error {
	id := c.Phase.ID
	if len(l.local)+len(l.gathered)+len(l.carried) > 0 {
		return workflow.Invalid.Errorf("nothing to land: the files of phase %d are as in HEAD, or ignored", id).
			WithHint("if its work was committed another way, stint phase land %d --record REV", id)
	}
	for _, t := range c.Tasks {
		if landings := t.Landings(); len(landings) > 0 {
			return workflow.Invalid.Errorf("nothing to land: phase %d has landed, and task %d is in commit %s", id, t.ID, landings[len(landings)-1].Value)
		}
	}
	return workflow.Invalid.Errorf("nothing to land: no task of phase %d links a file", id).WithHint("stint task link add TASK --changed")
}

// message puts each title on one line, where it cannot pass for a trailer.
func message(c *workflow.Cargo, work map[workflow.TaskID]*workflow.Work, subject string) string {
	line := func(title string) string { return text.Cut(text.Line(title), 200) }
	var out strings.Builder
	out.WriteString(cmp.Or(strings.TrimSpace(subject), fmt.Sprintf("Land phase %d: %s", c.Phase.ID, line(c.Phase.Title))) + "\n\n")
	for _, t := range c.Tasks {
		if work[t.ID] != nil {
			fmt.Fprintf(&out, "- %s (task %d)\n", line(t.Title), t.ID)
		}
	}
	return out.String()
}

// attempt brings the gathered work in, checks the result and commits it.
func (w *Workspace) attempt(ctx context.Context, j *journal, order Order, recheck func() error) (check *workflow.Run, err error) {
	s := w.begin()
	defer s.end(&err)
	s.rewrite(j.Incoming)
	if order.Check != "" && s.err == nil {
		site := &Site{Root: w.Root(), Tested: workflow.Tested{Tree: s.overlay(j.Before, j.Incoming)}}
		results, err := order.Runner.Run(ctx, site, []workflow.Check{workflow.AdHoc(order.Check, workflow.FromLand)})
		if err != nil {
			return nil, err
		}
		if check = results[0].Run; !check.Passed() {
			return nil, workflow.Invalid.Errorf("the check %q failed: %s", order.Check, check.Outcome()).
				WithHint("data.check.output has the end of what it printed").WithData(j.outcome(check))
		}
	}
	if err := recheck(); err != nil {
		return nil, err
	}
	return check, s.commitWithHooks(ctx, j)
}

// commitWithHooks commits from an index of its own, so what the user has staged stays out.
func (s *session) commitWithHooks(ctx context.Context, j *journal) error {
	run := s.copyIndex()
	s.with(run, "-c", "core.splitIndex=false", "read-tree", "--reset", j.Tree)
	if s.resolve("HEAD") != j.Head || s.err != nil {
		return workflow.Conflict.Errorf("HEAD moved during the landing").WithHint("run it again")
	}
	return git.Retry(func() error {
		message := strings.NewReader(j.Message + "\n" + j.trailer() + "\n")
		cmd := run.WithEnv("GIT_REFLOG_ACTION="+j.trailer()).WithInput(message).Command(ctx, "commit", "--quiet", "--cleanup=whitespace", "--file=-")
		output := &tail{limit: DefaultMaxOutput}
		cmd.Stdout, cmd.Stderr, cmd.WaitDelay = output, output, grace
		cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // lets git remove its locks
		if err := cmd.Run(); err != nil {
			return workflow.Invalid.Errorf("git commit failed with status %d, and nothing landed: %s", git.ExitCode(err), strings.TrimSpace(output.String()))
		}
		j.committed = true
		return nil
	})
}
