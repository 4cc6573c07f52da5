package workflow

import (
	"cmp"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// InboxSlug names the plan that takes the tasks of someone who works alone.
const InboxSlug = "inbox"

// A NewTask describes a task to create.
type NewTask struct {
	record.TaskEdit
	Relations
	// Phase is where it goes. If that is zero it goes to the last phase of Plan,
	// then beside FoundIn or its parent, and otherwise to the imported backlog or the inbox.
	Phase record.PhaseID
	Plan  record.PlanID
	// Inbox sends it there even if it was found in a task. The inbox is made on demand.
	Inbox     bool
	FoundIn   record.TaskID
	DependsOn []record.TaskID
	// PhaseDeps adds a dependency on each task now in the previous phase, and
	// FollowPhase also on each one that is added there later.
	PhaseDeps, FollowPhase bool
}

// Beside returns the task whose phase the new one joins, if nothing else says where it goes.
func (n NewTask) Beside() record.TaskID {
	if n.FoundIn == 0 && n.Parent != nil {
		return *n.Parent
	}
	return n.FoundIn
}

// CreateTask adds a task, at the end of its phase unless it has a seq.
func (tx *Tx) CreateTask(n NewTask) (*record.Task, error) {
	phase, err := tx.phaseFor(n)
	if err != nil {
		return nil, err
	}
	if err := checkPhaseIn(phase, n.Plan); err != nil {
		return nil, err
	}
	t, err := tx.raw.DraftTask(phase, tx.NextSeq(phase.ID), n.TaskEdit)
	if err != nil {
		return nil, err
	}
	t.FoundIn = n.FoundIn
	t.DependsOn = lists.SortedSet(n.DependsOn)
	if _, err := lists.MapErr(t.DependsOn, tx.TaskRow); err != nil {
		return nil, err
	}
	if n.PhaseDeps || n.FollowPhase {
		dependOnPreviousPhase(tx.View, t, phase, n.FollowPhase)
	}
	t.ID, err = state.NextID[record.TaskID](tx.raw, "task")
	if err != nil {
		return nil, err
	}
	if err := tx.relate(t, n.Relations); err != nil {
		return nil, err
	}
	if err := tx.raw.SaveTask(t, event.Created, nil); err != nil {
		return nil, err
	}
	tx.raw.DescribeTask("create", t)
	if err := rollup.SettleIn(tx.raw, t); err != nil {
		return nil, err
	}
	return t, tx.moveWait(t, 0)
}

// checkPhaseIn refuses a phase of another plan than the one that was named, if any was.
func checkPhaseIn(phase record.PhaseRow, plan record.PlanID) error {
	if plan == 0 || plan == phase.PlanID {
		return nil
	}
	return record.Invalid.Errorf("phase %d belongs to plan %d, not to plan %d", phase.ID, phase.PlanID, plan).
		WithRemedy(remedy.ListPhases(plan))
}

func (tx *Tx) phaseFor(n NewTask) (record.PhaseRow, error) {
	var origin record.TaskRow
	if beside := n.Beside(); beside != 0 {
		var err error
		origin, err = tx.TaskRow(beside)
		if err != nil {
			return record.PhaseRow{}, err
		}
	}
	if id := cmp.Or(n.Phase, origin.PhaseID); n.Phase != 0 || id != 0 && n.Plan == 0 && !n.Inbox {
		return tx.phaseOrBacklog(id, n.Phase != 0 || n.Parent != nil)
	}
	if n.Plan != 0 {
		return tx.lastPhase(n.Plan)
	}
	plan, err := tx.defaultPlan(n.Inbox)
	if err != nil {
		return record.PhaseRow{}, err
	}
	return tx.lastPhase(plan)
}

// defaultPlan returns the [SoleBacklog], and else the inbox.
func (tx *Tx) defaultPlan(inboxOnly bool) (record.PlanID, error) {
	if inboxOnly {
		return tx.inbox()
	}
	if id, err := SoleBacklog(tx.View); id != 0 || err != nil {
		return id, err
	}
	return tx.inbox()
}

// SoleBacklog returns the project's backlog, if it has just one that is worked without reviews, and else zero.
func SoleBacklog(v *View) (record.PlanID, error) {
	var backlogs []record.PlanID
	for row := range v.Plans() {
		if row.Status != record.PlanApproved {
			continue
		}
		p, err := v.Plan(row.ID)
		if err != nil {
			return 0, err
		}
		if p.IsBacklog() && p.Review == record.ReviewNone {
			backlogs = append(backlogs, p.ID)
		}
	}
	if len(backlogs) != 1 {
		return 0, nil
	}
	return backlogs[0], nil
}

// phaseOrBacklog returns a phase, unless it is a finished one of a backlog and the caller did not choose it.
func (tx *Tx) phaseOrBacklog(id record.PhaseID, chosen bool) (record.PhaseRow, error) {
	phase, err := tx.PhaseRow(id)
	if err != nil || chosen || phase.Status != record.PhaseDone {
		return phase, err
	}
	p, err := tx.Plan(phase.PlanID)
	if err != nil || !p.IsBacklog() {
		return phase, err
	}
	return tx.lastPhase(p.ID)
}

// lastPhase returns the phase that takes a plan's new tasks, and adds one if need be.
func (tx *Tx) lastPhase(plan record.PlanID) (record.PhaseRow, error) {
	p, err := tx.Plan(plan)
	if err != nil {
		return record.PhaseRow{}, err
	}
	title := "Tasks"
	phases := lists.Collect(tx.Phases(plan))
	switch {
	case p.Slug == InboxSlug:
		title = "Inbox"
	case p.IsBacklog(): // its other phases are epics, milestones and sprints
		title = record.BacklogPhase
		phases = slices.DeleteFunc(phases, func(phase record.PhaseRow) bool { return phase.Title != title })
	}
	if phase := lists.Last(slices.Values(phases)); phase.ID != 0 && !p.Lead.WorksThrough(phase.ID, tx.Now()) {
		return phase, nil
	}
	phase, err := tx.CreatePhase(plan, record.PhaseEdit{Title: &title})
	if err != nil {
		return record.PhaseRow{}, err
	}
	return phase.Row(), nil
}

func (tx *Tx) inbox() (record.PlanID, error) {
	if id, ok := tx.LookupSlug(InboxSlug); ok {
		if row, _ := tx.LookupPlan(id); row.Status == record.PlanAbandoned {
			return 0, record.Invalid.Errorf("the inbox was abandoned; once it has another slug, stint makes a new one").
				WithHint("stint plan update %s --slug %[1]s-%d", InboxSlug, id)
		}
		return id, nil
	}
	p, err := tx.CreatePlan(record.PlanEdit{
		Title:  new("Inbox"),
		Slug:   new(InboxSlug),
		Review: new(record.ReviewNone),
		Status: new(record.PlanApproved),
	}, "")
	if err != nil {
		return 0, err
	}
	return p.ID, nil
}

// dependOnPreviousPhase does nothing in a plan's first phase.
func dependOnPreviousPhase(v *View, t *record.Task, phase record.PhaseRow, follow bool) {
	var previous record.PhaseID
	for row := range v.Phases(phase.PlanID) {
		if row.ID == phase.ID {
			break
		}
		previous = row.ID
	}
	if follow {
		t.Follows = previous
	}
	for id := range v.TaskIDsIn(previous) {
		if _, explicit := slices.BinarySearch(t.DependsOn, id); !explicit {
			t.PhaseDeps = append(t.PhaseDeps, id)
		}
	}
	slices.Sort(t.PhaseDeps)
	t.DependsOn = lists.SortedSet(slices.Concat(t.DependsOn, t.PhaseDeps))
}
