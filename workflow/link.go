package workflow

import (
	"slices"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/remedy"
)

// AddLink is [Tx.AddLinks] for one link.
func (tx *Tx) AddLink(id record.TaskID, link record.Link) (record.TaskLink, error) {
	added, err := tx.AddLinks(id, []record.Link{link})
	if err != nil {
		return record.TaskLink{}, err
	}
	return added[0], nil
}

// AddLinks gives a task links with these kinds, values and labels. One that it
// already has stays, and takes the new label if there is one.
func (tx *Tx) AddLinks(id record.TaskID, links []record.Link) ([]record.TaskLink, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	tx.raw.DescribeTask("link", t)
	var events []event.Link
	added, err := lists.MapErr(links, func(link record.Link) (record.TaskLink, error) {
		if err := t.CheckLinkable(link); err != nil {
			return record.TaskLink{}, err
		}
		kept, changed, err := tx.raw.Attach(t, link)
		if changed {
			events = append(events, event.Linked(kept))
		}
		return record.TaskLink{Link: kept, TaskID: id}, err
	})
	if err != nil {
		return nil, err
	}
	hasFile := slices.ContainsFunc(links, func(link record.Link) bool { return link.Kind == record.FileLink })
	moved := hasFile && tx.recordLinking(t)
	if len(events) == 0 && moved {
		return added, tx.raw.SaveTask(t, event.Updated, event.Edited("linked_in"))
	}
	if len(events) == 0 {
		return added, nil
	}
	for _, payload := range events[:len(events)-1] {
		tx.raw.Emit(event.New(event.LinkAdded, record.Owner{Task: id}, payload))
	}
	return added, tx.raw.SaveTask(t, event.LinkAdded, events[len(events)-1])
}

// RemoveLink deletes a link.
func (tx *Tx) RemoveLink(id record.LinkID) (record.TaskLink, error) {
	owner, ok := tx.LookupLink(id)
	if !ok {
		return record.TaskLink{}, record.NotFound.Errorf("link %d does not exist", id).
			WithRemedy(remedy.ListLinksOfAny())
	}
	t, err := tx.Task(owner)
	if err != nil {
		return record.TaskLink{}, err
	}
	at := slices.IndexFunc(t.Links, func(l record.Link) bool { return l.ID == id })
	link := t.Links[at]
	if err := t.CheckUnlinkable(link); err != nil {
		return record.TaskLink{}, err
	}
	t.Links = slices.Delete(t.Links, at, at+1)
	tx.raw.DescribeTask("unlink", t)
	return record.TaskLink{Link: link, TaskID: owner}, tx.raw.SaveTask(t, event.LinkRemoved, event.Linked(link))
}
