package state

import (
	"slices"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/workflow/record"
)

// A Group is the tasks with consecutive ids whose cells share a strip in each column.
type Group int64

// Task returns the id that a slot of the group stands for.
func (g Group) Task(slot int) record.TaskID {
	return record.TaskID(g)*index.StripSize + record.TaskID(slot)
}

func stripKey(column Column, group Group) string {
	return index.Key(taskStrips, int64(column), int64(group))
}

// An openGroup holds unpacked the strips that are being changed. Changes to many tasks mostly
// come in the order of their ids, so each strip is packed once and not once for each task.
type openGroup struct {
	group Group
	cells [columnCount]*index.Cells // nil for a column that has not changed
}

// putCells brings the columns from one row of a task to the next. A nil row is no task.
func (c Catalog) putCells(id record.TaskID, old, next *record.TaskRow) {
	var was, now [columnCount]string
	if old != nil {
		was = cellsOf(old)
	}
	if next != nil {
		now = cellsOf(next)
	}
	if group := Group(id / index.StripSize); group != c.open.group {
		c.packStrips()
		c.open.group = group
	}
	for column := range columnCount {
		if was[column] == now[column] {
			continue
		}
		if c.open.cells[column] == nil {
			c.open.cells[column] = new(index.Cells)
			strip, _ := c.Get(stripKey(column, c.open.group))
			index.Strip(strip).Unpack(c.open.cells[column])
		}
		c.open.cells[column][id%index.StripSize] = now[column]
	}
}

// packStrips puts the open strips into the index. Whatever reads or saves the columns calls it first.
func (c Catalog) packStrips() {
	for column, cells := range c.open.cells {
		if cells == nil {
			continue
		}
		key := stripKey(Column(column), c.open.group)
		if strip := cells.Pack(); strip != "" {
			c.Set(key, string(strip))
		} else {
			c.Delete(key)
		}
		c.open.cells[column] = nil
	}
}

// Columns reads the columns of a view. It must not outlive a change.
type Columns struct {
	// Groups lists those that have tasks, in order.
	Groups  []Group
	peekers [columnCount]*index.Peeker
}

// ColumnsOf returns the reader of a view's columns.
func ColumnsOf(v *View) *Columns {
	v.catalog.packStrips()
	c := &Columns{Groups: slices.Collect(IDs[Group](v.catalog, index.Key(taskStrips, int64(ExistsColumn))))}
	for column := range c.peekers {
		c.peekers[column] = v.catalog.Peeker()
	}
	return c
}

// Strip returns a group's cells in a column. The next call for that column overwrites them.
func (c *Columns) Strip(column Column, group Group) index.Strip {
	return index.Strip(c.peekers[column].Get(stripKey(column, group)))
}
