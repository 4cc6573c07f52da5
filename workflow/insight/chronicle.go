package insight

import (
	"sync"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/parallel"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// A Chronicle answers what needs the whole audit log: who held what when, and
// how the work grew. It reads each commit once, so keep it between queries. The
// zero value is ready, and is safe for concurrent use.
//
// The log gives only times. Which tasks exist, and where each stands now, comes
// from the view, so an import, an undo or a merge cannot make the two disagree.
type Chronicle struct {
	mu sync.Mutex
	logSummary
}

// A logSummary is what the commits read so far say about each task's times and holders.
type logSummary struct {
	read  int         // commits of the log
	last  gitstore.ID // the latest of them
	began time.Time

	tasks map[record.TaskID]*taskTimes
	ended []Hold
}

type taskTimes struct {
	created, moved, touched time.Time
	open                    *Hold
}

// withSummary reads the log up to the view's commit, and then runs fn.
func (c *Chronicle) withSummary(v *workflow.View, fn func(*logSummary) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last != v.Commit() {
		if err := c.catchUp(state.StoreOf(v).Files(), v.Commit()); err != nil {
			return record.Unavailable.Wrap(err)
		}
	}
	return fn(&c.logSummary)
}

func (a *logSummary) catchUp(store *gitstore.Store, until gitstore.ID) error {
	log, err := store.Log()
	if err != nil {
		return err
	}
	defer log.Close()
	if !a.startOf(log) {
		*a = logSummary{tasks: map[record.TaskID]*taskTimes{}}
	}
	end, err := log.Find(until.String())
	for err == nil && a.read <= end {
		var entries []logEntry
		entries, err = readEntries(store, log, a.read, min(a.read+4096, end+1)) // to bound the memory
		for _, e := range entries {
			a.add(e)
		}
	}
	return err
}

// A logEntry is a commit and its events.
type logEntry struct {
	*gitstore.Commit
	events []event.Line
}

func readEntries(store *gitstore.Store, log *gitstore.Log, from, to int) ([]logEntry, error) {
	var ids []gitstore.ID
	for position := from; position < to; position++ {
		arrival, err := log.At(position)
		if err != nil {
			return nil, err
		}
		ids = append(ids, arrival.Commit)
	}
	return parallel.Map(ids, func(id gitstore.ID) (e logEntry, err error) {
		e.Commit, err = store.Commit(id)
		if err == nil {
			e.events = event.LinesOf(e.Commit)
		}
		return e, err
	})
}

// startOf reports whether the log still begins with what was read, as it does until the history is reset.
func (a *logSummary) startOf(log *gitstore.Log) bool {
	if a.read == 0 || a.read > log.Len() {
		return false
	}
	arrival, err := log.At(a.read - 1)
	return err == nil && arrival.Commit == a.last
}

func (a *logSummary) add(commit logEntry) {
	a.read++
	a.last = commit.ID
	if a.began.IsZero() {
		a.began = commit.At.UTC()
	}
	for _, line := range commit.events {
		for i := int64(0); line.Task != 0 && i <= line.More; i++ {
			a.apply(line.Nth(i))
		}
	}
}

func (a *logSummary) apply(e event.Line) {
	task := a.tasks[e.Task]
	if task == nil {
		task = &taskTimes{created: a.began, moved: a.began}
		a.tasks[e.Task] = task
	}
	task.touched = e.At
	switch e.Kind {
	case event.Created:
		task.created = e.At
		task.moved = e.At
	case event.Claimed:
		a.endHold(task, e.At, "")
		agent, _ := e.Payload().(event.Name)
		task.open = &Hold{TaskID: e.Task, Agent: string(agent), Status: record.InProgress, From: e.At}
	case event.Released, event.Reclaimed, event.Deleted:
		a.endHold(task, e.At, string(e.Kind))
	case event.StatusChanged:
		move, _ := e.Payload().(event.Move) // a task that is reopened has no hold to end
		a.move(task, record.TaskStatus(move.To), e.At)
	default:
	}
}

// move ends a task's hold, and starts the next if its holder keeps it.
func (a *logSummary) move(task *taskTimes, to record.TaskStatus, at time.Time) {
	held := task.open
	task.moved = at
	a.endHold(task, at, string(to))
	if held != nil && (to == record.InProgress || to == record.InReview || to == record.Blocked) {
		task.open = &Hold{TaskID: held.TaskID, Agent: held.Agent, Status: to, From: at}
	}
}

func (a *logSummary) endHold(task *taskTimes, at time.Time, outcome string) {
	if task.open != nil {
		a.ended, task.open = append(a.ended, task.open.endedAt(at, outcome)), nil
	}
}

// of returns what the log says of a task. One that it never names is as old as the log.
func (a *logSummary) of(id record.TaskID) taskTimes {
	if task := a.tasks[id]; task != nil {
		return *task
	}
	return taskTimes{created: a.began, moved: a.began}
}
