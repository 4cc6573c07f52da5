package plans

import (
	"slices"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

func phaseCommands() []*command.Command {
	return []*command.Command{
		command.Change(command.Spec{
			Path: "phase create", Effect: command.Write, Summary: "Add a phase to a plan",
			Help:    "With acceptance criteria or gates, the phase needs a review before it is done.",
			Example: `stint phase create --plan mvp --title Schema --acceptance "the migration runs clean"`,
		}, createPhase),
		command.Query(command.Spec{
			Path:    "phase list",
			Summary: "List phases with their progress",
			Example: "stint phase list --plan mvp",
		}, listPhases),
		command.Query(command.Spec{
			Path:    "phase show",
			Summary: "Show a phase with its tasks and reviews",
			Example: "stint phase show 1",
		}, func(_ *command.Call, v *workflow.View, in *input.PhaseArg) (insight.PhaseDetail, error) {
			return insight.PhaseDetailOf(v, in.ID)
		}),
		command.Change(command.Spec{
			Path:    "phase update",
			Effect:  command.Decide,
			Summary: "Change a phase",
			Example: "stint phase update 2 --seq 1",
		}, updatePhase),
		endPhaseCommand(),
		command.Change(command.Spec{
			Path:        "phase delete",
			Effect:      command.Write,
			Destructive: true,
			Summary:     "Delete a phase and its tasks",
			Example:     "stint phase delete 2",
		}, func(_ *command.Call, tx *workflow.Tx, in *input.PhaseArg) (*record.Phase, error) {
			return tx.DeletePhase(in.ID)
		}),
		command.Change(command.Spec{
			Path:    "phase submit",
			Effect:  command.Decide,
			Summary: "Ask for another review of a rejected phase",
			Example: "stint phase submit 1",
		}, func(_ *command.Call, tx *workflow.Tx, in *input.PhaseArg) (*record.Phase, error) {
			return tx.SubmitPhase(in.ID)
		}),
		command.Change(command.Spec{
			Path:    "phase approve",
			Effect:  command.Decide,
			Summary: "Accept a phase that is in review",
			Help:    "Its gates must have passed.",
			Example: "stint phase approve 1",
		}, func(_ *command.Call, tx *workflow.Tx, in *phaseApproveInput) (*record.Phase, error) {
			return tx.ApprovePhase(in.ID, in.Body)
		}),
		command.Change(command.Spec{
			Path: "phase reject", Effect: command.Decide, Summary: "Send a phase back for more work",
			Help:    "The rejection past the phase's cap stops it until a person raises the cap or approves.",
			Example: `stint phase reject 1 --body "the form accepts any address"`,
		}, func(_ *command.Call, tx *workflow.Tx, in *phaseRejectInput) (*record.Phase, error) {
			return tx.RejectPhase(in.ID, in.Body)
		}),
		command.ChangeTask(command.Spec{
			Path: "phase repair", Effect: command.Write, Summary: "Add a task that mends a phase as a whole",
			Help: "The task builds on all the phase's finished work, and must pass the phase's gates that have failed. " +
				"A phase takes one repair more than its cap of review rounds.",
			Example: `stint phase repair 1 --reason "the form and the API disagree on the field's name"`,
		}, func(_ *command.Call, tx *workflow.Tx, in *phaseRepairInput) (*record.Task, error) {
			return tx.RepairPhase(in.ID, in.Reason)
		}),
	}
}

type phaseRepairInput struct {
	input.PhaseArg
	input.ReasonFlag
}

type phaseFields struct {
	Title           *string           `in:"title" help:"the phase's title"`
	Description     *string           `in:"description,file" help:"what it delivers"`
	Seq             *int              `in:"seq" help:"its place in the plan"`
	Start           *record.Date      `in:"start" help:"its first day, which makes it a sprint"`
	End             *string           `in:"end" help:"its last day, or its length such as 2w"`
	Acceptance      *[]string         `in:"acceptance,whole,file" help:"a criterion for its review; repeat it for more"`
	Deps            *[]record.PhaseID `in:"deps" help:"the phases that must be done first"`
	MaxReviewRounds *int              `in:"max-review-rounds" help:"rejections before a person must decide: 3 by default, at most 5"`
	input.GateFlag
}

// edit returns the edit of a phase that has started on some day, or on none.
func (f *phaseFields) edit(tx *workflow.Tx, started record.Date, gates record.GateEdit) (edit record.PhaseEdit, err error) {
	edit = record.PhaseEdit{
		Title: f.Title, Description: f.Description, Seq: f.Seq, Acceptance: f.Acceptance, DependsOn: f.Deps,
		Start: f.Start, MaxReviewRounds: f.MaxReviewRounds, Gates: gates,
	}
	if f.End != nil {
		record.Assign(&started, f.Start)
		edit.End = new(record.Date)
		*edit.End, err = lastDay(*f.End, started, tx.Now())
	}
	return edit, err
}

type phaseCreateInput struct {
	input.PlanFlag
	phaseFields
}

func createPhase(c *command.Call, tx *workflow.Tx, in *phaseCreateInput) (*record.Phase, error) {
	if in.Title == nil {
		return nil, command.MissingParam("--title")
	}
	plan, err := c.RequirePlan(tx.View, in.Plan)
	if err != nil {
		return nil, err
	}
	edit, err := in.edit(tx, "", record.GateEdit{Add: in.Gates})
	if err != nil {
		return nil, err
	}
	return tx.CreatePhase(plan, edit)
}

type phaseListInput struct {
	input.PlanFlag
	input.LimitFlag
}

func listPhases(c *command.Call, v *workflow.View, in *phaseListInput) ([]insight.PhaseSummary, error) {
	plan, err := c.Plan(v, in.Plan)
	if err != nil {
		return nil, err
	}
	return command.Take(c, in.Limit, slices.Values(insight.PhaseSummaries(v, plan))), nil
}

type phaseUpdateInput struct {
	input.PhaseArg
	phaseFields
	input.ReplaceGatesFlags
	Status *record.PhaseStatus `in:"status" help:"its status"`
}

func updatePhase(_ *command.Call, tx *workflow.Tx, in *phaseUpdateInput) (*record.Phase, error) {
	row, _ := tx.LookupPhase(in.ID) // the rule refuses one that is missing
	edit, err := in.edit(tx, row.Start, in.GateEdit(in.Gates))
	if err != nil {
		return nil, err
	}
	return tx.UpdatePhase(in.ID, edit, in.Status)
}

type phaseApproveInput struct {
	input.PhaseArg
	Body string `in:"body,file" help:"remarks"`
}

type phaseRejectInput struct {
	input.PhaseArg
	Body string `in:"body,required,file" help:"what must change"`
}
