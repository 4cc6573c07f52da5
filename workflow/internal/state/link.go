package state

import (
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// Links lists a task's links, oldest first.
func (v *View) Links(id record.TaskID) ([]record.TaskLink, error) {
	t, err := v.Task(id)
	if err != nil {
		return nil, err
	}
	return lists.Map(t.Links, func(link record.Link) record.TaskLink {
		return record.TaskLink{Link: link, TaskID: id}
	}), nil
}
