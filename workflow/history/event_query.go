package history

import (
	"slices"
	"strconv"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// An EventQuery picks events from the audit log. Its zero value picks all.
type EventQuery struct {
	Task record.TaskID
	// Since is an event id, a duration such as 5m, an RFC 3339 time or a commit.
	Since string
	// Limit keeps the first events after Since, or without Since the latest.
	Limit int
	// Until ends the log at a commit.
	Until gitstore.ID
}

// An EventPage is the answer to an [EventQuery], oldest first.
type EventPage struct {
	Events []event.Event
	More   bool
	// Last is the id of the last event in the log, whether or not it was picked.
	Last uint64
}

// Events reads the audit log.
func Events(tracker *workflow.Tracker, q EventQuery) (EventPage, error) {
	t := tracker.State(state.Key{})
	log, err := t.OpenLog()
	if err != nil {
		return EventPage{}, err
	}
	defer log.Close()
	s := eventSearch{EventQuery: q, store: t.Files(), log: log, end: log.Len()}
	if err := s.bound(t.Now()); err != nil {
		return EventPage{}, record.Unavailable.Wrap(err)
	}
	page, err := s.run()
	return page, record.Unavailable.Wrap(err)
}

type eventSearch struct {
	EventQuery
	store *gitstore.Store
	log   *gitstore.Log

	start, end int // positions in the log
	afterID    uint64
	notBefore  time.Time
}

// bound narrows the search to the part of the log that the query can match.
func (s *eventSearch) bound(now time.Time) (err error) {
	if s.Until != "" {
		s.end, err = s.after(s.Until.String())
		if err != nil {
			return err
		}
	}
	if s.Since == "" {
		return nil
	}
	if id, notID := strconv.ParseUint(s.Since, 10, 64); notID == nil {
		s.afterID = id
		s.start, err = s.log.After(id)
	} else if when, ok := ParsePast(s.Since, now); ok {
		s.notBefore = when
		s.start, err = s.log.From(when)
	} else if isCommitName(s.Since) {
		s.start, err = s.after(s.Since)
	} else {
		err = record.Invalid.Errorf("since: %q is not an event id, a duration such as 5m, an RFC 3339 time or a commit",
			s.Since)
	}
	return err
}

func (s *eventSearch) after(commit string) (int, error) {
	position, err := s.log.Find(commit)
	if err == nil && position < 0 {
		err = record.NotFound.Errorf("commit %s is not in the store's history", commit).WithHint("git log refs/stint")
	}
	return position + 1, err
}

func (s *eventSearch) run() (EventPage, error) {
	last, err := s.log.At(s.end - 1)
	page := EventPage{Events: []event.Event{}, Last: last.Through}
	backward := s.Since == "" && s.Limit > 0
	topic := event.TaskTopic(s.Task)
	for i := s.start; err == nil && i < s.end && !page.More; i++ {
		position := i
		if backward {
			position = s.end - 1 - i
		}
		if s.Task == 0 || s.log.Concerns(position, topic) {
			err = s.gather(&page, position, backward)
		}
	}
	if backward {
		slices.Reverse(page.Events)
	}
	return page, err
}

// gather adds the matching events of one commit to the page, until it is full.
func (s *eventSearch) gather(page *EventPage, position int, backward bool) error {
	arrival, err := s.log.At(position)
	if err != nil {
		return err
	}
	commit, err := s.store.Commit(arrival.Commit)
	if err != nil {
		return err
	}
	lines, name, id := event.LinesOf(commit), commit.ID.String(), arrival.Before
	if backward {
		slices.Reverse(lines)
		id = arrival.Through + 1
	}
	for _, line := range lines {
		for i := range line.More + 1 {
			if backward {
				i, id = line.More-i, id-1
			} else {
				id++
			}
			e := line.Nth(i)
			if id <= s.afterID || s.Task != 0 && e.Task != s.Task || e.At.Before(s.notBefore) {
				continue
			}
			page.More = s.Limit > 0 && len(page.Events) == s.Limit
			if page.More {
				return nil
			}
			page.Events = append(page.Events, eventOf(e, id, name))
		}
	}
	return nil
}

// eventOf turns a line of a commit's message into the event that callers see.
func eventOf(line event.Line, id uint64, commit string) event.Event {
	e := event.Event{
		ID: id, Kind: line.Kind, PhaseID: line.Phase, PlanID: line.Plan,
		Actor: line.Actor, Payload: line.Text, At: line.At, Commit: commit,
	}
	if line.Task != 0 {
		e.TaskID = new(line.Task)
	}
	return e
}
