package workflow

import (
	"cmp"
	"path"
	"slices"
	"time"

	"github.com/stint/stint/internal/lib/index"
)

// A Link ties a task to something outside the store.
type Link struct {
	ID        LinkID    `json:"id"`
	UID       string    `json:"uid"`
	Kind      LinkKind  `json:"kind"`
	Value     string    `json:"value"`
	Label     string    `json:"label"`
	CreatedAt time.Time `json:"created_at"`
	// Landed is the task's share of a commit that a landing made or recorded, on Branch.
	Landed *Work  `json:"landed,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Token is that of the [Landing].
	Token string `json:"token,omitempty"`
}

// A TaskLink is a link together with its task.
type TaskLink struct {
	Link
	TaskID TaskID `json:"task_id"`
}

// Linked lists the values of a task's links of one kind.
func (t *Task) Linked(kind LinkKind) []string {
	var values []string
	for _, link := range t.Links {
		if link.Kind == kind {
			values = append(values, link.Value)
		}
	}
	return values
}

// Links lists a task's links, oldest first.
func (v *View) Links(id TaskID) ([]TaskLink, error) {
	t, err := v.Task(id)
	if err != nil {
		return nil, err
	}
	return each(t.Links, func(link Link) TaskLink { return TaskLink{link, id} }), nil
}

// AddLink is [Tx.AddLinks] for one link.
func (tx *Tx) AddLink(id TaskID, link Link) (TaskLink, error) {
	added, err := tx.AddLinks(id, []Link{link})
	if err != nil {
		return TaskLink{}, err
	}
	return added[0], nil
}

// AddLinks gives a task links with these kinds, values and labels. One that it
// already has stays, and takes the new label if there is one.
func (tx *Tx) AddLinks(id TaskID, links []Link) ([]TaskLink, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	tx.describeTask("link", t)
	var events []string
	added, err := loadEach(links, func(link Link) (TaskLink, error) {
		if err := t.CheckLinkable(link); err != nil {
			return TaskLink{}, err
		}
		kept, changed, err := tx.attach(t, link)
		if changed {
			events = append(events, kept.String())
		}
		return TaskLink{kept, id}, err
	})
	if err != nil {
		return nil, err
	}
	moved := slices.ContainsFunc(links, func(link Link) bool { return link.Kind == FileLink }) && tx.recordLinking(t)
	if len(events) == 0 && moved {
		return added, tx.saveTask(t, Updated, "linked_in")
	}
	if len(events) == 0 {
		return added, nil
	}
	for _, payload := range events[:len(events)-1] {
		tx.emit(storedEvent{Kind: LinkAdded, Task: id, Payload: payload})
	}
	return added, tx.saveTask(t, LinkAdded, events[len(events)-1])
}

// CheckLinkable refuses a file that no change could hold, or that a frozen one lacks.
func (t *Task) CheckLinkable(link Link) error {
	if link.Kind != FileLink {
		return nil
	}
	var f Faults
	if f.inside("value", link.Value); f != nil {
		return f.Err()
	}
	file := path.Clean(link.Value)
	if work := t.LastWork(); !t.Frozen() || t.Files().Cover(file) || work != nil && work.Paths.Cover(file) {
		return nil
	}
	return errFrozen(t, file)
}

// checkUnlinkable refuses to take a file out of a frozen change.
func (t *Task) checkUnlinkable(link Link) error {
	if link.Kind != FileLink || !t.Frozen() || t.Work == nil || !slices.ContainsFunc(t.Work.changedPaths(), NewPaths(link.Value).Cover) {
		return nil
	}
	return errFrozen(t, link.Value)
}

func errFrozen(t *Task, file string) error {
	return Invalid.Errorf("the change of task %d is frozen since its hand-off; adding or removing %s takes a new one", t.ID, file).
		WithHint("%s", verbFor(t, InProgress))
}

func (tx *Tx) attach(t *Task, link Link) (kept Link, changed bool, err error) {
	var f Faults
	oneOf(&f, "kind", link.Kind)
	f.required("value", link.Value)
	f.text("label", link.Label)
	if f != nil {
		return link, false, f.Err()
	}
	if at := slices.IndexFunc(t.Links, func(l Link) bool { return l.Kind == link.Kind && l.Value == link.Value }); at >= 0 {
		old := t.Links[at].Label
		t.Links[at].Label = cmp.Or(link.Label, old)
		return t.Links[at], t.Links[at].Label != old, nil
	}
	link, err = tx.appendLink(t, link)
	return link, true, err
}

func (tx *Tx) appendLink(t *Task, link Link) (_ Link, err error) {
	link.UID, link.CreatedAt = newToken(), tx.now
	link.ID, err = nextID[LinkID](tx, "link")
	t.Links = append(t.Links, link)
	return link, err
}

func (l Link) String() string { return string(l.Kind) + ":" + l.Value }

// RemoveLink deletes a link.
func (tx *Tx) RemoveLink(id LinkID) (TaskLink, error) {
	owner, ok := lookup(tx.catalog, index.Key(linkOwners, int64(id)), unpackInt[TaskID])
	if !ok {
		return TaskLink{}, NotFound.Errorf("link %d does not exist", id).WithHint("stint task link list TASK")
	}
	t, err := tx.Task(owner)
	if err != nil {
		return TaskLink{}, err
	}
	at := slices.IndexFunc(t.Links, func(l Link) bool { return l.ID == id })
	link := t.Links[at]
	if err := t.checkUnlinkable(link); err != nil {
		return TaskLink{}, err
	}
	t.Links = slices.Delete(t.Links, at, at+1)
	tx.describeTask("unlink", t)
	return TaskLink{link, owner}, tx.saveTask(t, LinkRemoved, link.String())
}
