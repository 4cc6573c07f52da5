package tasks

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// A selection is the tasks that a command changes: one, several, or all that a query finds.
type selection struct {
	IDs []record.TaskID `in:"id,arg" help:"the tasks"`
	input.QueryFlag
	Limit  command.Limit `in:"limit" needs:"query" help:"only the first so many that the query finds"`
	DryRun bool          `in:"dry-run" help:"show what would change, and change nothing"`
}

func (s *selection) OnlyReads() bool { return s.DryRun }

// A changedTasks is the one task that was named, or else a list of compact rows.
type changedTasks any

func (s *selection) isBatch() bool { return len(s.IDs) != 1 }

// check refuses what is wrong with a call before anything is written.
func (s *selection) check(c *command.Call) error {
	switch {
	case s.Query == nil && len(s.IDs) == 0:
		return command.MissingParam("ID or --query")
	case s.Query != nil && len(s.IDs) > 0:
		return record.Usage.Errorf("give ids or --query, not both")
	case s.isBatch():
		return c.CheckFields(reflect.TypeFor[record.TaskLine]())
	}
	return c.CheckFields(reflect.TypeFor[record.TaskDetail]())
}

// ids returns the tasks, each once.
func (s *selection) ids(c *command.Call, v *workflow.View) ([]record.TaskID, error) {
	if s.Query == nil {
		return lists.SortedSet(s.IDs), nil
	}
	rows, err := s.Rows(c, v, int(s.Limit))
	if err == nil && len(rows) == 0 {
		c.Notice("the query finds no task")
	}
	return lists.Map(rows, func(row record.TaskRow) record.TaskID { return row.ID }), err
}

// unfinished is ids for a command that ends tasks. A batch passes over those that have ended.
func (s *selection) unfinished(c *command.Call, v *workflow.View) ([]record.TaskID, error) {
	ids, err := s.ids(c, v)
	if err != nil || !s.isBatch() {
		return ids, err
	}
	var open, ended []record.TaskID
	for _, id := range ids {
		if row, _ := v.LookupTask(id); row.Status.Finished() {
			ended = append(ended, id)
		} else {
			open = append(open, id)
		}
	}
	if len(ended) > 0 {
		c.Notice("these tasks were finished already, and stay as they are: %s", record.List(ended))
	}
	return open, nil
}

// A batch is a rule for each task of a selection.
type batch struct {
	verb string
	// ends is set if the rule finishes its task.
	ends bool
	rule func(*workflow.Tx, record.TaskID) (*record.Task, error)
	// assignee is set if the rule assigns its task.
	assignee *string
	// labels is set if the rule replaces its task's labels.
	labels *[]string
	// around, if set, does more in the same change. It must call each, which applies the rule to the tasks.
	around func(tx *workflow.Tx, ids []record.TaskID, each func() error) error
}

func (b batch) run(tx *workflow.Tx, ids []record.TaskID) (tasks []*record.Task, err error) {
	each := func() (err error) {
		tasks, err = tx.Each(b.verb, ids, func(id record.TaskID) (*record.Task, error) { return b.rule(tx, id) })
		return err
	}
	if b.around == nil {
		err = each()
	} else {
		err = b.around(tx, ids, each)
	}
	return tasks, err
}

// apply runs a batch as one transaction.
func (s *selection) apply(c *command.Call, b batch) (changedTasks, error) {
	if err := s.check(c); err != nil {
		return nil, err
	}
	choose := s.ids
	if b.ends {
		choose = s.unfinished
	}
	return command.UpdateOrPreview(c, s.DryRun, func(tx *workflow.Tx) (changedTasks, error) {
		ids, err := choose(c, tx.View)
		if err != nil {
			return nil, err
		}
		before := tx.TaskRows(ids)
		tasks, err := b.run(tx, ids)
		if err != nil {
			return nil, err
		}
		tellStale(c, tx.Stale())
		tellOfAssignee(c, tx.View, b.assignee)
		if b.assignee != nil && s.isBatch() {
			tellWhoLoses(c, before, tasks)
		}
		tellOfLabels(c, before, b.labels)
		if b.ends {
			if err := tellWaiting(c, tx.View, tasks); err != nil {
				return nil, err
			}
		}
		if s.isBatch() {
			return linesOf(tasks), nil
		}
		return tx.Detail(tasks[0]), nil
	})
}

func linesOf(tasks []*record.Task) []record.TaskLine {
	return lists.Map(tasks, func(t *record.Task) record.TaskLine { return t.Row().TaskLine })
}

// mostWaiting bounds meta.waiting in a batch.
const mostWaiting = 50

// tellWaiting says what the abandoned ones among some tasks leave waiting.
func tellWaiting(c *command.Call, v *workflow.View, tasks []*record.Task) error {
	c.Meta.Waiting = nil
	for _, t := range tasks {
		if t.Status != record.Abandoned || len(c.Meta.Waiting) >= mostWaiting {
			continue
		}
		waiting, err := insight.LeftWaiting(v, t)
		if err != nil {
			return err
		}
		c.Meta.Waiting = append(c.Meta.Waiting, waiting...)
	}
	return nil
}

func tellStale(c *command.Call, stale workflow.Stale) {
	if len(stale.Tasks) > 0 {
		c.Meta.Stale = &stale
		c.Notice("the testers' work is stale, and they are back at it: tasks %s", record.List(stale.Tasks))
	}
	if len(stale.PhaseReviews) > 0 {
		c.Meta.Stale = &stale
		c.Notice("the review of phase %s is stale, and must be done again", record.List(stale.PhaseReviews))
	}
}

// tellOfAssignee warns of a name that is nobody's in the roster, and looks like a slip for a person's.
func tellOfAssignee(c *command.Call, v *workflow.View, name *string) {
	if name == nil || *name == "" || *name == "@me" || v.IsPerson(*name) {
		return
	}
	nearest := "@me"
	if *name != "me" {
		nearest = text.Nearest(*name, v.People())
	}
	if nearest != "" && text.Resembles(strings.ToLower(*name), strings.ToLower(nearest)) {
		c.Notice("no person is called %q, so agents may take the task; the nearest is %q", *name, nearest)
	}
}

// tellOfLabels warns of new labels that keep none of a task's old ones, since they may have been meant as more.
func tellOfLabels(c *command.Call, before []record.TaskRow, labels *[]string) {
	if labels == nil || len(lists.Tokens(*labels)) == 0 {
		return
	}
	var lost []string
	for _, row := range before {
		if !slices.ContainsFunc(row.Labels, func(label string) bool { return slices.Contains(*labels, label) }) {
			lost = append(lost, row.Labels...)
		}
	}
	if len(lost) > 0 {
		c.Notice("--labels takes off %s; to keep them, stint undo, and use --add-label", record.List(lists.SortedSet(lost)))
	}
}

// tellWhoLoses names the tasks that a batch takes from another assignee.
func tellWhoLoses(c *command.Call, before []record.TaskRow, after []*record.Task) {
	var taken []string
	for i, row := range before {
		if row.Assignee != "" && row.Assignee != after[i].Assignee {
			taken = append(taken, fmt.Sprintf("%d (%s)", row.ID, row.Assignee))
		}
	}
	if len(taken) > 0 {
		c.Notice("these tasks had another assignee: %s", record.List(taken))
	}
}
