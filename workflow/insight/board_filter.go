package insight

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// A CardFilter narrows a board by what its cards show. The zero value keeps every card.
type CardFilter struct {
	// Agent keeps the tasks that this agent holds, did or is assigned.
	Agent string
	// Words keeps the tasks that have all of these words in their number and title.
	Words string
}

// FilteredColumns returns the columns of [BoardOf] with only the cards that match.
// Each column's total counts its matches, and it lists at most limit of them unless that is zero.
func FilteredColumns(v *workflow.View, tasks record.TaskFilter, cards CardFilter, limit int) ([]BoardColumn, error) {
	if cards == (CardFilter{}) {
		board, err := BoardOf(v, tasks, limit)
		return board.Columns, err
	}
	board, err := BoardOf(v, tasks, 0)
	if err != nil {
		return nil, err
	}
	for i := range board.Columns {
		column := &board.Columns[i]
		column.Tasks = slices.DeleteFunc(column.Tasks, cards.excludes)
		column.Total = len(column.Tasks)
		if limit > 0 && column.Total > limit {
			column.Tasks = column.Tasks[:limit]
		}
	}
	return board.Columns, nil
}

func (f CardFilter) excludes(card Card) bool {
	if f.Agent != "" && f.Agent != card.ClaimedBy && f.Agent != card.Assignee {
		return true
	}
	label := strings.ToLower(fmt.Sprintf("#%d %s", card.ID, card.Title))
	for word := range strings.FieldsSeq(strings.ToLower(f.Words)) {
		if !strings.Contains(label, word) {
			return true
		}
	}
	return false
}
