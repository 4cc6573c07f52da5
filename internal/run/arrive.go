package run

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/disk"
	"github.com/stint/stint/internal/lib/git"
	"github.com/stint/stint/internal/lib/proc"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/run/steps"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// While a plan runs, the directory of runs has a lock and the mark of the run's processes, named by the plan's uid.
const (
	lockSuffix = ".lock"
	markSuffix = ".mark"

	// grace is how long a process that is left over has to end once asked.
	grace = time.Second
)

func runsDir(repo *gitstore.Repo) disk.Dir { return repo.LocalDir().Sub("runs") }

// fileNameOf starts the names of a plan's files in the directory of runs.
func fileNameOf(plan *record.Plan) string { return fmt.Sprintf("%x", sha256.Sum224([]byte(plan.UID))) }

// teamOf names the runs of a clone. A copy of the clone is at another path, and so gets another name.
func teamOf(repo *gitstore.Repo) (steps.Team, error) {
	const file = "team"
	dir := runsDir(repo)
	unlock, err := dir.Lock(file + lockSuffix)
	if err != nil {
		return "", record.Unavailable.Wrap(err)
	}
	defer unlock()
	token, err := dir.Read(file)
	if token == nil && err == nil {
		token = []byte(record.NewToken())
		err = dir.Replace(file, token)
	}
	sum := sha256.Sum256(append(token, repo.CommonDir...))
	return steps.NewTeam(fmt.Sprintf("%x", sum[:3])), record.Unavailable.Wrap(err)
}

// arrive makes this the clone's only run of its plan, and clears up after one that was killed.
func (s *supervisor) arrive() (leave func(), err error) {
	git.DetachAll() // Ctrl-C must not end a landing's git
	c := s.ownCrew()
	if err := s.checkStart(c); err != nil {
		return nil, err
	}
	c.CatchUp()
	if err := c.Update(s.findPlan); err != nil {
		return nil, err
	}
	s.tellOfImport()
	if err := s.read(); err != nil {
		return nil, err
	}
	release, err := s.occupy()
	if err != nil {
		return nil, err
	}
	s.recallOrigin()
	leave = func() {
		s.mark.End(grace)
		s.tidy(c)
		release()
	}
	if err := s.checkPull(c); err != nil {
		leave()
		return nil, err
	}
	if err := c.Update(s.closeLostAttempts); err != nil {
		leave()
		return nil, err
	}
	if s.trees, err = view(c, s.findTrees); err != nil {
		leave()
		return nil, err
	}
	return leave, nil
}

// checkStart refuses what would fail later, before anything is written.
func (s *supervisor) checkStart(c crew) error {
	if err := s.order.Settings.Check(s.Tracker); err != nil {
		return err
	}
	for _, warning := range s.order.Settings.Warnings() {
		s.notice("%s", warning)
	}
	name := s.order.Branch
	if name == "" {
		name = land.OwnBranches + "-" // which no plan has, and which shows whether there is a commit to start from
	}
	side, err := c.OpenSideBranch(name, "", true)
	if err == nil {
		s.startedOn = side.From
	}
	return err
}

// findPlan completes the scope. A goal gets its plan, which is new unless an earlier run had the same goal,
// and so does a file.
// The roster learns of the people who have tasks there, so that those are left alone.
func (s *supervisor) findPlan(tx *workflow.Tx) error {
	if s.order.Goal != "" {
		plan, err := transfer.AddGoal(tx, strings.TrimSpace(s.order.Goal))
		if err != nil {
			return err
		}
		s.scope = steps.Scope{Plan: plan.ID}
	}
	if file := s.order.File; file != nil {
		imported, err := transfer.FollowFile(tx, file.Spec)
		if err != nil {
			return file.Locate(err)
		}
		s.imported = imported
		s.scope = steps.Scope{Plan: imported.Plan.ID}
	}
	tx.Consult(s.People)
	return tx.EnrolAssignees(s.scope.Plan)
}

// tellOfImport says what a plan file has added or changed, and the first time how it was read.
func (s *supervisor) tellOfImport() {
	if s.imported == nil {
		return
	}
	if merge := s.imported.MergeResult; merge != nil {
		for _, remark := range slices.Concat(merge.Followed, merge.Ignored) {
			s.notice("%s", remark)
		}
		for _, kept := range merge.RemovedCandidates {
			if kept.ToDo && !s.order.File.Spec.Foreign { // or else Followed has told
				s.notice("task %d is not in the file, and is still to do; stint task delete %[1]d drops it", kept.ID)
			}
		}
	}
	if s.imported.Tasks == 0 {
		return
	}
	file := s.order.File
	s.notice("%s gives plan %s %s", file.Spec.File, s.imported.Plan.Slug, text.Count(s.imported.Tasks, "new task"))
	if s.imported.MergeResult == nil {
		for _, remark := range slices.Concat(file.Notices, file.Guesses) {
			s.notice("%s", remark)
		}
	}
}

func (s *supervisor) findTrees(v *workflow.View) ([]record.TaskID, error) {
	farm, err := s.ownCrew().Farm()
	if err != nil {
		return nil, err
	}
	return steps.Trees(v, s.scope, func(t *record.Task) bool { return s.team.Worked(t) && farm.Has(t) })
}

// occupy takes the plan's lock, and ends the processes of every run of the clone that has died.
func (s *supervisor) occupy() (release func(), err error) {
	dir, plan := runsDir(s.Tracker.Store().Repo()), s.state.Plan
	leaveDoor, err := dir.Lock("start" + lockSuffix) // so that trying another plan's lock turns no run away
	if err != nil {
		return nil, record.Unavailable.Wrap(err)
	}
	defer leaveDoor()
	endOrphans(dir)
	name := fileNameOf(plan)
	unlock, err := dir.TryLock(name + lockSuffix)
	if errors.Is(err, disk.ErrLocked) {
		return nil, record.Conflict.Errorf("another run of plan %s is under way in this clone", plan.Slug).
			WithHint("stint run log --follow shows it; a run of another plan can start beside it")
	}
	if err != nil {
		return nil, record.Unavailable.Wrap(err)
	}
	if err := dir.Replace(name+markSuffix, []byte(s.mark)); err != nil {
		unlock()
		return nil, record.Unavailable.Wrap(err)
	}
	return func() {
		_ = os.Remove(dir.Join(name + markSuffix)) // one that stays names no process
		unlock()
	}, nil
}

// endOrphans ends the agents and gates of the runs that have left a mark, and no longer hold their lock.
func endOrphans(dir disk.Dir) {
	files, _ := os.ReadDir(dir.Path) // a lock has just been taken there
	for _, file := range files {
		name, isMark := strings.CutSuffix(file.Name(), markSuffix)
		if !isMark {
			continue
		}
		unlock, err := dir.TryLock(name + lockSuffix)
		if err != nil {
			continue
		}
		if mark, _ := dir.Read(file.Name()); len(mark) > 0 {
			proc.Mark(mark).End(grace)
		}
		_ = os.Remove(dir.Join(file.Name()))
		unlock()
	}
}

// closeLostAttempts records the end of the team's attempts that a killed run has left open.
func (s *supervisor) closeLostAttempts(tx *workflow.Tx) error {
	return eachAttemptList(tx.View, steps.Scope{Plan: s.scope.Plan}, func(on record.Owner, attempts []record.Attempt) error {
		for _, a := range attempts {
			if !a.Running() || !s.team.Has(a.Actor) {
				continue
			}
			err := tx.UpdateAttempt(on, a.UID, func(a *record.Attempt) {
				a.Ending = record.Interrupted
				a.Result = record.Unjudged
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// tidy lets go of the plan, and removes the trees that no task needs.
func (s *supervisor) tidy(c crew) {
	err := c.Update(func(tx *workflow.Tx) error { return tx.ReleaseLead(s.scope.Plan) })
	if err != nil && record.CodeOf(err) != record.NotFound {
		s.notice("the lead of the plan was not given back, and will lapse: %v", err)
	}
	farm, err := c.Farm()
	if err == nil {
		err = farm.RemoveTemporaryTrees()
	}
	if err != nil {
		s.notice("a temporary tree stays: %v", err)
	}
}
