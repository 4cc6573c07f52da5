package record

import (
	"path"
	"slices"
	"time"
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
	// Without Landed, Branch is the trunk on which the commit was seen.
	Landed *Work  `json:"landed,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Rewritten is what the landing did to those of Landed's files that it merged or a hook reformatted.
	Rewritten []FileDelta `json:"rewritten,omitempty"`
	// Token is from the landing's commit message, so it also identifies a copy of the commit.
	Token string `json:"token,omitempty"`
	// Holds is a change that the commit brought to the trunk before it was judged. That has landed once its task is done.
	Holds string `json:"holds,omitempty"`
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

// HasSeen reports whether a commit has had its effect on the task: it is a landing, or was seen on the trunk.
func (t *Task) HasSeen(commit string) bool {
	return slices.ContainsFunc(t.Links, func(l Link) bool {
		return l.Kind == CommitLink && l.Value == commit && (l.Landed != nil || l.Branch != "")
	})
}

// CheckLinkable refuses a file that no change could hold, or that a frozen one lacks.
func (t *Task) CheckLinkable(link Link) error {
	if link.Kind != FileLink {
		return nil
	}
	var f Faults
	f.inside("value", link.Value)
	if f != nil {
		return f.Err()
	}
	file := path.Clean(link.Value)
	if work := t.LastWork(); !t.Frozen() || t.Files().Cover(file) || work != nil && work.Paths.Cover(file) {
		return nil
	}
	return errFrozen(t, file)
}

// CheckUnlinkable refuses to take a file out of a frozen change.
func (t *Task) CheckUnlinkable(link Link) error {
	if link.Kind != FileLink || !t.Frozen() || t.Work == nil ||
		!slices.ContainsFunc(t.Work.ChangedPaths(), NewPaths(link.Value).Cover) {
		return nil
	}
	return errFrozen(t, link.Value)
}

func errFrozen(t *Task, file string) error {
	return Invalid.Errorf("the change of task %d is frozen since its hand-off; adding or removing %s takes a new one",
		t.ID, file).
		WithRemedy(VerbFor(t, InProgress))
}

func (l Link) String() string { return string(l.Kind) + ":" + l.Value }
