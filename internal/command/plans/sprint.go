package plans

import (
	"cmp"
	"time"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/lib/when"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// lastDay reads --end. A length counts from the sprint's first day, or else from today.
func lastDay(end string, start record.Date, now time.Time) (record.Date, error) {
	length, isLength := when.Duration(end)
	day, ok := record.ParseDate(end, now)
	switch {
	case end == "":
		return "", nil
	case !ok:
		return "", record.Usage.Errorf("--end must be a date, a weekday or a length such as 2w, not %.40q", end)
	case isLength && length > 0:
		return cmp.Or(start, record.DateOf(now)).Plus(int(length/(24*time.Hour)) - 1), nil
	}
	return day, nil
}

func endPhaseCommand() *command.Command {
	return command.Define(command.Spec{
		Path: "phase end", Effect: command.Decide, Summary: "End a sprint, list its leftovers, and carry them over",
		Help: "Today becomes its last day, unless that has passed. --carry moves the unfinished tasks to the sprint " +
			"that starts next, and adds one of the same length if there is none.",
		Example: "stint phase end 1 --dry-run\nstint phase end 1 --carry",
	}, endPhase)
}

type phaseEndInput struct {
	input.PhaseArg
	Carry  bool           `in:"carry" help:"move the unfinished tasks to the next sprint"`
	To     record.PhaseID `in:"to" help:"move them to this phase"`
	DryRun bool           `in:"dry-run" help:"show what would happen, and change nothing"`
}

func (in *phaseEndInput) OnlyReads() bool { return in.DryRun }

type endedPhase struct {
	record.PhaseRow
	workflow.Leftovers
}

func endPhase(c *command.Call, in *phaseEndInput) (endedPhase, error) {
	return command.UpdateOrPreview(c, in.DryRun, func(tx *workflow.Tx) (endedPhase, error) {
		p, left, err := tx.EndSprint(in.ID, workflow.Carry{To: in.To, Next: in.Carry})
		if err != nil {
			return endedPhase{}, err
		}
		if len(left.Tasks) > 0 && left.CarriedTo == nil {
			c.Notice("it keeps %s; stint phase end %d --carry moves them to the next sprint",
				text.Count(len(left.Tasks), "unfinished task"), p.ID)
		}
		if to := left.CarriedTo; len(left.Tasks) > 0 && to != nil {
			c.Notice("the leftovers move to phase %d, %s", to.ID, to.Title)
		}
		return endedPhase{p.Row(), left}, nil
	})
}

func archiveCommand() *command.Command {
	return command.Define(command.Spec{
		Path: "plan archive", Effect: command.Decide, Summary: "End a plan that was not completed, and list its leftovers",
		Example: `stint plan archive mvp --reason "superseded by v2"`,
	}, func(c *command.Call, in *planArchiveInput) (archivedPlan, error) {
		return command.UpdateOrPreview(c, in.DryRun, func(tx *workflow.Tx) (archivedPlan, error) { return archivePlan(c, tx, in) })
	})
}

type planArchiveInput struct {
	planReasonInput
	CarryTo string `in:"carry-to" help:"move its unfinished tasks to this plan"`
	DryRun  bool   `in:"dry-run" help:"show what would happen, and change nothing"`
}

func (in *planArchiveInput) OnlyReads() bool { return in.DryRun }

type archivedPlan struct {
	*record.Plan
	workflow.Leftovers
}

func archivePlan(c *command.Call, tx *workflow.Tx, in *planArchiveInput) (out archivedPlan, err error) {
	id, err := tx.FindPlan(in.Plan)
	if err != nil {
		return out, err
	}
	var to record.PlanID
	if in.CarryTo != "" {
		if to, err = tx.FindPlan(in.CarryTo); err != nil {
			return out, err
		}
	}
	if out.Plan, out.Leftovers, err = tx.EndPlan(id, to, in.Reason); err != nil {
		return out, err
	}
	tellLeftovers(c, tx.View, out.Plan)
	if to != 0 && len(out.Tasks) > 0 {
		c.Notice("the leftovers move to plan %s", in.CarryTo)
	}
	return out, nil
}

// tellLeftovers says that a plan has ended with unfinished tasks, if it has.
func tellLeftovers(c *command.Call, v *workflow.View, p *record.Plan) {
	if open := v.PlanCounts(p.ID, "").Unfinished(); open > 0 && p.Status.Ended() {
		c.Notice("the plan keeps %s, which no agent is given; stint task update --query 'plan:%s is:open' --plan OTHER moves them",
			text.Count(open, "unfinished task"), p.Slug)
	}
}
