package state

import (
	"math"
	"strings"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/workflow/record"
)

// A Column holds one field of every task, apart from the others, so that a query reads only the
// fields that it names. Its cells are texts that sort as their values do. The empty cell is no value.
type Column int64

// The columns. A change to them, or to their cells, needs a new catalogVersion.
const (
	ExistsColumn   Column = iota
	PositionColumn        // the order of a list: by plan, phase and seq
	PlanColumn
	PhaseColumn
	StatusColumn
	RoleColumn
	TypeColumn
	PriorityColumn
	AssigneeColumn
	HolderColumn
	CreatorColumn
	LabelsColumn // in lower case, each between two of [LabelMark]
	DueColumn
	EstimateColumn
	CreatedColumn
	UpdatedColumn
	ClosedColumn
	DeferColumn
	ParentColumn
	DuplicateColumn
	TitleColumn // in lower case

	columnCount
)

// LabelMark parts the labels in a cell. No label has it, since it is not valid UTF-8.
const LabelMark = "\xff"

// NumberCell returns the cell for an id or a time in Unix milliseconds. Zero is no value.
func NumberCell[N ~int64](n N) string {
	if n == 0 {
		return ""
	}
	return index.Key(0, max(int64(n), 0))[1:]
}

// PriorityCell returns the cell for a priority.
func PriorityCell(p record.Priority) string { return string(rune('1' + p - record.Low)) }

// EstimateCell returns the cell for an estimate, which counts seconds so that 1d equals 8h.
func EstimateCell(e record.Estimate) string {
	if e == "" {
		return ""
	}
	hours, _ := e.Hours()
	return NumberCell(1 + int64(math.Round(hours*3600)))
}

// cellsOf returns a task's cell in each column.
func cellsOf(r *record.TaskRow) [columnCount]string {
	cells := [columnCount]string{
		ExistsColumn:    "y",
		PositionColumn:  index.Key(0, int64(r.PlanID), int64(r.PhaseSeq), int64(r.PhaseID), int64(r.Seq))[1:],
		PlanColumn:      NumberCell(r.PlanID),
		PhaseColumn:     NumberCell(r.PhaseID),
		StatusColumn:    string(r.Status),
		RoleColumn:      string(r.Role),
		TypeColumn:      r.Type,
		PriorityColumn:  PriorityCell(r.Priority),
		AssigneeColumn:  r.Assignee,
		CreatorColumn:   r.Creator,
		DueColumn:       string(r.Due),
		EstimateColumn:  EstimateCell(r.Estimate),
		CreatedColumn:   NumberCell(r.CreatedMS),
		UpdatedColumn:   NumberCell(r.UpdatedMS),
		ClosedColumn:    NumberCell(r.ClosedMS),
		DeferColumn:     NumberCell(r.DeferUntilMS),
		ParentColumn:    NumberCell(r.Parent),
		DuplicateColumn: NumberCell(r.DuplicateOf),
		TitleColumn:     strings.ToLower(r.Title),
	}
	if r.Held() {
		cells[HolderColumn] = r.ClaimedBy
	}
	if len(r.Labels) > 0 {
		var labels strings.Builder
		for _, label := range r.Labels {
			labels.WriteString(LabelMark)
			labels.WriteString(strings.ToLower(label))
		}
		labels.WriteString(LabelMark)
		cells[LabelsColumn] = labels.String()
	}
	return cells
}
