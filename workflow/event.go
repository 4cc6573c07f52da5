package workflow

import (
	"slices"
	"strconv"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/parallel"
)

// EventKind says what happened.
type EventKind string

// What happens to a task.
const (
	Created       EventKind = "created"
	Claimed       EventKind = "claimed"
	Released      EventKind = "released"
	Reclaimed     EventKind = "reclaimed"
	StatusChanged EventKind = "status_changed"
	Updated       EventKind = "updated"
	DepAdded      EventKind = "dep_added"
	DepRemoved    EventKind = "dep_removed"
	LinkAdded     EventKind = "link_added"
	LinkRemoved   EventKind = "link_removed"
	Deleted       EventKind = "deleted"
)

// What happens to everything else.
const (
	ProjectCreated     EventKind = "project_created"
	ConfigChanged      EventKind = "config_changed"
	AgentRegistered    EventKind = "agent_registered"
	MemoryChanged      EventKind = "memory_changed"
	PlanCreated        EventKind = "plan_created"
	PlanUpdated        EventKind = "plan_updated"
	PlanDeleted        EventKind = "plan_deleted"
	PlanSubmitted      EventKind = "plan_submitted"
	PlanApproval       EventKind = "plan_approved"
	PlanRejection      EventKind = "plan_rejected"
	PlanAmended        EventKind = "plan_amended"
	PlanStatusChanged  EventKind = "plan_status_changed"
	PhaseCreated       EventKind = "phase_created"
	PhaseUpdated       EventKind = "phase_updated"
	PhaseDeleted       EventKind = "phase_deleted"
	PhaseStatusChanged EventKind = "phase_status_changed"
)

// What a sync does.
const (
	Conflicted   EventKind = "conflict"
	Renumbered   EventKind = "renumbered"
	HistoryReset EventKind = "history_reset"
)

// An Event is one entry of the audit log.
type Event struct {
	// ID is the event's order of arrival in this clone.
	ID      uint64    `json:"id"`
	Kind    EventKind `json:"kind"`
	TaskID  *TaskID   `json:"task_id"`
	PhaseID PhaseID   `json:"phase_id,omitempty"`
	PlanID  PlanID    `json:"plan_id,omitempty"`
	Actor   string    `json:"actor"`
	Payload string    `json:"payload"`
	At      time.Time `json:"at"`
	// Commit names the change in every clone.
	Commit string `json:"commit"`
}

// A storedEvent is one line of a commit message. It is about at most one of a
// task, a phase and a plan.
type storedEvent struct {
	Kind  EventKind `json:"kind"`
	Task  TaskID    `json:"task,omitempty"`
	Phase PhaseID   `json:"phase,omitempty"`
	Plan  PlanID    `json:"plan,omitempty"`
	// More counts the same event for the ids that follow, which keeps the message
	// of a large import short.
	More    int64     `json:"more,omitempty"`
	Payload string    `json:"payload,omitempty"`
	Actor   string    `json:"actor"`
	At      time.Time `json:"at"`
}

// nth returns the i-th event of a line, counted from zero.
func (e storedEvent) nth(i int64) storedEvent {
	switch e.More = 0; {
	case e.Task != 0:
		e.Task += TaskID(i)
	case e.Phase != 0:
		e.Phase += PhaseID(i)
	}
	return e
}

func (tx *Tx) emit(e storedEvent) {
	e.Actor, e.At = tx.actor, tx.now
	if n := len(tx.events); n > 0 && tx.events[n-1].nth(tx.events[n-1].More+1) == e {
		tx.events[n-1].More++
		return
	}
	tx.events = append(tx.events, e)
}

// eventsOf reads a commit's events. A line that it cannot read is not an event.
func eventsOf(c *gitstore.Commit) []storedEvent {
	events, _ := parallel.Map(c.Events, func(line string) (e storedEvent, _ error) {
		if jsonx.Unmarshal([]byte(line), &e) != nil {
			e.More = -1
		}
		return e, nil
	})
	return slices.DeleteFunc(events, func(e storedEvent) bool { return e.More < 0 || e.More > MaxImportTasks })
}

func tallyEvents(c *gitstore.Commit) (tally gitstore.Tally) {
	for _, e := range eventsOf(c) {
		tally.Events += 1 + int(e.More)
		tally.Topics |= e.artifactTopic()
		for i := int64(0); e.Task != 0 && i <= e.More && tally.Topics != gitstore.AllTopics; i++ {
			tally.Topics |= taskTopic(e.nth(i).Task)
		}
	}
	return tally
}

func taskTopic(id TaskID) gitstore.Topics { return gitstore.Topic(strconv.FormatInt(int64(id), 10)) }
