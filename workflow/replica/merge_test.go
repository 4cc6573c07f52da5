package replica_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/git"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/merge"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/repair"
	"github.com/stint/stint/workflow/replica"
)

// A crew is some clones and their remote.
type crew struct {
	testing.TB
	Clones []*workflow.Tracker
	// Remote is a bare repository. Without one the clones share their objects and
	// published stands for the remote, which merges alike at a tenth of the cost.
	Remote    string
	published gitstore.ID
}

func newCrew(t testing.TB, size int, realRemote bool) *crew {
	c, root := &crew{TB: t}, t.TempDir()
	create := func(name string, flags ...string) string {
		_, err := git.Runner{Dir: root}.Run(append([]string{"init", "--quiet", "--template=", name}, flags...)...)
		c.Must(err)
		return filepath.Join(root, name)
	}
	if realRemote {
		c.Remote = create("remote", "--bare")
	}
	for i := range size {
		dir := create(fmt.Sprint(i))
		if objects := filepath.Join(dir, ".git", "objects"); !realRemote && i > 0 {
			c.Must(errors.Join(os.RemoveAll(objects), os.Symlink(filepath.Join(root, "0", ".git", "objects"), objects)))
		}
		repo, err := gitstore.RepoAt(dir)
		c.Must(err)
		c.Clones = append(c.Clones, workflow.Open(repo, workflow.Options{}))
		t.Cleanup(func() { _ = c.Clones[i].Close() })
	}
	_, _, err := c.Clones[0].Init("founder", "demo", "")
	c.Must(err)
	return c
}

func (c *crew) Must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *crew) Sync(t *workflow.Tracker) replica.SyncResult {
	c.Helper()
	if c.Remote != "" {
		result, err := replica.Sync(t, "syncer", replica.SyncOptions{Remote: c.Remote})
		c.Must(err)
		return result
	}
	m, err := merge.Integrate(t.State(state.Key{}), "syncer", merge.Incoming{Tip: c.published, Pushing: true})
	c.Must(err)
	c.Must(t.State(state.Key{}).Update("syncer", (*state.Writer).KeepSpareIDs))
	c.published = c.tip(t)
	return replica.SyncResult{Conflicts: m.Conflicts, Renumbered: m.Renumbered}
}

func (c *crew) syncAll() {
	for _, t := range append(c.Clones, c.Clones...) {
		c.Sync(t)
	}
}

func (c *crew) tip(t *workflow.Tracker) gitstore.ID {
	tip, _, err := t.Store().Len()
	c.Must(err)
	return tip
}

// checkIndex compares the catalog that the writes kept with one that is built afresh.
func (c *crew) checkIndex(t *workflow.Tracker) {
	c.Helper()
	wrong, err := repair.CheckIndexes(t)
	if c.Must(err); len(wrong) > 0 {
		c.Fatal("the index differs from the records")
	}
}

// A move is one command.
type move func(*workflow.Tx) error

func failure[R any](_ R, err error) error { return err }

// by runs a move in another's name.
func (m move) by(actor string) move {
	return func(tx *workflow.Tx) error {
		tx.State(state.Key{}).By = actor
		return m(tx)
	}
}

func claim(id record.TaskID) move {
	return func(tx *workflow.Tx) error { return failure(tx.Claim(id, "")) }
}

func handOff(id record.TaskID) move {
	return func(tx *workflow.Tx) error { return failure(tx.HandOff(id, nil)) }
}

func release(id record.TaskID) move {
	return func(tx *workflow.Tx) error { return failure(tx.Release(id, "", true)) }
}

// approve gives a task's check the pass that an approval needs, unless it has been run.
func approve(id record.TaskID) move {
	return move(func(tx *workflow.Tx) error {
		if t, err := tx.Task(id); err == nil && t.AcceptanceCheck != "" && t.Evidence == nil {
			t.Evidence = []record.Evidence{{Gate: t.AllGates()[0], Passed: true, By: tx.Actor()}}
		}
		return failure(tx.ApproveTask(id, ""))
	}).by("reviewer")
}

func reject(id record.TaskID) move {
	return move(func(tx *workflow.Tx) error { return failure(tx.RejectTask(id, "no")) }).by("reviewer")
}

func setTo(id record.TaskID, to record.TaskStatus) move {
	return func(tx *workflow.Tx) error { return failure(tx.SetStatus(id, to)) }
}

func editTask(id record.TaskID, e record.TaskEdit) move {
	return func(tx *workflow.Tx) error { return failure(tx.UpdateTask(id, e)) }
}

func editPhase(id record.PhaseID, e record.PhaseEdit) move {
	return func(tx *workflow.Tx) error { return failure(tx.UpdatePhase(id, e, nil)) }
}

func split(id record.TaskID) move {
	return func(tx *workflow.Tx) error { return failure(tx.SplitTask(id, []string{"left", "right"}, "")) }
}

func link(label string) move {
	return func(tx *workflow.Tx) error {
		return failure(tx.AddLink(1, record.Link{Kind: record.FileLink, Value: "a.go", Label: label}))
	}
}

func archive(reason string) move {
	return func(tx *workflow.Tx) error { return failure(tx.ArchivePlan(1, reason)) }
}

func addTask(n workflow.NewTask) move {
	n.Title = new("added")
	return func(tx *workflow.Tx) error { return failure(tx.CreateTask(n)) }
}

func verdict(perspective string, v record.Verdict) move {
	return func(tx *workflow.Tx) error {
		if v == record.Approved {
			return failure(tx.ApprovePlan(2, perspective, ""))
		}
		return failure(tx.RejectPlan(2, perspective, "no"))
	}
}

func submitGated(tx *workflow.Tx) error { return failure(tx.SubmitPlan(2)) }

func approvePhase(tx *workflow.Tx) error { return failure(tx.ApprovePhase(1, "")) }

func rejectPhase(tx *workflow.Tx) error { return failure(tx.RejectPhase(1, "no")) }

// tested records the outcome of task 1's check.
func tested(passed bool) move {
	return func(tx *workflow.Tx) error {
		t, err := tx.Task(1)
		if err != nil {
			return err
		}
		t.Evidence = []record.Evidence{{Gate: t.AllGates()[0], Passed: passed, By: tx.Actor()}}
		return tx.State(state.Key{}).SaveTask(t, event.Updated, event.Edited("evidence"))
	}
}

func openIssue(id record.TaskID, severity record.Severity) move {
	return func(tx *workflow.Tx) error {
		return failure(tx.AddNote(record.NewNote{Task: id, Severity: severity, Body: "wrong"}))
	}
}

func makeStrict(tx *workflow.Tx) error {
	return failure(tx.UpdatePlan(1, record.PlanEdit{Evidence: new(record.EvidenceStrict)}))
}

func closePlan(tx *workflow.Tx) error {
	closing, err := judge.ClosingOf(tx.View, 1)
	if err != nil {
		return err
	}
	return failure(tx.ClosePlan(closing, judge.Audit{NoCoverage: "none"}))
}

func inTurn(moves ...move) move {
	return func(tx *workflow.Tx) error {
		actor := tx.Actor()
		for _, m := range moves {
			if err := m.by(actor)(tx); err != nil {
				return err
			}
		}
		return nil
	}
}

func finished(id record.TaskID) move { return inTurn(claim(id), handOff(id), approve(id)) }

// sampleProject has an approved plan with tasks 1 and 2 in phase 1 and task 3 in
// phase 2, and a draft plan that two perspectives must approve.
func sampleProject(tx *workflow.Tx) error {
	return cmp.Or(
		failure(tx.CreatePlan(record.PlanEdit{Title: new("Open"), Status: new(record.PlanApproved)}, "")),
		failure(tx.CreatePlan(record.PlanEdit{Title: new("Gated"), ReviewPerspectives: &[]string{"a", "b"}}, "")),
		failure(tx.CreatePhase(1, record.PhaseEdit{Title: new("One")})), failure(tx.CreatePhase(1, record.PhaseEdit{Title: new("Two")})),
		addTask(workflow.NewTask{Phase: 1, TaskEdit: record.TaskEdit{Description: new("a\nb\nc"), AcceptanceCheck: new("a\nb\nc")}})(tx),
		addTask(workflow.NewTask{Phase: 1})(tx), addTask(workflow.NewTask{Phase: 2})(tx),
	)
}

// A mergeCase has two clones diverge from the sample project. The first publishes first.
type mergeCase struct {
	before, first, second move
	// want lists "task 1 status=…" and the like, by stored JSON, split by semicolons.
	want      string
	conflicts string
	// eitherOrder is set if it does not matter who publishes first.
	eitherOrder bool
}

func TestMergeRules(t *testing.T) {
	inReview := inTurn(claim(1), handOff(1))
	reviewedPhase := inTurn(editPhase(1, record.PhaseEdit{Acceptance: &[]string{"works"}}), finished(1), finished(2))
	allDone, lint := inTurn(finished(1), finished(2), finished(3)), []record.Gate{{Kind: "lint", Spec: "lint"}}
	unreviewed := func(tx *workflow.Tx) error {
		return cmp.Or(
			failure(tx.CreatePlan(record.PlanEdit{Title: new("Solo"), Review: new(record.ReviewNone), Status: new(record.PlanApproved)}, "")),
			failure(tx.CreatePhase(3, record.PhaseEdit{Title: new("Three")})), addTask(workflow.NewTask{Phase: 3})(tx),
		)
	}
	const reopened = `plan 1 status="approved";plan 1 closure=`
	for name, c := range map[string]mergeCase{
		"a close stands beside a note": {before: allDone, first: closePlan, second: openIssue(1, ""), want: `plan 1 closure~"none"`, eitherOrder: true},
		"a finding voids a close":      {before: allDone, first: closePlan, second: openIssue(3, record.Major), want: reopened, conflicts: "status:", eitherOrder: true},
		"a project's new gate voids a close": {
			before: allDone, first: closePlan, second: func(tx *workflow.Tx) error { return tx.SetProjectGates(lint) }, want: reopened, conflicts: "status:", eitherOrder: true,
		},
		"a task's new check voids a close": {
			before: allDone, first: closePlan, second: editTask(2, record.TaskEdit{AcceptanceCheck: new("x"), Gates: record.GateEdit{Reason: "stricter"}}), want: reopened, conflicts: "status:", eitherOrder: true,
		},
		"a strict plan does not roll up": {before: inTurn(finished(1), finished(2)), first: finished(3), second: makeStrict, want: reopened, eitherOrder: true},
		"a blocker undoes a rollup": {
			first: allDone, second: openIssue(1, record.Blocker), want: `phase 1 status="in_progress";phase 2 status="done";` + reopened, eitherOrder: true,
		},
		"a blocker voids a phase's approval": {
			before: reviewedPhase, first: approvePhase, second: openIssue(1, record.Blocker), want: `phase 1 status="in_progress"`, conflicts: "status:", eitherOrder: true,
		},
		"evidence goes with its gate": {
			before: claim(1), first: tested(false), want: `task 1 evidence=`, eitherOrder: true,
			second: func(tx *workflow.Tx) error {
				t, err := tx.Task(1)
				if err != nil {
					return err
				}
				t.AcceptanceCheck = "another"
				return tx.State(state.Key{}).SaveTask(t, event.Updated, event.Edited("acceptance_check"))
			},
		},
		"prose merges by line": {
			first: editTask(1, record.TaskEdit{Description: new("A\nb\nc")}), second: editTask(1, record.TaskEdit{Description: new("a\nb\nC")}),
			want: `task 1 description="A\nb\nC"`, eitherOrder: true,
		},
		"prose that clashes is kept in the conflict": {
			first: editTask(1, record.TaskEdit{Description: new("first")}), second: editTask(1, record.TaskEdit{Description: new("second")}),
			want: `task 1 description="first"`, conflicts: "field:second",
		},
		"a command never merges by line": {
			first: editTask(1, record.TaskEdit{AcceptanceCheck: new("A\nb\nc")}), second: editTask(1, record.TaskEdit{AcceptanceCheck: new("a\nb\nC")}),
			want: `task 1 acceptance_check="A\nb\nc"`, conflicts: "field:a\nb\nC",
		},
		"a rejection beats an approval, and its rollup": {
			before: inTurn(finished(2), finished(3), inReview), first: approve(1), second: reject(1),
			want: `task 1 status="in_progress";task 1 reviewed_by="";phase 1 status="in_progress";plan 1 status="approved"`, conflicts: "status:", eitherOrder: true,
		},
		"an approval counts only for the hand-off that it saw": {
			before: inReview, first: approve(1), second: inTurn(setTo(1, record.Blocked), setTo(1, record.InProgress), handOff(1)),
			want: `task 1 status="review"`, conflicts: "status:", eitherOrder: true,
		},
		"an approval of the rework stands": {
			before: inReview, first: inTurn(reject(1), handOff(1), approve(1)), second: reject(1),
			want: `task 1 status="done"`, conflicts: "status:",
		},
		"a major issue voids an approval, and its rollup": {
			before: inTurn(finished(2), finished(3), inReview), first: approve(1), second: openIssue(1, record.Major),
			want: `task 1 status="review";task 1 reviewed_by="";phase 1 status="in_progress";plan 1 status="approved"`, conflicts: "status:", eitherOrder: true,
		},
		"a major issue voids a finish without a review": {
			before: unreviewed, first: func(tx *workflow.Tx) error { return failure(tx.FinishTask(4, nil)) }, second: openIssue(4, record.Major),
			want: `task 4 status="in_progress";task 4 claimed_by="dev"`, conflicts: "status:", eitherOrder: true,
		},
		"a failed run voids an approval": {
			before: inReview, first: approve(1), second: tested(false), want: `task 1 status="review"`, conflicts: "status:", eitherOrder: true,
		},
		"a lesser issue leaves an approval": {before: inReview, first: approve(1), second: openIssue(1, record.Minor), want: `task 1 status="done"`, eitherOrder: true},
		"an issue that follows an approval leaves it": {
			before: inReview, first: inTurn(approve(1), openIssue(1, record.Major)), second: editTask(1, record.TaskEdit{Title: new("other")}), want: `task 1 status="done"`, eitherOrder: true,
		},
		"an issue on a task that is done leaves it": {
			before: finished(1), first: editTask(1, record.TaskEdit{Title: new("other")}), second: openIssue(1, record.Major), want: `task 1 status="done"`, eitherOrder: true,
		},
		"two approvals agree": {before: inReview, first: approve(1), second: approve(1), want: `task 1 status="done"`},
		"a hand-off beats a release": {
			before: claim(1), first: release(1), second: handOff(1),
			want: `task 1 status="review";task 1 claimed_by="dev";task 1 fenced=`, conflicts: "status:", eitherOrder: true,
		},
		"a hand-off does not beat a new claim": {
			before: claim(1), first: inTurn(release(1), claim(1).by("next")), second: handOff(1),
			want: `task 1 status="in_progress";task 1 claimed_by="next";task 1 fenced=["dev"]`, conflicts: "claim:",
		},
		"a claim keeps its role": {
			first: claim(1), second: editTask(1, record.TaskEdit{Role: new(record.Tester)}), want: `task 1 role="developer"`, conflicts: "field:tester", eitherOrder: true,
		},
		"a failure beats a pass": {before: claim(1), first: tested(true), second: tested(false), want: `task 1 evidence~"passed":false`, eitherOrder: true},
		"the loser's pass is void": {
			first: claim(1), second: inTurn(claim(1).by("loser"), tested(true)), want: `task 1 evidence=`, conflicts: "claim:",
		},
		"halves of a plan roll up": {
			first: inTurn(finished(1), finished(3)), second: finished(2), want: `phase 1 status="done";plan 1 outcome="completed"`, eitherOrder: true,
		},
		"a new task undoes a rollup": {
			first: inTurn(finished(1), finished(2), finished(3)), second: addTask(workflow.NewTask{Phase: 1}),
			want: `phase 1 status="in_progress";phase 2 status="done";plan 1 status="approved"`, eitherOrder: true,
		},
		"a phase's rejection beats its approval": {
			before: reviewedPhase, first: approvePhase, second: rejectPhase, want: `phase 1 status="in_progress"`, conflicts: "status:", eitherOrder: true,
		},
		"new terms void a phase's approval": {
			before: reviewedPhase, first: approvePhase, second: editPhase(1, record.PhaseEdit{Acceptance: &[]string{"works", "is fast"}}),
			want: `phase 1 status="review"`, conflicts: "status:", eitherOrder: true,
		},
		"verdicts add up": {before: submitGated, first: verdict("a", record.Approved), second: verdict("b", record.Approved), want: `plan 2 status="approved"`},
		"a plan's rejection wins": {
			before: submitGated, first: inTurn(verdict("a", record.Approved), verdict("b", record.Approved)), second: verdict("b", record.Rejected),
			want: `plan 2 status="rejected";plan 2 approved_at=null`, conflicts: "status:", eitherOrder: true,
		},
		"a plan's approval counts only in its round": {
			before: submitGated, first: inTurn(verdict("a", record.Approved), verdict("b", record.Approved)), second: inTurn(verdict("b", record.Rejected), submitGated),
			want: `plan 2 status="in_review";plan 2 review_round=2`, conflicts: "status:", eitherOrder: true,
		},
		"a draft cannot relax a review that has begun": {
			first: submitGated,
			second: func(tx *workflow.Tx) error {
				return failure(tx.UpdatePlan(2, record.PlanEdit{ReviewPerspectives: &[]string{}, Review: new(record.ReviewNone)}))
			},
			want: `plan 2 status="in_review";plan 2 review="required";plan 2 review_perspectives=["a","b"]`, conflicts: "field:", eitherOrder: true,
		},
		"an edit keeps a task and its parents": {
			first: func(tx *workflow.Tx) error { return failure(tx.DeletePlan(1, true)) }, second: editTask(3, record.TaskEdit{Title: new("kept")}),
			want: `task 3 title="kept";phase 2 title="Two";plan 1 slug="open"`, conflicts: "deleted:,deleted:,deleted:", eitherOrder: true,
		},
		"phases do not wait for each other": {
			first: editPhase(1, record.PhaseEdit{DependsOn: &[]record.PhaseID{2}}), second: editPhase(2, record.PhaseEdit{DependsOn: &[]record.PhaseID{1}}),
			want: `phase 1 depends_on=[2];phase 2 depends_on=[]`, conflicts: "cycle:",
		},
		"a move that closes a cycle is undone": {
			before: editPhase(2, record.PhaseEdit{DependsOn: &[]record.PhaseID{1}}),
			first:  func(tx *workflow.Tx) error { return failure(tx.AddDep(1, 2)) }, second: func(tx *workflow.Tx) error { return failure(tx.MoveTask(2, 2)) },
			want: `task 2 phase_id=1;task 1 depends_on=[2]`, conflicts: "cycle:",
		},
		"a label that gave way is kept in the conflict": {
			before: link(""), first: link("first"), second: link("second"), want: `task 1 links~"label":"first"`, conflicts: "field:second",
		},
		"a removed link stays away, and its new label is kept in the conflict": {
			before: link("old"), first: func(tx *workflow.Tx) error { return failure(tx.RemoveLink(1)) }, second: link("new"),
			want: `task 1 links=`, conflicts: "deleted:new", eitherOrder: true,
		},
		"a reason that gave way is kept as it was written": {
			first: archive("first"), second: archive(`"second"`), want: `plan 1 outcome_reason="first"`, conflicts: `field:"second"`,
		},
		"an issue follows a split": {
			before: openIssue(1, record.Minor), first: editTask(2, record.TaskEdit{Title: new("other")}), second: split(1), want: `note 1 task_id=51`,
		},
		"a follower follows what the other side added": {
			first: addTask(workflow.NewTask{Phase: 2, FollowPhase: true}), second: addTask(workflow.NewTask{Phase: 1}), want: `task 4 phase_deps=[1,2,51]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if c.run(t); c.eitherOrder {
				c.first, c.second = c.second, c.first
				c.run(t)
			}
		})
	}
}

func (m mergeCase) run(t *testing.T) {
	c := newCrew(t, 2, false)
	c.Must(c.Clones[0].Update("dev", sampleProject))
	if m.before != nil {
		c.Must(c.Clones[0].Update("dev", m.before))
	}
	c.syncAll()
	c.Must(cmp.Or(c.Clones[0].Update("dev", m.first), c.Clones[1].Update("dev", m.second)))
	c.Sync(c.Clones[0])
	var conflicts []string
	for _, conflict := range c.Sync(c.Clones[1]).Conflicts {
		conflicts = append(conflicts, string(conflict.Kind)+":"+conflict.Lost)
	}
	if got := strings.Join(conflicts, ","); got != m.conflicts {
		t.Errorf("the conflicts are %q, want %q", got, m.conflicts)
	}
	c.checkIndex(c.Clones[1])
	c.Sync(c.Clones[0])
	c.Must(c.Clones[0].View(func(v *workflow.View) error {
		for want := range strings.SplitSeq(m.want, ";") {
			words := strings.SplitN(want, " ", 3)
			r, err := state.Load[record.Record](v, words[0]+"s/0/0/"+words[1]+".json")
			c.Must(err)
			at := strings.IndexAny(words[2], "=~")
			if got, value := string(merge.Object(v, r).Get(words[2][:at])), words[2][at+1:]; got != value && (words[2][at] == '=' || !strings.Contains(got, value)) {
				t.Errorf("want %s, got %s", want, got)
			}
		}
		return nil
	}))
}

func TestACopiedMachineBecomesAnotherClone(t *testing.T) {
	t.Parallel()
	c := newCrew(t, 2, false)
	c.Must(c.Clones[0].Update("dev", sampleProject))
	c.syncAll()
	original, err := c.Clones[0].State(state.Key{}).ReadIdentity()
	c.Must(err)
	c.Must(c.Clones[1].State(state.Key{}).KeepIdentity(state.CloneIdentity{Token: original.Token, Fresh: true}))
	for _, want := range []string{"[{task 4 101}]", "[]"} {
		for _, clone := range c.Clones {
			c.Must(clone.Update("dev", addTask(workflow.NewTask{Phase: 1})))
		}
		c.Sync(c.Clones[0])
		if got := fmt.Sprint(c.Sync(c.Clones[1]).Renumbered); got != want {
			t.Errorf("renumbered %s, want %s", got, want)
		}
		c.syncAll()
	}
}

func TestUndoingASplitGivesItsIssuesBack(t *testing.T) {
	t.Parallel()
	c := newCrew(t, 1, false)
	for _, m := range []move{sampleProject, openIssue(1, record.Minor), split(1), undoEarlier(0)} {
		c.Must(c.Clones[0].Update("dev", m))
	}
	c.checkIndex(c.Clones[0])
}
