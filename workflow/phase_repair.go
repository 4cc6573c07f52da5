package workflow

import (
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// RepairLabel marks the tasks that [Tx.RepairPhase] adds.
const RepairLabel = "repair"

// IsRepair reports whether [Tx.RepairPhase] has added a task.
func IsRepair(t *record.Task) bool { return slices.Contains(t.Labels, RepairLabel) }

// RepairPhase adds a task that mends what is wrong with a phase as a whole, such as a gate that fails only on
// its combined work. The task builds on all that work, and must pass the phase's failed gates and any others
// that are given. A phase takes one repair more than its cap of review rounds.
func (tx *Tx) RepairPhase(id record.PhaseID, reason string, gates ...record.Gate) (*record.Task, error) {
	p, err := tx.Phase(id)
	if err != nil {
		return nil, err
	}
	if err := record.RequireText("reason", reason); err != nil {
		return nil, err
	}
	var done []record.TaskID
	repairs := 0
	for row := range tx.TasksIn(id) {
		if slices.Contains(row.Labels, RepairLabel) {
			repairs++
		}
		if row.Status == record.Done && row.Role != record.Committer {
			done = append(done, row.ID)
		}
	}
	if repairs > p.MaxReviewRounds {
		return nil, record.Invalid.Errorf("%d repairs have not mended the phase, and a person must decide: %s",
			repairs, record.Gist(reason)).
			WithRemedy(remedy.ChoosePhaseCap(id))
	}
	for _, e := range p.Evidence {
		if !e.Passed && e.Run != nil {
			gates = record.AddCommands(gates, []record.Gate{e.Gate})
			reason += fmt.Sprintf("\n\n$ %s\n%s", e.Run.Command, tx.WithOutput(&e).Run.Output)
		}
	}
	t, err := tx.CreateTask(NewTask{
		Phase:     id,
		DependsOn: done,
		TaskEdit: record.TaskEdit{
			Title:       new(fmt.Sprintf("Repair phase %d: %s", id, p.Title)),
			Description: &reason,
			Acceptance:  new("What the description reports is mended at its cause, and no test or gate is loosened."),
			Scope:       new(scopeOf(tx.TaskRows(done))),
			Labels:      &[]string{RepairLabel},
		},
	})
	if err != nil {
		return nil, err
	}
	t.Gates = gates // which are copies, and so not made trusted
	return t, tx.raw.Put(t)
}

// scopeOf returns all that some tasks touch, or nothing if that is not known of one.
func scopeOf(rows []record.TaskRow) (scope []string) {
	for _, row := range rows {
		if len(row.Scope) == 0 {
			return nil
		}
		scope = append(scope, row.Scope...)
	}
	return lists.SortedSet(scope)
}

// ReviseRepair takes from a repair the gates that its plan and the project no longer have. If that leaves
// none, there is nothing to mend, and the task is abandoned.
func (tx *Tx) ReviseRepair(id record.TaskID) error {
	t, err := tx.Task(id)
	if err != nil {
		return err
	}
	plan, err := tx.Plan(t.PlanID)
	if err != nil {
		return err
	}
	survey, err := judge.Survey(tx.View, plan)
	if err != nil {
		return err
	}
	kept := slices.DeleteFunc(slices.Clone(t.Gates), func(g record.Gate) bool {
		return !slices.ContainsFunc(survey.Gates, g.SameCommand)
	})
	switch len(kept) {
	case len(t.Gates):
		return nil
	case 0:
		_, err = tx.Abandon(id, "The gates that it was to mend are gone.")
		return err
	}
	t.Gates = kept
	tx.raw.DescribeTask("update", t)
	return tx.raw.SaveTask(t, event.Updated, event.Edited("gates"))
}
