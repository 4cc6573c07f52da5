package state

import (
	"iter"
	"slices"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

func (c Catalog) indexTask(t *record.Task) { c.putTasks(t) }

func (c Catalog) unindexTask(t *record.Task) {
	if old, ok := c.task(t.ID); ok {
		taskEntries(&old, func(key, _ string) { c.Delete(key) })
		c.count(classOf(&old), -1)
		c.putCells(t.ID, &old, nil)
		c.Delete(index.Key(TaskRows, int64(t.ID)))
		c.Delete(index.Key(leftChanges, int64(t.ID)))
		c.indexFiles(t.ID, nil)
	}
}

// putTasks adds up the changes to the counts, and makes each once.
func (c Catalog) putTasks(tasks ...*record.Task) {
	steps := map[taskClass]int{}
	for _, t := range tasks {
		row := t.Row()
		old, known := c.putRow(&row)
		if known {
			steps[old]--
		}
		if known || t.Work != nil || len(t.Links) > 0 { // a plain new task needs no look-up, which speeds up imports
			c.indexCheckout(t)
			c.indexFiles(t.ID, filesChangedBy(t))
		}
		steps[classOf(&row)]++
	}
	for class, step := range steps {
		c.count(class, step)
	}
}

// putRow touches only the entries that differ from the task's old ones, so a
// heartbeat costs the same however many dependencies the task has.
func (c Catalog) putRow(row *record.TaskRow) (was taskClass, known bool) {
	phase, _ := c.phase(row.PhaseID)
	row.PhaseSeq = phase.Seq
	stale := map[string]string{}
	old, known := c.task(row.ID)
	if known {
		taskEntries(&old, func(key, value string) { stale[key] = value })
		c.putCells(row.ID, &old, row)
	} else {
		c.putCells(row.ID, nil, row)
	}
	taskEntries(row, func(key, value string) {
		if was, had := stale[key]; !had || was != value {
			c.Set(key, value)
		}
		delete(stale, key)
	})
	for key := range stale {
		c.Delete(key)
	}
	c.Set(index.Key(TaskRows, int64(row.ID)), index.Pack(row, record.RowColumns))
	return classOf(&old), known
}

func (c Catalog) task(id record.TaskID) (record.TaskRow, bool) {
	return lookup(c, index.Key(TaskRows, int64(id)), unpackTask)
}

// Tasks yields the rows of the ids that exist.
func (c Catalog) Tasks(ids iter.Seq[record.TaskID]) iter.Seq[record.TaskRow] {
	return func(yield func(record.TaskRow) bool) {
		for id := range ids {
			if row, ok := c.task(id); ok && !yield(row) {
				return
			}
		}
	}
}

func (c Catalog) taskIDsOf(phase record.PhaseID) iter.Seq[record.TaskID] {
	return IDs[record.TaskID](c, index.Key(phaseTasks, int64(phase)))
}

func (c Catalog) tasksOf(phase record.PhaseID) iter.Seq[record.TaskRow] {
	return c.Tasks(c.taskIDsOf(phase))
}

// TaskRow returns one task as a list shows it.
func (v *View) TaskRow(id record.TaskID) (record.TaskRow, error) {
	row, ok := v.LookupTask(id)
	if !ok {
		return row, missing("task", id)
	}
	return row, nil
}

// TaskRows returns the rows of those ids that exist.
func (v *View) TaskRows(ids []record.TaskID) []record.TaskRow {
	return lists.Collect(v.catalog.Tasks(slices.Values(ids)))
}

func unpackTask(value string) record.TaskRow { return index.Unpack(value, record.RowColumns) }

// taskEntries yields what the catalog's other tables hold for the row.
func taskEntries(r *record.TaskRow, yield func(key, value string)) {
	id := int64(r.ID)
	yield(index.Key(phaseTasks, int64(r.PhaseID), int64(r.Seq), id), "")
	if r.Status == record.Todo {
		position := index.Key(queue, int64(record.Urgent-r.Priority), int64(r.PlanID), int64(r.PhaseSeq),
			int64(r.PhaseID), int64(r.Seq), id)
		yield(position, string(r.Role))
		if r.Assignee != "" {
			yield(assignedPrefix(r.Assignee)+position, packInt(id))
		}
	} else if !r.Status.Finished() {
		yield(index.Key(activeTasks, id), "")
	}
	for _, dep := range r.DependsOn {
		yield(index.Key(dependents, int64(dep), id), "")
	}
	relationEntries(r, yield)
	if r.Follows != 0 {
		yield(index.Key(followers, int64(r.Follows), id), "")
	}
	if r.HasCommands {
		yield(index.Key(withCommands, id, 0), record.Owner{Task: r.ID}.StorePath())
	}
	for _, link := range r.Links {
		yield(index.Key(linkOwners, int64(link)), packInt(id))
	}
}

func assignedPrefix(agent string) string { return index.Key(assignedQueue) + agent + "\x00" }

// indexCheckout notes where a task last left a change, if anywhere.
func (c Catalog) indexCheckout(t *record.Task) {
	key := index.Key(leftChanges, int64(t.ID))
	if works := t.LeftInCheckout(); len(works) > 0 {
		c.Set(key, works[len(works)-1].Origin)
	} else if _, listed := c.Get(key); listed {
		c.Delete(key)
	}
}
