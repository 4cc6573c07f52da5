package land

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/land/history"
	"github.com/stint/stint/land/worktree"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// A Beginning says where to work on a task.
type Beginning struct {
	Task  record.TaskID
	Agent string
	// Branch replaces the name that stint would choose.
	Branch string
	// Tree asks for a managed worktree, and leaves the caller's checkout alone.
	Tree bool
}

// Begun is a task that is claimed, and where its work goes.
type Begun struct {
	record.TaskDetail
	Branch string `json:"branch"`
	// Path is set for a managed worktree.
	Path string `json:"path,omitempty"`
}

// BeginTask claims a task, unless the agent holds it, and switches the checkout to the task's branch or sets its tree
// up. What git would refuse is refused before the claim.
func (w *Workspace) BeginTask(order Beginning) (out Begun, err error) {
	t, err := w.checkedTask(order.Task, func(tx *workflow.Tx, t *record.Task) error {
		return tx.CheckBegin(t, order.Agent)
	})
	if err != nil {
		return out, err
	}
	if order.Tree || w.here.TaskTree(t) != nil {
		return w.beginInTree(order)
	}
	start, err := w.position()
	if err != nil {
		return out, err
	}
	s := w.here.Begin()
	defer s.End(&err)
	if start == nil || s.ReadMemo().Task != 0 {
		return out, record.Invalid.Errorf("this is a bare repository, or the worktree of another task").
			WithHint("stint start %d --tree", t.ID)
	}
	to, err := w.branchFor(s, t, order.Branch)
	if err != nil {
		return out, err
	}
	moves := start.Branch != to.branch
	if moves {
		if err := w.checkSwitch(s, to); err != nil {
			return out, err
		}
	}
	start.Branch = to.branch
	start.Commit = to.fork
	start.Own = true
	out.Branch = to.name()
	out.TaskDetail, err = w.updateTask(func(tx *workflow.Tx) (*record.Task, error) {
		return tx.Begin(t.ID, order.Agent, start)
	})
	if err != nil || !moves {
		return out, err
	}
	args := []string{"switch", "--quiet", "--no-guess", to.name()}
	if !to.exists {
		args = []string{"switch", "--quiet", "--no-track", "--create", to.name(), to.tip}
	}
	if _, err := s.Runner().Run(args...); err != nil {
		return out, record.Invalid.Errorf("task %d is claimed, but git switch failed: %w", t.ID, err).
			WithHint("mend that, and run it again")
	}
	files := s.Capture(nil)
	w.notifyOf(s.Diff(files.Head, files.Tree).Paths(), "these uncommitted files came along, and count as the task's work")
	return out, w.warnOfUnlanded(s, t, to.tip)
}

func (w *Workspace) beginInTree(order Beginning) (out Begun, err error) {
	if _, err := w.trustedWorktrees(); err != nil {
		return out, err
	}
	tree := TreeOrder{Name: order.Branch, Task: order.Task, DryRun: true}
	planned, err := w.Start(tree)
	if err != nil {
		return out, err
	}
	for _, gate := range planned.Gates {
		if !gate.Granted && gate.Flag != worktree.CopySecrets {
			return out, record.Invalid.Errorf("the branch %s exists, and is not this task's own", planned.Branch).
				WithHint("name another with --branch, or stint worktree setup --task %d %s", order.Task, gate.Flag)
		}
	}
	out.TaskDetail, err = w.updateTask(func(tx *workflow.Tx) (*record.Task, error) {
		return tx.Begin(order.Task, order.Agent, nil)
	})
	if err != nil {
		return out, err
	}
	tree.DryRun = false
	setup, err := w.Start(tree)
	if err != nil {
		return out, err
	}
	if setup.Started != nil {
		w.notifyOf(setup.Conflicts, "these files have conflicts with newer work")
	}
	out.Branch = setup.Branch
	out.Path = setup.Path
	return out, nil
}

// A taskBranch is a task's branch, which may have yet to be made, and the commit at which it leaves the trunk.
type taskBranch struct {
	target
	fork string
}

// branchFor finds a task's branch: here, or else on the remote if another clone began it, or else a new one.
func (w *Workspace) branchFor(s *checkout.Session, t *record.Task, name string) (to taskBranch, _ error) {
	slug := record.SlugOf(fmt.Sprintf("task %d %s", t.ID, t.Title))
	to.branch = cmp.Or(t.OwnBranch(), "refs/heads/"+slug)
	if name != "" {
		to.branch = "refs/heads/" + name
	}
	main := w.findTrunk(s)
	if _, valid := s.Ask("check-ref-format", to.branch); !valid || to.branch == main.Ref ||
		!strings.HasPrefix(to.branch, "refs/heads/") || strings.HasPrefix(to.name(), "-") || to.name() == "HEAD" {
		return to, record.Invalid.Errorf("%.80q cannot be the branch of a task", to.name()).
			WithHint("name another with --branch")
	}
	if err := s.CheckBranchSpelling(to.name()); err != nil {
		return to, err
	}
	to.tip = s.Branch(to.branch)
	to.exists = to.tip != ""
	if !to.exists {
		err := main.Fetch(w.Access)
		if err == nil && to.branch == t.OwnBranch() {
			to.tip, err = main.FetchBranch(w.Access, to.branch, w.Tracker.Now())
		}
		if err != nil {
			w.notify("the branch starts from what this clone has, since the remote could not be asked: %v", err)
		}
	}
	_, head := s.Head()
	from := cmp.Or(main.Latest(), head)
	if from == "" {
		return to, record.Invalid.Errorf("the repository has no commit for the work to start from").WithHint("git commit")
	}
	to.tip = cmp.Or(to.tip, from)
	to.fork = s.MergeBase(to.tip, append(main.Tips(), from)...)
	return to, s.Err()
}

// checkSwitch refuses what git switch would.
func (w *Workspace) checkSwitch(s *checkout.Session, to taskBranch) error {
	if err := s.CheckIdle(); err != nil {
		return err
	}
	farm, err := w.Farm()
	if err != nil {
		return err
	}
	if path, err := farm.CheckedOutAt(to.name()); err != nil {
		return err
	} else if path != "" {
		return record.Invalid.Errorf("the branch %s is checked out in %s", to.name(), path).WithHint("work there")
	}
	if err := checkNameIsFree(s, to.target); err != nil {
		return err
	}
	s.Ask("update-index", "-q", "--unmerged", "--refresh") // or a file that was only touched would count as edited
	_, head := s.Head()
	if _, err := s.Runner().Run("read-tree", "--dry-run", "-m", "-u", s.TreeOf(head), to.tip); err != nil {
		return record.Invalid.Errorf("git cannot switch to %s, so the task was not claimed: %w", to.name(), err).
			WithHint("commit or stash your changes, or use --tree")
	}
	return s.Err()
}

// warnOfUnlanded names the dependencies whose work a branch lacks.
func (w *Workspace) warnOfUnlanded(s *checkout.Session, t *record.Task, tip string) error {
	for _, id := range t.DependsOn {
		before, err := w.task(id)
		if err != nil {
			return err
		}
		if before.Work != nil && !history.Holds(s, tip, history.HandOff{Task: before, Work: before.Work}) {
			w.notify("the branch lacks the work of task %d, which has not landed; a tree from --tree would have it", id)
		}
	}
	return nil
}

// branchCheckout returns the checkout of this clone that is on a task's own branch, or nil. It refuses if the
// checkout has left that branch, where the work would be overlooked.
func (w *Workspace) branchCheckout(t *record.Task) (_ *checkout.Checkout, err error) {
	var left error
	for _, start := range t.Starts {
		if !start.Own {
			continue
		}
		place := w.here.WithToken(start.Checkout)
		if place == nil {
			continue
		}
		s := place.Begin()
		branch, _ := s.Head()
		exists := s.Branch(start.Branch) != ""
		s.End(&err)
		if branch == start.Branch || err != nil {
			return place, err
		}
		if exists && t.LinkedIn == "" {
			left = record.Invalid.Errorf("the work of task %d is on the branch %s, which is not checked out",
				t.ID, target{branch: start.Branch}.name()).
				WithHint("stint start %d; or if it is committed, stint task done %d --commit A..B", t.ID, t.ID)
		}
	}
	return nil, left
}
