package transfer

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// FollowFile imports a file that has a name. If a plan came from it before, that gets what is new in it.
func FollowFile(tx *workflow.Tx, spec *PlanSpec) (*ImportResult, error) {
	known, err := planFrom(tx.View, spec.File)
	if err != nil {
		return nil, err
	}
	return ImportPlan(tx, spec, known != nil || spec.Slug != "")
}

// planFrom returns the latest plan that was imported from a file and not given up, or nil.
func planFrom(v *workflow.View, file string) (*record.Plan, error) {
	if file == "" {
		return nil, nil
	}
	return latestPlan(v, func(p *record.Plan) bool { return p.File == file })
}

func latestPlan(v *workflow.View, wanted func(*record.Plan) bool) (*record.Plan, error) {
	for _, row := range slices.Backward(lists.Collect(v.Plans())) {
		p, err := v.Plan(row.ID)
		if err != nil || wanted(p) && !p.GivenUp() {
			return p, err
		}
	}
	return nil, nil
}

// followsFile reports a merge of another tool's file into the plan that came from it.
func (im *planImport) followsFile() bool {
	return im.result.MergeResult != nil && im.spec.Foreign && im.spec.File != "" && im.spec.File == im.result.Plan.File
}

// followEdits matches a file whose tasks were numbered anew, or whose phases were reworded. A title that
// only one task has counts for more than its number, and a phase is the one that holds its tasks.
func (c *planContents) followEdits(spec *PlanSpec) {
	stored, written := map[string][]record.TaskRow{}, map[string][]string{}
	phaseOf := map[record.TaskID]record.PhaseID{}
	for _, row := range c.tasks {
		stored[row.Title] = append(stored[row.Title], row)
		phaseOf[row.ID] = row.PhaseID
	}
	for _, phase := range spec.Phases {
		for i := range phase.Tasks {
			written[phase.Tasks[i].Title] = append(written[phase.Tasks[i].Title], phase.Tasks[i].Key)
		}
	}
	renumbered := map[string]record.TaskID{}
	for title, keys := range written {
		if rows := stored[title]; len(rows) == 1 && len(keys) == 1 && rows[0].Key != keys[0] {
			delete(c.byKey, rows[0].Key)
			renumbered[keys[0]] = rows[0].ID
		}
	}
	for key, id := range renumbered {
		c.byKey[key] = id
	}
	c.byTitle = nil
	c.phasesByTitle = map[string][]record.PhaseRow{}
	free := slices.Clone(c.phases)
	for _, phase := range spec.Phases {
		title := strings.TrimSpace(phase.Title)
		at := slices.IndexFunc(free, func(row record.PhaseRow) bool {
			return row.Title == title ||
				slices.ContainsFunc(phase.Tasks, func(t TaskSpec) bool { return phaseOf[c.byKey[t.Key]] == row.ID })
		})
		if at >= 0 {
			c.phasesByTitle[title] = append(c.phasesByTitle[title], free[at])
			free = slices.Delete(free, at, at+1)
		}
	}
}
