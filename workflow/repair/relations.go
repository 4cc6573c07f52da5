package repair

import (
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// MendRelations drops the relations that cannot hold, such as a parent that a version
// without relations has deleted, and breaks each cycle of parents.
func MendRelations(rules *workflow.Tx) error {
	tx := rules.State(state.Key{})
	tx.Describe("repair: drop broken relations")
	var children []record.TaskID
	for _, row := range lists.Collect(tx.Tasks(record.TaskFilter{})) {
		if row.Parent == 0 && row.DuplicateOf == 0 && len(row.Related) == 0 {
			continue
		}
		children = append(children, row.ID)
		if err := tx.EditTask(row.ID, func(t *record.Task) { state.DropBrokenRelations(t, tx.TaskExists) }); err != nil {
			return err
		}
	}
	for _, cycle := range tx.ParentCycles(children) {
		if err := tx.EditTask(cycle[0], func(t *record.Task) { t.Parent = 0 }); err != nil {
			return err
		}
	}
	return nil
}
