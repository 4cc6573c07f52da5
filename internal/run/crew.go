package run

import (
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
)

// A crew is the store and the code, as one actor of a run reaches them.
type crew struct {
	*land.Workspace
	records
}

func (s *session) crew(actor string) crew {
	r := records{s.Tracker, replica.Access{Context: s.Abort, Offline: s.Offline}, actor, s.Observer}
	return crew{records: r, Workspace: land.Open(s.Code, land.Options{
		Tracker: s.Tracker, Records: r, Access: r.access, Side: s.side, Env: s.environment(), Notify: s.Observer.Notice,
	})}
}

// ownCrew is the crew of the supervisor itself.
func (s *session) ownCrew() crew { return s.crew(string(s.team)) }

func (c crew) task(id record.TaskID) (*record.Task, error) {
	return view(c, func(v *workflow.View) (*record.Task, error) { return v.Task(id) })
}

// environment returns what every agent and gate gets.
func (s *session) environment() []string {
	return []string{s.mark.Env(), record.RunVariable + "=" + s.Tracker.Store().Repo().CommonDir}
}

// records implements [land.Records].
type records struct {
	tracker  *workflow.Tracker
	access   replica.Access
	actor    string
	observer Observer
}

func (r records) View(fn func(*workflow.View) error) error { return r.tracker.View(fn) }

func (r records) Preview(fn func(*workflow.Tx) error) error { return r.tracker.Preview(r.actor, fn) }

func (r records) Update(fn func(*workflow.Tx) error) error {
	receipt, err := replica.Submit(r.tracker, replica.Change{Access: r.access, Actor: r.actor, Rule: fn})
	r.pass(receipt)
	return err
}

func (r records) CatchUp() { r.pass(replica.CatchUp(r.tracker, r.actor, r.access)) }

func (r records) pass(receipt replica.Receipt) {
	for _, notice := range receipt.Notices {
		r.observer.Notice(notice)
	}
}

// view returns what fn finds in the store.
func view[T any](c crew, fn func(*workflow.View) (T, error)) (found T, err error) {
	err = c.View(func(v *workflow.View) (err error) {
		found, err = fn(v)
		return err
	})
	return found, err
}
