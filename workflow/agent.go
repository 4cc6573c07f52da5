package workflow

import (
	"cmp"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// A Directory knows people whom the roster may not.
type Directory = state.Directory

// Consult has the roster take in the people of a directory, as they are assigned tasks or claim them.
func (tx *Tx) Consult(d Directory) { tx.raw.Directory = d }

// RegisterAgent adds an agent or a person, or updates the one with that id. A nil label or email keeps the old one.
func (tx *Tx) RegisterAgent(id string, role record.AgentRole, label, email *string) (*record.Agent, error) {
	old, err := state.Load[*record.Agent](tx.View, record.AgentPath(id))
	if err != nil {
		return nil, err
	}
	a := *cmp.Or(old, &record.Agent{ID: id, CreatedAt: tx.Now()})
	a.Role = role
	record.Assign(&a.Label, label)
	record.Assign(&a.Email, email)
	if old != nil && a == *old {
		return old, nil
	}
	tx.raw.Emit(event.New(event.AgentRegistered, record.Owner{}, event.Name(id)))
	tx.raw.Describe("register agent %s", id)
	return &a, tx.raw.Put(&a)
}

// EnrolAssignees adds to the roster those people of the directory who are assigned a plan's unclaimed tasks.
func (tx *Tx) EnrolAssignees(plan record.PlanID) error {
	var names []string
	for row := range tx.Tasks(record.TaskFilter{Plan: plan, Statuses: []record.TaskStatus{record.Todo}}) {
		names = append(names, row.Assignee)
	}
	_, err := lists.MapErr(lists.SortedSet(names), tx.raw.Identify)
	return err
}
