package workflow

import (
	"cmp"
	"slices"

	"github.com/stint/stint/internal/lib/index"
)

// InboxSlug names the plan that takes the tasks of someone who works alone.
const InboxSlug = "inbox"

// A NewTask describes a task to create.
type NewTask struct {
	TaskEdit
	// Phase is where it goes. If that is zero it goes to the last phase of Plan,
	// then beside FoundIn, and otherwise to the inbox.
	Phase PhaseID
	Plan  PlanID
	// Inbox sends it there even if it was found in a task. The inbox is made on demand.
	Inbox     bool
	FoundIn   TaskID
	DependsOn []TaskID
	// PhaseDeps adds a dependency on each task now in the previous phase, and
	// FollowPhase also on each one that is added there later.
	PhaseDeps, FollowPhase bool
}

// CreateTask adds a task, at the end of its phase unless it has a seq.
func (tx *Tx) CreateTask(n NewTask) (*Task, error) {
	phase, err := tx.homeFor(n)
	if err != nil {
		return nil, err
	}
	if n.Plan != 0 && n.Plan != phase.PlanID {
		return nil, Invalid.Errorf("phase %d belongs to plan %d, not to plan %d", phase.ID, phase.PlanID, n.Plan).WithHint("stint phase list --plan %d", n.Plan)
	}
	t, err := tx.draftTask(phase, tx.nextSeq(phase.ID), n.TaskEdit)
	if err != nil {
		return nil, err
	}
	t.FoundIn, t.DependsOn = n.FoundIn, sortedSet(n.DependsOn)
	if _, err := loadEach(t.DependsOn, tx.TaskRow); err != nil {
		return nil, err
	}
	if n.PhaseDeps || n.FollowPhase {
		tx.dependOnPreviousPhase(t, phase, n.FollowPhase)
	}
	if t.ID, err = nextID[TaskID](tx, "task"); err != nil {
		return nil, err
	}
	if err := tx.saveTask(t, Created, ""); err != nil {
		return nil, err
	}
	tx.describeTask("create", t)
	return t, tx.settleIn(t)
}

// draftTask builds a task that has no id yet.
func (tx *Tx) draftTask(phase PhaseRow, seq int, edit TaskEdit) (*Task, error) {
	none := []string{}
	t := &Task{
		UID: newToken(), PlanID: phase.PlanID, PhaseID: phase.ID, Seq: seq, Role: Developer, Status: Todo,
		Scope: none, Locks: none, Labels: none, Skills: none, Docs: none, DependsOn: []TaskID{}, CreatedAt: tx.now,
	}
	return t, tx.applyTaskEdit(t, edit)
}

// settleIn does what follows from a task's arrival in its phase.
func (tx *Tx) settleIn(t *Task) error {
	if err := tx.leadFollowers(t); err != nil {
		return err
	}
	if err := tx.resume(t, false); err != nil {
		return err
	}
	return tx.checkAcyclic(node{task: t.ID})
}

func (v *View) nextSeq(phase PhaseID) int {
	row, _ := v.catalog.task(last(v.catalog.taskIDsOf(phase)))
	return row.Seq + 1
}

func (tx *Tx) homeFor(n NewTask) (PhaseRow, error) {
	var origin TaskRow
	if n.FoundIn != 0 {
		var err error
		if origin, err = tx.TaskRow(n.FoundIn); err != nil {
			return PhaseRow{}, err
		}
	}
	if id := cmp.Or(n.Phase, origin.PhaseID); n.Phase != 0 || id != 0 && n.Plan == 0 && !n.Inbox {
		return tx.PhaseRow(id)
	}
	plan, title := n.Plan, "Tasks"
	if plan == 0 {
		var err error
		if plan, err = tx.inbox(); err != nil {
			return PhaseRow{}, err
		}
		title = "Inbox"
	}
	if phase := last(tx.Phases(plan)); phase.ID != 0 {
		return phase, nil
	}
	phase, err := tx.CreatePhase(plan, PhaseEdit{Title: &title})
	if err != nil {
		return PhaseRow{}, err
	}
	return phase.Row(), nil
}

func (tx *Tx) inbox() (PlanID, error) {
	if id, ok := tx.catalog.planWithSlug(InboxSlug); ok {
		if row, _ := tx.catalog.plan(id); row.Status == PlanAbandoned {
			return 0, Invalid.Errorf("the inbox was abandoned; once it has another slug, stint makes a new one").
				WithHint("stint plan update %s --slug %[1]s-%d", InboxSlug, id)
		}
		return id, nil
	}
	p, err := tx.CreatePlan(PlanEdit{Title: new("Inbox"), Slug: new(InboxSlug), Review: new(ReviewNone), Status: new(PlanApproved)}, "")
	if err != nil {
		return 0, err
	}
	return p.ID, nil
}

// dependOnPreviousPhase does nothing in a plan's first phase.
func (v *View) dependOnPreviousPhase(t *Task, phase PhaseRow, follow bool) {
	var previous PhaseID
	for row := range v.Phases(phase.PlanID) {
		if row.ID == phase.ID {
			break
		}
		previous = row.ID
	}
	if follow {
		t.Follows = previous
	}
	for id := range v.catalog.taskIDsOf(previous) {
		if _, explicit := slices.BinarySearch(t.DependsOn, id); !explicit {
			t.PhaseDeps = append(t.PhaseDeps, id)
		}
	}
	slices.Sort(t.PhaseDeps)
	t.DependsOn = sortedSet(slices.Concat(t.DependsOn, t.PhaseDeps))
}

func (v *View) followersOf(phase PhaseID) ([]*Task, error) {
	return loadEach(collect(ids[TaskID](v.catalog, index.Key(followers, int64(phase)))), v.Task)
}

// leadFollowers makes the unfinished tasks that follow t's phase depend on t.
func (tx *Tx) leadFollowers(t *Task) error {
	tasks, err := tx.followersOf(t.PhaseID)
	for _, follower := range tasks {
		if follower.Status.Finished() || follower.ID == t.ID || slices.Contains(follower.DependsOn, t.ID) {
			continue
		}
		follower.PhaseDeps = sortedSet(append(follower.PhaseDeps, t.ID))
		err = cmp.Or(err, tx.addEdge(follower, t.ID))
	}
	return err
}

func (tx *Tx) dropFollowers(phase PhaseID) error {
	tasks, err := tx.followersOf(phase)
	for _, t := range tasks {
		t.Follows = 0
		err = cmp.Or(err, tx.saveTask(t, Updated, "follows_phase"))
	}
	return err
}
