package transfer

import (
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// check refuses records that do not fit together, or that would pass a gate
// without its review. An unedited export vouches for the plans that it brings
// whole: their terms may have changed since their tasks were finished.
func (r *restoration) check() error {
	faults := r.CheckChanges()
	if faults != nil {
		return faults.Err()
	}
	for _, line := range r.lines {
		id := record.PlanOf(line.record)
		if id == 0 || r.plans[id] && !r.export.edited {
			continue
		}
		plan, err := r.Plan(id)
		if err != nil {
			return err
		}
		if problem := skippedGate(line.record, plan); problem != "" {
			faults.Add(record.NameAt(line.record.StorePath()), "%s", problem)
		}
		if t, isTask := line.record.(*record.Task); isTask && t.Status == record.Done {
			if err := r.judgeRestored(t, &faults); err != nil {
				return err
			}
		}
	}
	return faults.Err()
}

// judgeRestored checks that a done task was reviewed. If its change has not landed
// yet, it must also meet every other condition for being done.
func (r *restoration) judgeRestored(t *record.Task, faults *record.Faults) error {
	obstacles, err := judge.DoneTask(r.View, t)
	for _, o := range obstacles {
		if o.Kind == record.WhyReview {
			faults.Add(record.NameAt(t.StorePath()), "it is done without a review")
		} else if t.Unlanded() {
			faults.Add(record.NameAt(t.StorePath()), "it is done, but %s", o)
		}
	}
	return err
}

func skippedGate(r record.Record, plan *record.Plan) string {
	switch r := r.(type) {
	case *record.Plan:
		if r.ApprovedAt != nil && r.GateStatus() != record.PlanApproved {
			return "it was approved without the approval of each perspective"
		}
	case *record.Phase:
		if r.Status == record.PhaseDone && r.NeedsReview() && r.ReviewedBy == "" {
			return "it is done without its acceptance review"
		}
	case *record.Task:
		if (r.Status == record.InProgress || r.Status == record.InReview) && plan.ApprovedAt == nil {
			return "work on it has begun, in a plan that was never approved"
		}
	}
	return ""
}
