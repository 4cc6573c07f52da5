package workflow

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stint/stint/internal/lib/digraph"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// Each applies a rule to several tasks, in this one change. verb words the commit, as in "update".
func (tx *Tx) Each(verb string, ids []record.TaskID, rule func(record.TaskID) (*record.Task, error)) ([]*record.Task, error) {
	if len(ids) == 1 {
		return lists.MapErr(ids, rule)
	}
	tx.postponed = []func() error{}
	defer func() { tx.postponed = nil }()
	tasks, err := lists.MapErr(ids, func(id record.TaskID) (*record.Task, error) {
		t, err := rule(id)
		if refusal, refused := errors.AsType[*record.Error](err); refused {
			refusal.Message = fmt.Sprintf("no task was changed, because of task %d: %s", id, refusal.Message)
		}
		return t, err
	})
	if err != nil {
		return nil, err
	}
	for _, step := range tx.postponed {
		if err := step(); err != nil {
			return nil, err
		}
	}
	tx.raw.Describe("%s %d tasks: %s", verb, len(ids), record.List(ids))
	return tasks, nil
}

// afterBatch takes a step now, or in a batch once all its tasks have changed. Half way through, a phase
// may look finished, or part of a cycle, when at the end it is not.
func (tx *Tx) afterBatch(step func() error) error {
	if tx.postponed == nil {
		return step()
	}
	tx.postponed = append(tx.postponed, step)
	return nil
}

// DependenciesFirst orders some tasks so that each comes after those of them that it waits for.
func DependenciesFirst(v *View, ids []record.TaskID) []record.TaskID {
	return digraph.InOrder(ids, func(id record.TaskID) []record.TaskID {
		row, _ := v.LookupTask(id)
		phase, _ := v.LookupPhase(row.PhaseID)
		before := slices.Clone(row.DependsOn)
		for _, earlier := range phase.DependsOn {
			before = slices.AppendSeq(before, v.TaskIDsIn(earlier))
		}
		return before
	})
}
