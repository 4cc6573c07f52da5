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
	// Phase is where it goes. If that is zero it goes to the last phase of Plan,
	// then beside FoundIn, and otherwise to the inbox.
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

// CreateTask adds a task, at the end of its phase unless it has a seq.
func (tx *Tx) CreateTask(n NewTask) (*record.Task, error) {
	phase, err := tx.phaseFor(n)
	if err != nil {
		return nil, err
	}
	if n.Plan != 0 && n.Plan != phase.PlanID {
		return nil, record.Invalid.Errorf("phase %d belongs to plan %d, not to plan %d",
			phase.ID, phase.PlanID, n.Plan).
			WithRemedy(remedy.ListPhases(n.Plan))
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
	if err := tx.raw.SaveTask(t, event.Created, nil); err != nil {
		return nil, err
	}
	tx.raw.DescribeTask("create", t)
	return t, rollup.SettleIn(tx.raw, t)
}

func (tx *Tx) phaseFor(n NewTask) (record.PhaseRow, error) {
	var origin record.TaskRow
	if n.FoundIn != 0 {
		var err error
		origin, err = tx.TaskRow(n.FoundIn)
		if err != nil {
			return record.PhaseRow{}, err
		}
	}
	if id := cmp.Or(n.Phase, origin.PhaseID); n.Phase != 0 || id != 0 && n.Plan == 0 && !n.Inbox {
		return tx.PhaseRow(id)
	}
	plan, title := n.Plan, "Tasks"
	if plan == 0 {
		var err error
		plan, err = tx.inbox()
		if err != nil {
			return record.PhaseRow{}, err
		}
		title = "Inbox"
	}
	p, err := tx.Plan(plan)
	if err != nil {
		return record.PhaseRow{}, err
	}
	if phase := lists.Last(tx.Phases(plan)); phase.ID != 0 && !p.Lead.WorksThrough(phase.ID, tx.Now()) {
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
