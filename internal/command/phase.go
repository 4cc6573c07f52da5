package command

import (
	"slices"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

func phaseCommands() []*Command {
	return []*Command{
		change(Spec{
			Path: "phase create", Effect: Write, Summary: "Add a phase to a plan",
			Help:    "With acceptance criteria or gates, the phase needs a review before it is done.",
			Example: `stint phase create --plan mvp --title Schema --acceptance "the migration runs clean"`,
		}, createPhase),
		query(Spec{Path: "phase list", Summary: "List phases with their progress", Example: "stint phase list --plan mvp"}, listPhases),
		query(Spec{Path: "phase show", Summary: "Show a phase with its tasks and reviews", Example: "stint phase show 1"},
			func(_ *Call, v *workflow.View, in *phaseArg) (insight.PhaseDetail, error) {
				return insight.PhaseDetailOf(v, in.ID)
			}),
		change(Spec{Path: "phase update", Effect: Decide, Summary: "Change a phase", Example: "stint phase update 2 --seq 1"},
			func(_ *Call, tx *workflow.Tx, in *phaseUpdateInput) (*record.Phase, error) {
				return tx.UpdatePhase(in.ID, in.edit(in.gateEdit(in.Gates)), in.Status)
			}),
		change(Spec{Path: "phase delete", Effect: Write, Destructive: true, Summary: "Delete a phase and its tasks", Example: "stint phase delete 2"},
			func(_ *Call, tx *workflow.Tx, in *phaseArg) (*record.Phase, error) { return tx.DeletePhase(in.ID) }),
		change(Spec{Path: "phase submit", Effect: Decide, Summary: "Ask for another review of a rejected phase", Example: "stint phase submit 1"},
			func(_ *Call, tx *workflow.Tx, in *phaseArg) (*record.Phase, error) { return tx.SubmitPhase(in.ID) }),
		change(Spec{
			Path: "phase approve", Effect: Decide, Summary: "Accept a phase that is in review", Help: "Its gates must have passed.",
			Example: "stint phase approve 1",
		}, func(_ *Call, tx *workflow.Tx, in *phaseApproveInput) (*record.Phase, error) {
			return tx.ApprovePhase(in.ID, in.Body)
		}),
		change(Spec{
			Path: "phase reject", Effect: Decide, Summary: "Send a phase back for more work",
			Help:    "The rejection past the phase's cap stops it until a person raises the cap or approves.",
			Example: `stint phase reject 1 --body "the form accepts any address"`,
		}, func(_ *Call, tx *workflow.Tx, in *phaseRejectInput) (*record.Phase, error) {
			return tx.RejectPhase(in.ID, in.Body)
		}),
	}
}

type phaseArg struct {
	ID record.PhaseID `in:"id,arg,required" help:"the phase"`
}

type phaseFields struct {
	Title           *string           `in:"title" help:"the phase's title"`
	Description     *string           `in:"description,file" help:"what it delivers"`
	Seq             *int              `in:"seq" help:"its place in the plan"`
	Acceptance      *[]string         `in:"acceptance,whole,file" help:"a criterion for its review; repeat it for more"`
	Deps            *[]record.PhaseID `in:"deps" help:"the phases that must be done first"`
	MaxReviewRounds *int              `in:"max-review-rounds" help:"rejections before a person must decide: 3 by default, at most 5"`
	gateFlag
}

func (f *phaseFields) edit(gates record.GateEdit) record.PhaseEdit {
	return record.PhaseEdit{
		Title: f.Title, Description: f.Description, Seq: f.Seq, Acceptance: f.Acceptance, DependsOn: f.Deps,
		MaxReviewRounds: f.MaxReviewRounds, Gates: gates,
	}
}

type gateFlag struct {
	Gates []record.Gate `in:"gate,whole" help:"add a gate, as KIND:SPEC or KIND@DIR:SPEC; repeat it for more"`
}

type replaceGatesFlags struct {
	ReplaceGates bool   `in:"replace-gates" help:"drop the gates that --gate does not repeat"`
	Reason       string `in:"reason,file" help:"why a gate is replaced, or a claimed task's acceptance, gates or role change"`
}

func (f *replaceGatesFlags) gateEdit(gates []record.Gate) record.GateEdit {
	return record.GateEdit{Add: gates, Replace: f.ReplaceGates, Reason: f.Reason}
}

type phaseCreateInput struct {
	planFlag
	phaseFields
}

func createPhase(c *Call, tx *workflow.Tx, in *phaseCreateInput) (*record.Phase, error) {
	if in.Title == nil {
		return nil, errRequired("--title")
	}
	plan, err := c.requirePlan(tx.View, in.Plan)
	if err != nil {
		return nil, err
	}
	return tx.CreatePhase(plan, in.edit(record.GateEdit{Add: in.Gates}))
}

type phaseListInput struct {
	planFlag
	limitFlag
}

func listPhases(c *Call, v *workflow.View, in *phaseListInput) ([]insight.PhaseSummary, error) {
	plan, err := c.plan(v, in.Plan)
	if err != nil {
		return nil, err
	}
	return take(c, in.Limit, slices.Values(insight.PhaseSummaries(v, plan))), nil
}

type phaseUpdateInput struct {
	phaseArg
	phaseFields
	replaceGatesFlags
	Status *record.PhaseStatus `in:"status" help:"its status"`
}

type phaseApproveInput struct {
	phaseArg
	Body string `in:"body,file" help:"remarks"`
}

type phaseRejectInput struct {
	phaseArg
	Body string `in:"body,required,file" help:"what must change"`
}
