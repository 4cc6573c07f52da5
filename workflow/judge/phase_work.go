package judge

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// PhaseWork is a phase with the tasks whose work may land.
type PhaseWork struct {
	Phase *record.Phase
	Plan  *record.Plan
	// Tasks holds all but the abandoned, each after those that it builds on.
	Tasks []*record.Task
	// Outside holds the tasks of other phases whose work these build on, in the same order.
	Outside []*record.Task
	// ProjectGates must pass on whatever lands.
	ProjectGates []record.Gate
	// Only is set if this is the work of one task, and not of the whole phase.
	Only record.TaskID
}

// PhaseWorkOf gathers a phase's tasks, finished or not.
func PhaseWorkOf(v *state.View, id record.PhaseID) (*PhaseWork, error) {
	return workOf(v, id, lists.Collect(v.TaskIDsIn(id)))
}

// Reread gathers the same work from a later snapshot.
func (w *PhaseWork) Reread(v *state.View) (*PhaseWork, error) {
	if w.Only != 0 {
		return TaskWorkOf(v, w.Only)
	}
	return PhaseWorkOf(v, w.Phase.ID)
}

// TaskWorkOf gathers one task as if it were alone in its phase, with those there that its change builds on.
func TaskWorkOf(v *state.View, id record.TaskID) (*PhaseWork, error) {
	t, err := v.Task(id)
	if err != nil {
		return nil, err
	}
	ids := []record.TaskID{id}
	for _, row := range v.TaskRows(t.Work.Inherited()) {
		if row.PhaseID == t.PhaseID {
			ids = append(ids, row.ID)
		}
	}
	work, err := workOf(v, t.PhaseID, ids)
	if err == nil {
		work.Only = id
	}
	return work, err
}

func workOf(v *state.View, id record.PhaseID, ids []record.TaskID) (*PhaseWork, error) {
	p, err := v.Phase(id)
	if err != nil {
		return nil, err
	}
	plan, err := v.Plan(p.PlanID)
	if err != nil {
		return nil, err
	}
	project, err := v.Project()
	if err != nil {
		return nil, err
	}
	tasks, err := lists.MapErr(ids, v.Task)
	if err != nil {
		return nil, err
	}
	tasks = slices.DeleteFunc(inWorkOrder(tasks), func(t *record.Task) bool { return t.Status == record.Abandoned })
	var inherited []record.TaskID
	for _, t := range tasks {
		inherited = append(inherited, t.Work.Inherited()...)
	}
	rows := slices.DeleteFunc(v.TaskRows(lists.SortedSet(inherited)), func(row record.TaskRow) bool {
		return row.PhaseID == id || row.Status == record.Abandoned
	})
	outside, err := lists.MapErr(rows, func(row record.TaskRow) (*record.Task, error) { return v.Task(row.ID) })
	return &PhaseWork{
		Phase: p, Plan: plan, Tasks: tasks, Outside: inWorkOrder(outside), ProjectGates: project.Gates,
	}, err
}

// CheckSame refuses a later reading of the phase that has other work or other gates in it.
func (w *PhaseWork) CheckSame(later *PhaseWork) error {
	same := func(a, b *record.Task) bool {
		return a.UID == b.UID && a.HandOff == b.HandOff && record.SameJSON(a.Work, b.Work)
	}
	if slices.EqualFunc(w.Tasks, later.Tasks, same) && slices.Equal(w.Gates(), later.Gates()) {
		return nil
	}
	return record.Conflict.Errorf("the tasks or the gates of phase %d changed meanwhile", w.Phase.ID).
		WithHint("run it again")
}

// Gates lists the commands that must pass on the phase's landing, each once: the project's, then the phase's.
func (w *PhaseWork) Gates() []record.Gate {
	return record.AddCommands(nil, slices.Concat(w.ProjectGates, w.Phase.Gates))
}

// TaskGates lists the commands of the tasks that have a change to land, each once.
func (w *PhaseWork) TaskGates() (gates []record.Gate) {
	for _, t := range w.Tasks {
		if t.Work != nil && !t.Waived() {
			gates = record.AddCommands(gates, t.AllGates())
		}
	}
	return gates
}
