package run

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/land"
	"github.com/stint/stint/land/worktree"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
	"github.com/stint/stint/workflow/trust"
)

// work claims a task if need be, prepares its tree, and has an agent work there.
func (s *session) work(c crew, j *job) error {
	if moot, err := reviseRepair(c, j.TaskID); moot || err != nil {
		return err
	}
	gates, err := s.trustedGates(c, j.TaskID)
	if err != nil {
		return err
	}
	if j.Claim {
		if err := c.Update(func(tx *workflow.Tx) error { return claim(tx, j.TaskID) }); err != nil {
			return err
		}
	}
	tree, err := s.prepareTree(c, j.TaskID)
	if err != nil {
		return s.unlessCollision(c, j, err)
	}
	t := s.newTurn(c, j, tree.Path)
	t.gates = gates
	t.brief.Holder = true
	t.brief.Conflicts = tree.Conflicts
	task, err := view(c, t.takeUp)
	if err != nil {
		return err
	}
	t.leftEdits = func() bool { return !c.Untouched(task, tree.Started) }
	if err := t.run(); err != nil {
		return err
	}
	return t.conclude(t.concludeWork(task))
}

// reviseRepair lets a repair follow the gates that a person has corrected, and reports whether that has ended it.
func reviseRepair(c crew, id record.TaskID) (moot bool, _ error) {
	t, err := c.task(id)
	if err != nil || !workflow.IsRepair(t) {
		return false, err
	}
	err = c.Update(func(tx *workflow.Tx) error {
		err := tx.ReviseRepair(id)
		row, _ := tx.LookupTask(id)
		moot = row.Status == record.Abandoned
		return err
	})
	return moot, err
}

// trustedGates returns the commands that an agent on a task may run, and refuses if this clone does not trust one.
func (s *session) trustedGates(c crew, id record.TaskID) ([]record.Gate, error) {
	gates, err := view(c, func(v *workflow.View) ([]record.Gate, error) {
		project, err := v.Project()
		if err != nil {
			return nil, err
		}
		if id == 0 {
			return project.Gates, nil
		}
		t, err := v.Task(id)
		if err != nil {
			return nil, err
		}
		return slices.Concat(t.AllGates(), project.Gates), nil
	})
	gates = record.AddCommands(nil, gates)
	for _, g := range gates {
		if err := trust.Require(s.Tracker, g); err != nil {
			return nil, err
		}
	}
	return gates, err
}

// claim takes a task, and gives it a cap on review rounds if it has none.
func claim(tx *workflow.Tx, id record.TaskID) error {
	t, err := tx.Task(id)
	if err != nil {
		return err
	}
	plan, err := tx.Plan(t.PlanID)
	if err != nil {
		return err
	}
	if t.MaxReviewRounds == 0 && !plan.Strict() {
		if _, err := tx.UpdateTask(id, record.TaskEdit{MaxReviewRounds: new(t.ReviewRound + record.StrictTaskRounds)}); err != nil {
			return err
		}
	}
	_, err = tx.Claim(id, "")
	return err
}

func (s *session) prepareTree(c crew, id record.TaskID) (*worktree.Setup, error) {
	if err := s.followLandings(c); err != nil {
		return nil, err
	}
	tree, err := c.Start(land.TreeOrder{Task: id})
	if err == nil && len(tree.Elsewhere) > 0 {
		return nil, record.Unavailable.Errorf("it builds on the work of tasks %s, which this clone lacks",
			record.List(tree.Elsewhere)).
			WithHint("git pull, if that has landed; or in the clone that has it, push its branch, or %s and %s",
				remedy.SetSetting("share-work", "true"), remedy.Sync())
	}
	return tree, err
}

// takeUp tells a holder's turn where its task stands.
func (t *turn) takeUp(v *workflow.View) (*record.Task, error) {
	task, err := v.Task(t.job.TaskID)
	if err != nil {
		return nil, err
	}
	t.wanted = func(v *workflow.View) error {
		now, err := v.Task(task.ID)
		if err == nil && (now.Status != record.InProgress || now.ClaimedBy != t.job.Actor || now.ClaimToken != task.ClaimToken) {
			return record.Conflict.Errorf("task %d changed hands or status meanwhile, and is now %s", now.ID, now.Status)
		}
		return err
	}
	t.earlier = task.Attempts
	t.resume = t.previous()
	if t.resume != nil && (t.resume.Result.Failed() || t.resume.Ending == record.Interrupted) {
		t.brief.Setback = t.resume.Setback()
	}
	return task, t.deliver(v, task)
}

// concludeWork keeps what a holder said. Unless that settles the attempt, its files are checked by the next step.
func (t *turn) concludeWork(task *record.Task) conclusion {
	r := replyOf(t.out.Message)
	if question, found := t.asked(r); found {
		return question
	}
	result := text.Cut(strings.TrimSpace(t.out.Message), longestReply)
	switch {
	case task.Role == record.Tester && r.verdict() == record.Rejected:
		rule := func(tx *workflow.Tx) error { return reportDefect(tx, task, r) }
		return conclusion{result: record.GaveRejection, rule: rule, refused: record.Unfit}
	case !changesFiles(task) && result == "":
		return conclusion{result: record.NoChange, detail: "the last message is the task's result, and there was none"}
	case !changesFiles(task):
		return conclusion{rule: func(tx *workflow.Tx) error {
			_, err := tx.AddArtifact(record.Owner{Task: task.ID}, workflow.ArtifactEdit{Type: new("report"), Body: &result})
			return err
		}}
	case strings.TrimSpace(r.Changelog) != "":
		return conclusion{rule: func(tx *workflow.Tx) error {
			_, err := tx.UpdateTask(task.ID, record.TaskEdit{Changelog: new(changelogLine(r.Changelog))})
			return err
		}}
	}
	return conclusion{}
}

// changesFiles reports whether a task is one that has not been done unless it has a change.
func changesFiles(t *record.Task) bool { return t.Role == record.Developer || t.Role == record.Tester }

// reportDefect opens a tester's finding on the task that it tests, which then goes back to work.
func reportDefect(tx *workflow.Tx, tester *record.Task, r reply) error {
	tested := r.Task
	if tested == 0 && len(tester.DependsOn) == 1 {
		tested = tester.DependsOn[0]
	}
	if !slices.Contains(tester.DependsOn, tested) {
		return record.Invalid.Errorf(`a defect must name, as "task", one of those that this one tests (%s): %s`,
			record.List(tester.DependsOn), r.reason())
	}
	_, err := tx.OpenIssue(record.NewNote{Task: tested, Kind: record.TestNote, Severity: record.Major, Body: r.reason()})
	return err
}
