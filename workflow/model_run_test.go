package workflow_test

import (
	"flag"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/repair"
	"github.com/stint/stint/workflow/schedule"
	"github.com/stint/stint/workflow/undo"
)

// TestRulesAgreeWithTheModel runs random commands on a real store and on the
// model, and then undoes random ones. For a longer search, give
// -rapid.checks=N -rapid.seed=0.
func TestRulesAgreeWithTheModel(t *testing.T) {
	defaultFlag(t, "rapid.seed", "1")
	defaultFlag(t, "rapid.checks", "10")
	defaultFlag(t, "rapid.steps", "150")
	defaultFlag(t, "rapid.nofailfile", "true")
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		r := newModelRun(t, root)
		t.Repeat(r.actions())
		for range 15 {
			r.undoAny()
		}
		r.checkCatalogs()
	})
}

// defaultFlag sets a flag for one test, unless the command line has.
func defaultFlag(t *testing.T, name, value string) {
	if f := flag.Lookup(name); !slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "-"+name) }) {
		old := f.Value.String()
		t.Cleanup(func() { _ = f.Value.Set(old) })
		_ = f.Value.Set(value)
	}
}

type modelRun struct {
	*model
	t       *rapid.T
	tracker *workflow.Tracker
	commits []gitstore.ID
}

func newModelRun(t *rapid.T, root string) *modelRun {
	r := &modelRun{t: t, model: emptyModel()}
	r.now = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	dir, err := os.MkdirTemp(root, "")
	r.must(err)
	r.must(exec.Command("git", "init", "--bare", "--template=", dir).Run())
	repo, err := gitstore.RepoAt(dir)
	r.must(err)
	r.tracker = workflow.Open(repo, workflow.Options{Now: func() time.Time { return r.now }})
	t.Cleanup(func() { _, _ = r.tracker.Close(), os.RemoveAll(dir) })
	_, _, err = r.tracker.Init("planner", "model", "")
	r.must(err)
	for range rapid.IntRange(1, 2).Draw(t, "plans") {
		r.addPlan()
	}
	return r
}

func emptyModel() *model {
	return &model{Plans: map[record.PlanID]*modelPlan{}, Phases: map[record.PhaseID]*modelPhase{}, Tasks: map[record.TaskID]*modelTask{}, Issues: map[record.NoteID]*modelIssue{}}
}

func (r *modelRun) must(err error) {
	if r.t.Helper(); err != nil {
		r.t.Fatal(err)
	}
}

func (r *modelRun) flip(label string) bool { return rapid.Bool().Draw(r.t, label) }

func pickKey[ID ~int64, V any](r *modelRun, label string, from map[ID]V) ID {
	if len(from) == 0 {
		r.t.Skip("no", label)
	}
	return rapid.SampledFrom(slices.Sorted(maps.Keys(from))).Draw(r.t, label)
}

// do runs a rule, which must be refused with a code that the model allows, or else not at all.
func do[Out any](r *modelRun, actor string, want refusals, rule func(*workflow.Tx) (Out, error)) (out Out, done bool) {
	err := r.tracker.Update(actor, func(tx *workflow.Tx) (err error) {
		out, err = rule(tx)
		return err
	})
	if r.t.Helper(); (err != nil || len(want) > 0) && !slices.Contains(want, record.CodeOf(err)) {
		r.t.Fatalf("the rule said %q %v, and the model %v", record.CodeOf(err), err, want)
	}
	r.noteCommit()
	return out, err == nil
}

func (r *modelRun) noteCommit() {
	tip, _, err := r.tracker.Store().Len()
	r.must(err)
	r.commits = slices.Compact(append(r.commits, tip))
}

func (r *modelRun) addPlan() {
	plan, edit := &modelPlan{Status: record.PlanDraft, solo: r.flip("solo"), gated: r.flip("gated")}, record.PlanEdit{Title: new("Plan")}
	if plan.solo {
		edit.Review = new(record.ReviewNone)
	}
	if plan.gated {
		edit.ReviewPerspectives = &[]string{"security"}
	}
	p, _ := do(r, "planner", nil, func(tx *workflow.Tx) (*record.Plan, error) { return tx.CreatePlan(edit, "") })
	r.Plans[p.ID] = plan
	for range rapid.IntRange(1, 2).Draw(r.t, "phases") {
		phase, edit := &modelPhase{Status: record.PhaseTodo, plan: p.ID, reviewed: r.flip("reviewed")}, record.PhaseEdit{Title: new("Phase")}
		if phase.reviewed {
			edit.Acceptance = &[]string{"it works"}
		}
		created, _ := do(r, "planner", nil, func(tx *workflow.Tx) (*record.Phase, error) { return tx.CreatePhase(p.ID, edit) })
		r.Phases[created.ID] = phase
		r.addTask(created.ID)
	}
}

func (r *modelRun) addTask(phase record.PhaseID) {
	t := &modelTask{Phase: phase, role: rapid.SampledFrom([]record.Role{record.Developer, record.Tester}).Draw(r.t, "role"), cap: rapid.IntRange(0, 1).Draw(r.t, "cap")}
	if len(r.Tasks) > 0 && r.flip("depends") {
		t.Deps = []record.TaskID{pickKey(r, "on", r.Tasks)}
	}
	n := workflow.NewTask{Phase: phase, DependsOn: t.Deps, TaskEdit: record.TaskEdit{Title: new("Task"), Role: &t.role, MaxReviewRounds: &t.cap}}
	do(r, "planner", r.createTask(t), func(tx *workflow.Tx) (*record.Task, error) { return tx.CreateTask(n) })
}

// act has an agent use one of its commands on a task.
func (r *modelRun) act(verb string, id record.TaskID, agent string) {
	t, on := r.Tasks[id], record.TaskID(0)
	run := func(want refusals, rule func(*workflow.Tx) (*record.Task, error)) bool {
		before := r.commits[len(r.commits)-1]
		_, done := do(r, agent, want, rule)
		if t.Holder == agent && r.commits[len(r.commits)-1] != before {
			t.beat = r.now
		}
		return done
	}
	if verb == "depend" || verb == "undepend" {
		on = pickKey(r, "on", r.Tasks)
	}
	switch r.t.Logf("%s: %s task %d", agent, verb, id); verb {
	case "claim":
		run(r.claim(t, agent), func(tx *workflow.Tx) (*record.Task, error) { return tx.Claim(id, "") })
	case "release":
		run(r.release(t, agent), func(tx *workflow.Tx) (*record.Task, error) { return tx.Release(id, "", false) })
	case "heartbeat":
		run(r.heartbeat(t, agent), func(tx *workflow.Tx) (*record.Task, error) { return tx.Heartbeat(id, "") })
	case "hand off":
		run(r.handOff(t, agent), func(tx *workflow.Tx) (*record.Task, error) { return tx.SetStatus(id, record.InReview) })
	case "approve":
		run(r.approve(id, agent), func(tx *workflow.Tx) (*record.Task, error) { return tx.ApproveTask(id, "") })
	case "reject":
		run(r.reject(t), func(tx *workflow.Tx) (*record.Task, error) { return tx.RejectTask(id, "no") })
	case "done":
		run(r.done(id, agent), func(tx *workflow.Tx) (*record.Task, error) { return tx.FinishTask(id, nil) })
	case "block":
		run(r.stop(t, record.Blocked, agent), func(tx *workflow.Tx) (*record.Task, error) { return tx.SetStatus(id, record.Blocked) })
	case "abandon":
		run(r.stop(t, record.Abandoned, agent), func(tx *workflow.Tx) (*record.Task, error) { return tx.SetStatus(id, record.Abandoned) })
	case "unblock":
		run(r.unblock(t, agent), func(tx *workflow.Tx) (*record.Task, error) { return tx.SetStatus(id, record.InProgress) })
	case "reopen":
		run(r.reopen(t), func(tx *workflow.Tx) (*record.Task, error) { return tx.Reopen(id, "again", record.Minor) })
	case "depend":
		run(rewire(r.model, &t.Deps, on), func(tx *workflow.Tx) (*record.Task, error) { return tx.AddDep(id, on) })
	case "undepend":
		run(r.removeDep(t, on), func(tx *workflow.Tx) (*record.Task, error) { return tx.RemoveDep(id, on) })
	}
}

func (r *modelRun) agent() string {
	return rapid.SampledFrom([]string{"ann", "bob", "cy"}).Draw(r.t, "agent")
}

// advance takes a task's next step, without which few runs would reach a rollup.
func (r *modelRun) advance() {
	id := pickKey(r, "task", r.Tasks)
	next := map[record.TaskStatus]string{record.Todo: "claim", record.InProgress: "hand off", record.InReview: "approve", record.Blocked: "unblock", record.Abandoned: "reopen"}
	r.act(next[r.Tasks[id].Status], id, r.agent())
}

func (r *modelRun) anyVerb() {
	verbs := []string{"claim", "release", "heartbeat", "hand off", "approve", "reject", "done", "block", "abandon", "unblock", "reopen", "depend", "undepend"}
	r.act(rapid.SampledFrom(verbs).Draw(r.t, "verb"), pickKey(r, "task", r.Tasks), r.agent())
}

func (r *modelRun) reviewPlan() {
	id := pickKey(r, "plan", r.Plans)
	switch p := r.Plans[id]; rapid.IntRange(0, 3).Draw(r.t, "step") {
	case 0, 1:
		do(r, "planner", r.submitPlan(p), func(tx *workflow.Tx) (*record.Plan, error) { return tx.SubmitPlan(id) })
		fallthrough
	case 2:
		if r.flip("approved") {
			do(r, "sec", r.judgePlan(p, record.PlanApproved), func(tx *workflow.Tx) (*record.Plan, error) { return tx.ApprovePlan(id, "security", "") })
		}
	default:
		do(r, "sec", r.judgePlan(p, record.PlanRejected), func(tx *workflow.Tx) (*record.Plan, error) { return tx.RejectPlan(id, "security", "no") })
	}
}

func (r *modelRun) reviewPhase() {
	id := pickKey(r, "phase", r.Phases)
	switch p, step := r.Phases[id], rapid.IntRange(0, 2).Draw(r.t, "step"); {
	case step == 0:
		do(r, "cy", r.approvePhase(id), func(tx *workflow.Tx) (*record.Phase, error) { return tx.ApprovePhase(id, "") })
	case step == 1 && p.rejections < record.DefaultPhaseRounds:
		do(r, "cy", r.rejectPhase(p), func(tx *workflow.Tx) (*record.Phase, error) { return tx.RejectPhase(id, "no") })
	default:
		do(r, "planner", r.submitPhase(id), func(tx *workflow.Tx) (*record.Phase, error) { return tx.SubmitPhase(id) })
	}
}

func (r *modelRun) restructure() {
	switch phase, step := pickKey(r, "phase", r.Phases), rapid.IntRange(0, 4).Draw(r.t, "step"); {
	case step == 3:
		p, on := r.Phases[phase], pickKey(r, "on", r.Phases)
		edit := record.PhaseEdit{DependsOn: new(append(slices.Clone(p.Deps), on)), Seq: new(int(on))}
		do(r, "planner", rewire(r.model, &p.Deps, on), func(tx *workflow.Tx) (*record.Phase, error) { return tx.UpdatePhase(phase, edit, nil) })
	case step == 4 || len(r.Tasks) > 5:
		id := pickKey(r, "task", r.Tasks)
		r.deleteTask(id)
		do(r, "planner", nil, func(tx *workflow.Tx) (*record.Task, error) {
			tx.ActFor(workflow.Standing{Admin: true})
			return tx.DeleteTask(id)
		})
	default:
		r.addTask(phase)
	}
}

func (r *modelRun) toggleIssue() {
	if len(r.Issues) > 0 && r.flip("resolve") {
		id := pickKey(r, "issue", r.Issues)
		r.resolve(id)
		do(r, "qa", nil, func(tx *workflow.Tx) (*record.Note, error) { return tx.ResolveIssue(id, record.Fixed, "") })
		return
	}
	issue := &modelIssue{pickKey(r, "task", r.Tasks), rapid.SampledFrom([]record.Severity{record.Blocker, record.Major}).Draw(r.t, "severity")}
	n, _ := do(r, "qa", nil, func(tx *workflow.Tx) (*record.Note, error) {
		return tx.OpenIssue(record.NewNote{Task: issue.Task, Kind: record.ReviewNote, Severity: issue.Severity, Body: "look"})
	})
	r.Issues[n.ID] = issue
}

func (r *modelRun) passTime() {
	r.now = r.now.Add(record.ClaimTTL * 2 / 3)
	r.reclaim(record.ClaimTTL)
	do(r, "planner", nil, func(tx *workflow.Tx) ([]workflow.Loss, error) { return tx.Reclaim(record.ClaimTTL) })
}

func (r *modelRun) actions() map[string]func(*rapid.T) {
	actions := map[string]func(*rapid.T){}
	for name, action := range map[string]func(){
		"": r.compare, "advance": r.advance, "advance again": r.advance, "advance once more": r.advance, "any verb": r.anyVerb, "any verb again": r.anyVerb,
		"review plan": r.reviewPlan, "review phase": r.reviewPhase, "restructure": r.restructure, "issue": r.toggleIssue, "pass time": r.passTime,
	} {
		actions[name] = func(*rapid.T) { action() }
	}
	return actions
}

// observe reads the store into the exported fields of a model.
func (r *modelRun) observe() (seen *model, ready []record.TaskID) {
	r.must(r.tracker.View(func(v *workflow.View) error {
		seen, ready = emptyModel(), nil
		for p := range v.Plans() {
			seen.Plans[p.ID] = &modelPlan{Status: p.Status}
		}
		for p := range v.Phases(0) {
			seen.Phases[p.ID] = &modelPhase{Status: p.Status, Deps: p.DependsOn, plan: p.PlanID}
		}
		for t := range v.Tasks(record.TaskFilter{}) {
			seen.Tasks[t.ID] = &modelTask{Phase: t.PhaseID, Status: t.Status, Holder: t.ClaimedBy, Deps: t.DependsOn}
		}
		for t := range schedule.Ready(v, record.TaskFilter{}) {
			ready = append(ready, t.ID)
		}
		issues, err := v.Issues(record.IssueFilter{Open: true})
		for _, n := range issues {
			if n.Severity != record.Minor {
				seen.Issues[n.ID] = &modelIssue{n.TaskID, n.Severity}
			}
		}
		return err
	}))
	slices.Sort(ready)
	return seen, ready
}

func (r *modelRun) compare() {
	seen, ready := r.observe()
	if diff := cmp.Diff(r.model, seen, cmpopts.IgnoreUnexported(model{}, modelPlan{}, modelPhase{}, modelTask{}), cmpopts.EquateEmpty()); diff != "" {
		r.t.Fatalf("-model +store:\n%s", diff)
	}
	if want := r.ready(); !slices.Equal(ready, want) {
		r.t.Fatalf("ready are %v, and in the model %v", ready, want)
	}
}

// undoAny undoes one of the later commits. Whether or not it may, nothing passes a gate and the store stays sound.
func (r *modelRun) undoAny() {
	before, _ := r.observe()
	commit := r.commits[len(r.commits)-1-rapid.IntRange(0, len(r.commits)-1).Draw(r.t, "back")]
	err := r.tracker.Update("cy", func(tx *workflow.Tx) error {
		undo, err := undo.Commit(tx, commit)
		r.t.Logf("undo %q: %v", undo.Subject, err)
		return err
	})
	if !slices.Contains([]record.Code{"", record.Conflict, record.Invalid, record.PlanNotApproved}, record.CodeOf(err)) {
		r.t.Fatal(err)
	}
	r.noteCommit()
	after, _ := r.observe()
	r.checkNothingPassed(before, after)
	faults, err := repair.CheckRecords(r.tracker)
	if r.must(err); faults != nil {
		r.t.Fatal(faults)
	}
}

func (r *modelRun) checkNothingPassed(before, after *model) {
	approved := func(p *modelPlan) bool { return p.Status == record.PlanApproved || p.Status == record.PlanArchived }
	for id, t := range after.Tasks {
		was, plan, phase := before.Tasks[id], after.planOf(t), after.Phases[t.Phase]
		switch {
		case was != nil && was.Status != record.Done && t.Status == record.Done:
			r.t.Fatalf("task %d became done", id)
		case t.Holder != "" && (!approved(plan) || phase.Status == record.PhaseTodo):
			r.t.Fatalf("task %d was claimed, in a phase that is %s of a plan that is %s", id, phase.Status, plan.Status)
		case !t.finished() && (plan.Status == record.PlanArchived || r.Phases[t.Phase].reviewed && (phase.Status == record.PhaseDone || phase.Status == record.PhaseInReview)):
			r.t.Fatalf("task %d is %s, in a phase that is %s of a plan that is %s", id, t.Status, phase.Status, plan.Status)
		}
	}
	for id, p := range after.Phases {
		if was := before.Phases[id]; was != nil && r.Phases[id].reviewed && was.Status != record.PhaseDone && p.Status == record.PhaseDone {
			r.t.Fatalf("phase %d became done", id)
		}
	}
	for id, p := range after.Plans {
		if was := before.Plans[id]; was != nil && !approved(was) && approved(p) {
			r.t.Fatalf("plan %d became approved", id)
		}
	}
}

// checkCatalogs compares every entry of the catalog that the writes kept with
// one built from nothing, and that with ones caught up from other commits.
func (r *modelRun) checkCatalogs() {
	wrong, err := repair.CheckIndexes(r.tracker)
	if r.must(err); wrong != nil {
		r.t.Fatal("the catalog that the writes kept is not the one that the records give")
	}
	commit := rapid.SampledFrom(r.commits)
	for range 4 {
		from, to := commit.Draw(r.t, "from"), commit.Draw(r.t, "to")
		if diff := cmp.Diff(r.catalogThrough(to), r.catalogThrough(from, to)); diff != "" {
			r.t.Fatalf("-rebuilt +caught up:\n%s", diff)
		}
	}
}

// catalogThrough starts from nothing, and catches up with each commit in turn.
func (r *modelRun) catalogThrough(commits ...gitstore.ID) map[string]string {
	c, from := state.Catalog{Index: r.tracker.State(state.Key{}).CatalogCache.New()}, gitstore.ID("")
	for _, commit := range commits {
		snapshot, err := r.tracker.Store().At(commit)
		r.must(err)
		v := state.NewView(r.tracker.State(state.Key{}), snapshot)
		r.must(c.CatchUp(v, from))
		from = commit
	}
	return maps.Collect(c.Scan(""))
}
