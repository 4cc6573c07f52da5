package workflow

// check refuses records that do not fit together, or that would pass a gate
// without its review. An unedited export vouches for the plans that it brings
// whole: their terms may have changed since their tasks were finished.
func (r *restoration) check() error {
	faults := r.CheckChanges()
	if faults != nil {
		return faults.Err()
	}
	for _, line := range r.lines {
		id := planOf(line.record)
		if id == 0 || r.plans[id] && !r.export.edited {
			continue
		}
		plan, err := r.Plan(id)
		if err != nil {
			return err
		}
		if problem := skippedGate(line.record, plan); problem != "" {
			faults.Add(nameAt(line.record.path()), "%s", problem)
		}
		if t, isTask := line.record.(*Task); isTask && t.Status == Done {
			if err := r.judgeRestored(t, &faults); err != nil {
				return err
			}
		}
	}
	return faults.Err()
}

// judgeRestored asks of any done task that it was reviewed, and of one with a change to land all the rest too.
func (r *restoration) judgeRestored(t *Task, faults *Faults) error {
	obstacles, err := r.judgeDone(t)
	for _, o := range obstacles {
		if o.Kind == WhyReview {
			faults.Add(nameAt(t.path()), "it is done without a review")
		} else if t.Unlanded() {
			faults.Add(nameAt(t.path()), "it is done, but %s", o)
		}
	}
	return err
}

func planOf(r record) PlanID {
	switch r := r.(type) {
	case *Plan:
		return r.ID
	case *Phase:
		return r.PlanID
	case *Task:
		return r.PlanID
	}
	return 0
}

func skippedGate(r record, plan *Plan) string {
	switch r := r.(type) {
	case *Plan:
		if r.ApprovedAt != nil && r.gateStatus() != PlanApproved {
			return "it was approved without the approval of each perspective"
		}
	case *Phase:
		if r.Status == PhaseDone && r.NeedsReview() && r.ReviewedBy == "" {
			return "it is done without its acceptance review"
		}
	case *Task:
		if (r.Status == InProgress || r.Status == InReview) && plan.ApprovedAt == nil {
			return "work on it has begun, in a plan that was never approved"
		}
	}
	return ""
}
