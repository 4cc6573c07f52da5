package workflow

import (
	"iter"
	"slices"
	"time"

	"github.com/stint/stint/internal/lib/index"
)

// A TaskLine is what a list shows of a task.
type TaskLine struct {
	ID        TaskID     `json:"id"`
	PlanID    PlanID     `json:"plan_id"`
	PhaseID   PhaseID    `json:"phase_id"`
	Title     string     `json:"title"`
	Status    TaskStatus `json:"status"`
	Role      Role       `json:"role"`
	Priority  int        `json:"priority"`
	ClaimedBy string     `json:"claimed_by"`
	Assignee  string     `json:"assignee,omitempty"`
	Labels    []string   `json:"labels,omitempty"`
	Capped    bool       `json:"capped,omitempty"`
}

// A TaskRow is a task as the catalog has it: its line, and all that scheduling
// needs. It costs far less than a [Task].
type TaskRow struct {
	TaskLine
	Seq       int      `json:"-"`
	Key       string   `json:"-"`
	Scope     []string `json:"-"`
	Locks     []string `json:"-"`
	DependsOn []TaskID `json:"-"`
	// HasCommands is set if the task has an acceptance check or gates.
	HasCommands bool `json:"-"`

	phaseDeps []TaskID
	follows   PhaseID
	links     []LinkID
	phaseSeq  int
	// In Unix milliseconds, or zero.
	heartbeat, deferUntil int64
}

// Held reports whether an agent holds the task now.
func (r *TaskRow) Held() bool { return r.ClaimedBy != "" && !r.Status.Finished() }

// HeartbeatAt returns the holder's last sign of life.
func (r *TaskRow) HeartbeatAt() time.Time { return time.UnixMilli(r.heartbeat).UTC() }

// Row returns the task as a list shows it.
func (t *Task) Row() TaskRow {
	row := TaskRow{
		TaskLine: TaskLine{t.ID, t.PlanID, t.PhaseID, t.Title, t.Status, t.Role, t.Priority, t.ClaimedBy, t.Assignee, t.Labels, t.Capped},
		Seq:      t.Seq, Key: t.Key, Scope: t.Scope, Locks: t.Locks, DependsOn: t.DependsOn, HasCommands: len(t.AllGates()) > 0,
		phaseDeps: t.PhaseDeps, follows: t.Follows, heartbeat: millis(t.HeartbeatAt), deferUntil: millis(t.DeferUntil),
	}
	for _, link := range t.Links {
		row.links = append(row.links, link.ID)
	}
	return row
}

func millis(t *time.Time) int64 {
	if t == nil {
		return 0
	}
	return t.UnixMilli()
}

// pack writes the fields in the order of their declaration.
func (r *TaskRow) pack() string {
	w := make(index.Writer, 0, 256)
	w.Int(int64(r.ID), int64(r.PlanID), int64(r.PhaseID))
	w.Text(r.Title, string(r.Status), string(r.Role))
	w.Int(int64(r.Priority - lowestPriority))
	w.Text(r.ClaimedBy, r.Assignee)
	w.Texts(r.Labels)
	w.Bool(r.Capped)
	w.Int(int64(r.Seq))
	w.Text(r.Key)
	w.Texts(r.Scope)
	w.Texts(r.Locks)
	index.WriteInts(&w, r.DependsOn)
	w.Bool(r.HasCommands)
	index.WriteInts(&w, r.phaseDeps)
	w.Int(int64(r.follows))
	index.WriteInts(&w, r.links)
	w.Int(int64(r.phaseSeq), r.heartbeat, r.deferUntil)
	return string(w)
}

func unpackTask(value string) TaskRow {
	r := index.Reader(value)
	return TaskRow{
		TaskLine{
			TaskID(r.Int()), PlanID(r.Int()), PhaseID(r.Int()), r.Text(), TaskStatus(r.Text()), Role(r.Text()),
			int(r.Int()) + lowestPriority, r.Text(), r.Text(), r.Texts(), r.Bool(),
		},
		int(r.Int()), r.Text(), r.Texts(), r.Texts(), index.ReadInts[TaskID](&r), r.Bool(),
		index.ReadInts[TaskID](&r), PhaseID(r.Int()), index.ReadInts[LinkID](&r), int(r.Int()), r.Int(), r.Int(),
	}
}

// entries yields what the catalog's other tables hold for the row.
func (r *TaskRow) entries(yield func(key, value string)) {
	id := int64(r.ID)
	yield(index.Key(phaseTasks, int64(r.PhaseID), int64(r.Seq), id), "")
	if r.Status == Todo {
		turn := index.Key(queue, int64(highestPriority-r.Priority), int64(r.PlanID), int64(r.phaseSeq), int64(r.PhaseID), int64(r.Seq), id)
		yield(turn, string(r.Role))
		if r.Assignee != "" {
			yield(assignedPrefix(r.Assignee)+turn, packInt(id))
		}
	} else if !r.Status.Finished() {
		yield(index.Key(activeTasks, id), "")
	}
	for _, dep := range r.DependsOn {
		yield(index.Key(dependents, int64(dep), id), "")
	}
	if r.follows != 0 {
		yield(index.Key(followers, int64(r.follows), id), "")
	}
	if r.HasCommands {
		yield(index.Key(withCommands, id, 0), Owner{Task: r.ID}.path())
	}
	for _, link := range r.links {
		yield(index.Key(linkOwners, int64(link)), packInt(id))
	}
}

func assignedPrefix(agent string) string { return index.Key(assignedQueue) + agent + "\x00" }

func (t *Task) index(c catalog) { c.putTasks(t) }

func (t *Task) unindex(c catalog) {
	if old, ok := c.task(t.ID); ok {
		old.entries(func(key, _ string) { c.Delete(key) })
		c.count(old.class(), -1)
		c.Delete(index.Key(taskRows, int64(t.ID)))
		c.Delete(index.Key(leftChanges, int64(t.ID)))
	}
}

// putTasks adds up the changes to the counts, and makes each once.
func (c catalog) putTasks(tasks ...*Task) {
	steps := map[taskClass]int{}
	for _, t := range tasks {
		row := t.Row()
		old, known := c.putRow(&row)
		if known {
			steps[old]--
		}
		if known || t.Work != nil || len(t.Links) > 0 { // which spares an import a look-up for each task
			t.indexCheckout(c)
		}
		steps[row.class()]++
	}
	for class, step := range steps {
		c.count(class, step)
	}
}

// putRow touches only the entries that differ from the task's old ones, so a
// heartbeat costs the same however many dependencies the task has.
func (c catalog) putRow(row *TaskRow) (was taskClass, known bool) {
	phase, _ := c.phase(row.PhaseID)
	row.phaseSeq = phase.Seq
	stale := map[string]string{}
	old, known := c.task(row.ID)
	if known {
		old.entries(func(key, value string) { stale[key] = value })
	}
	row.entries(func(key, value string) {
		if was, had := stale[key]; !had || was != value {
			c.Set(key, value)
		}
		delete(stale, key)
	})
	for key := range stale {
		c.Delete(key)
	}
	c.Set(index.Key(taskRows, int64(row.ID)), row.pack())
	return old.class(), known
}

func (c catalog) task(id TaskID) (TaskRow, bool) {
	return lookup(c, index.Key(taskRows, int64(id)), unpackTask)
}

// tasks yields the rows of the ids that exist.
func (c catalog) tasks(ids iter.Seq[TaskID]) iter.Seq[TaskRow] {
	return func(yield func(TaskRow) bool) {
		for id := range ids {
			if row, ok := c.task(id); ok && !yield(row) {
				return
			}
		}
	}
}

func (c catalog) taskIDsOf(phase PhaseID) iter.Seq[TaskID] {
	return ids[TaskID](c, index.Key(phaseTasks, int64(phase)))
}

func (c catalog) tasksOf(phase PhaseID) iter.Seq[TaskRow] { return c.tasks(c.taskIDsOf(phase)) }

// TaskRow returns one task as a list shows it.
func (v *View) TaskRow(id TaskID) (TaskRow, error) {
	row, ok := v.catalog.task(id)
	if !ok {
		return row, missing("task", id)
	}
	return row, nil
}

// TaskRows returns the rows of those ids that exist.
func (v *View) TaskRows(ids []TaskID) []TaskRow { return collect(v.catalog.tasks(slices.Values(ids))) }
