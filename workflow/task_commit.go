package workflow

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// Committed is work that is in the user's history already.
type Committed struct {
	Work *record.Work
	// Authors wrote the commits. The first holds the task, if nobody else does.
	Authors []record.Contact
	// Trunk is the trunk's ref, if that has the commits.
	Trunk string
	// Same is set if the task is in review with a change that does just the same, which then stays.
	Same bool
}

// CheckCommitted refuses a task for which the actor cannot hand in commits.
func (tx *Tx) CheckCommitted(t *record.Task) error {
	switch {
	case t.Status.Finished() || t.Status == record.Blocked:
		return record.ErrNoEdge(t, record.Done)
	case t.Status == record.Todo:
		return checkClaimable(tx.View, t, tx.agent())
	}
	return tx.checkStanding(t)
}

// FinishCommitted makes some commits a task's change, and finishes the task. If that needs a review, it hands it off.
func (tx *Tx) FinishCommitted(id record.TaskID, c Committed) (*record.Task, error) {
	t, err := tx.Task(id)
	if err != nil {
		return nil, err
	}
	if err := tx.CheckCommitted(t); err != nil {
		return nil, err
	}
	if t.Status == record.Todo {
		if _, err := tx.Claim(id, tx.agent()); err != nil {
			return nil, err
		}
	}
	if err := tx.takeCommitted(t, c, tx.Actor()); err != nil {
		return nil, err
	}
	plan, err := tx.Plan(t.PlanID)
	if err != nil {
		return nil, err
	}
	if len(judge.ReviewObstacles(t, plan)) == 0 {
		tx.raw.DescribeTask("finish", t)
		return t, tx.finish(t)
	}
	if err := checkReadyForReview(tx.View, t); err != nil {
		return nil, err
	}
	tx.raw.DescribeTask("hand off", t)
	return t, tx.putInReview(t)
}

func (tx *Tx) putInReview(t *record.Task) error {
	if t.Status == record.InReview {
		return tx.raw.SaveTask(t, event.Updated, event.Edited("work"))
	}
	return tx.raw.MoveTask(t, record.InReview)
}

// takeCommitted links some commits, and makes them a task's change, handed off by someone. The caller saves the task.
func (tx *Tx) takeCommitted(t *record.Task, c Committed, by string) error {
	if !c.Same {
		for _, file := range slices.DeleteFunc(slices.Clone(c.Work.Paths), t.Files().Cover) {
			if _, err := tx.linkOnce(t, record.FileLink, file); err != nil {
				return err
			}
		}
		work := *c.Work
		work.At = tx.Now()
		if err := tx.takeWorkFrom(by, t, &work); err != nil {
			return err
		}
		t.HandOff = derivedToken(work.Commit, fmt.Sprint(t.ReviewRound))
	}
	t.Helpers = lists.SortedSet(slices.Concat(t.Helpers, tx.namesOf(c.Authors)))
	for _, commit := range append(slices.Clone(c.Work.Commits), c.Work.Head) {
		link, err := tx.linkCommit(t, commit, c.Trunk)
		if err != nil {
			return err
		}
		if commit == c.Work.Head && c.Trunk != "" {
			link.Holds = t.Work.Commit
		}
	}
	return nil
}

// namesOf lists all that some people may act as, and for each first the name in the roster.
func (tx *Tx) namesOf(people []record.Contact) (names []string) {
	for _, person := range people {
		enrolled, _ := tx.Person(person.Email)
		names = append(names, enrolled, person.Name, strings.ToLower(person.Email))
	}
	return slices.DeleteFunc(names, func(name string) bool {
		var f record.Faults
		f.Required("name", name)
		f.Name("name", name)
		return f != nil
	})
}

// linkCommit links a commit, and notes the trunk that it was seen on, if any.
func (tx *Tx) linkCommit(t *record.Task, commit, trunk string) (*record.Link, error) {
	link, err := tx.linkOnce(t, record.CommitLink, commit)
	if err == nil && link.Branch == "" {
		link.Branch = trunk
	}
	return link, err
}

// linkOnce returns a task's link, which it adds if need be. Clones that each add it give it one uid, so a
// merge keeps one.
func (tx *Tx) linkOnce(t *record.Task, kind record.LinkKind, value string) (*record.Link, error) {
	kept, added, err := tx.raw.Attach(t, record.Link{Kind: kind, Value: value})
	if err != nil {
		return nil, err
	}
	link := &t.Links[slices.IndexFunc(t.Links, func(l record.Link) bool { return l.ID == kept.ID })]
	if added {
		link.UID = derivedToken(t.UID, kept.String())
		tx.raw.Emit(event.New(event.LinkAdded, record.Owner{Task: t.ID}, event.Linked(*link)))
	}
	return link, nil
}

// derivedToken returns a token that is the same in every clone that knows the same facts.
func derivedToken(facts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(facts, "\x00")))
	return fmt.Sprintf("%x", sum[:13])
}

// landHeld records that a task's change has landed, if a commit of the trunk is known to hold it. The caller
// saves the task.
func (tx *Tx) landHeld(t *record.Task) error {
	for _, link := range t.Links {
		if t.Work != nil && link.Holds != "" && link.Holds == t.Work.Commit {
			return tx.linkShare(t, Share{TaskUID: t.UID, Work: t.Work}, Landing{Commit: link.Value, Branch: link.Branch})
		}
	}
	return nil
}

// checkNotAuthor refuses the approval of someone who wrote a task's commits under another name.
func (tx *Tx) checkNotAuthor(t *record.Task) error {
	if tx.raw.Directory == nil || t.Work == nil || len(t.Helpers) == 0 {
		return nil
	}
	if caller, found := tx.raw.Directory.Caller(); found && t.WroteIt(strings.ToLower(caller.Email)) {
		return record.Invalid.Errorf("%s wrote a commit of task %d, and cannot approve it", caller.Email, t.ID).
			WithHint("%s --actor REVIEWER", t.ApproveCommand())
	}
	return nil
}
