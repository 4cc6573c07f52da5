package record

import (
	"slices"
)

// A TaskFilter picks tasks. A zero field picks all; the others must all match.
type TaskFilter struct {
	Plan     PlanID
	Phase    PhaseID
	Statuses []TaskStatus // any of these
	Role     Role
	Labels   []string // all of these
	Holder   string
	FieldFilter
}

func (f *TaskFilter) Matches(row *TaskRow) bool {
	return (f.Plan == 0 || row.PlanID == f.Plan) &&
		(f.Phase == 0 || row.PhaseID == f.Phase) &&
		(len(f.Statuses) == 0 || slices.Contains(f.Statuses, row.Status)) &&
		(f.Role == "" || row.Role == f.Role) &&
		hasAll(row.Labels, f.Labels) &&
		(f.Holder == "" || row.Held() && row.ClaimedBy == f.Holder) &&
		f.matches(row)
}
