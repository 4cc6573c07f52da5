package state

import (
	"cmp"
	"slices"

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

// Attach adds a link to a task, or updates the label of the one with the same kind and value. It
// returns the link that the task now has. The caller saves the task.
func (tx *Writer) Attach(t *record.Task, link record.Link) (kept record.Link, changed bool, err error) {
	var f record.Faults
	record.OneOf(&f, "kind", link.Kind)
	f.Required("value", link.Value)
	f.Text("label", link.Label)
	if f != nil {
		return link, false, f.Err()
	}
	same := func(l record.Link) bool { return l.Kind == link.Kind && l.Value == link.Value }
	if at := slices.IndexFunc(t.Links, same); at >= 0 {
		old := t.Links[at].Label
		t.Links[at].Label = cmp.Or(link.Label, old)
		return t.Links[at], t.Links[at].Label != old, nil
	}
	link, err = tx.AppendLink(t, link)
	return link, true, err
}

// AppendLink gives a link an id and adds it to a task, unchecked. The caller saves the task.
func (tx *Writer) AppendLink(t *record.Task, link record.Link) (_ record.Link, err error) {
	link.UID = record.NewToken()
	link.CreatedAt = tx.now
	link.ID, err = NextID[record.LinkID](tx, "link")
	t.Links = append(t.Links, link)
	return link, err
}
