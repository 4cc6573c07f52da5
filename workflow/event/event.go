package event

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/parallel"
	"github.com/stint/stint/workflow/record"
)

// Kind says what happened.
type Kind string

// What happens to a task.
const (
	Created       Kind = "created"
	Claimed       Kind = "claimed"
	Released      Kind = "released"
	Reclaimed     Kind = "reclaimed"
	StatusChanged Kind = "status_changed"
	Updated       Kind = "updated"
	DepAdded      Kind = "dep_added"
	DepRemoved    Kind = "dep_removed"
	LinkAdded     Kind = "link_added"
	LinkRemoved   Kind = "link_removed"
	Deleted       Kind = "deleted"
)

// What happens to everything else.
const (
	ProjectCreated     Kind = "project_created"
	ConfigChanged      Kind = "config_changed"
	AgentRegistered    Kind = "agent_registered"
	MemoryChanged      Kind = "memory_changed"
	PlanCreated        Kind = "plan_created"
	PlanUpdated        Kind = "plan_updated"
	PlanDeleted        Kind = "plan_deleted"
	PlanSubmitted      Kind = "plan_submitted"
	PlanApproval       Kind = "plan_approved"
	PlanRejection      Kind = "plan_rejected"
	PlanAmended        Kind = "plan_amended"
	PlanStatusChanged  Kind = "plan_status_changed"
	PhaseCreated       Kind = "phase_created"
	PhaseUpdated       Kind = "phase_updated"
	PhaseDeleted       Kind = "phase_deleted"
	PhaseStatusChanged Kind = "phase_status_changed"
)

// What a sync does.
const (
	Conflicted   Kind = "conflict"
	Renumbered   Kind = "renumbered"
	HistoryReset Kind = "history_reset"
)

// An Event is one entry of the audit log.
type Event struct {
	// ID is the event's order of arrival in this clone.
	ID      uint64         `json:"id"`
	Kind    Kind           `json:"kind"`
	TaskID  *record.TaskID `json:"task_id"`
	PhaseID record.PhaseID `json:"phase_id,omitempty"`
	PlanID  record.PlanID  `json:"plan_id,omitempty"`
	Actor   string         `json:"actor"`
	Payload string         `json:"payload"`
	At      time.Time      `json:"at"`
	// Commit names the change in every clone.
	Commit string `json:"commit"`
}

// A Line is one line of a commit message. It is about at most one of a
// task, a phase and a plan.
type Line struct {
	Kind  Kind           `json:"kind"`
	Task  record.TaskID  `json:"task,omitempty"`
	Phase record.PhaseID `json:"phase,omitempty"`
	Plan  record.PlanID  `json:"plan,omitempty"`
	// More counts the same event for the ids that follow, which keeps the message
	// of a large import short.
	More    int64     `json:"more,omitempty"`
	Payload string    `json:"payload,omitempty"`
	Actor   string    `json:"actor"`
	At      time.Time `json:"at"`
}

// Nth returns the i-th event of a line, counted from zero.
func (e Line) Nth(i int64) Line {
	switch e.More = 0; {
	case e.Task != 0:
		e.Task += record.TaskID(i)
	case e.Phase != 0:
		e.Phase += record.PhaseID(i)
	}
	return e
}

// LinesOf reads a commit's events. A line that it cannot read is not an event.
func LinesOf(c *gitstore.Commit) []Line {
	events, _ := parallel.Map(c.Events, func(line string) (e Line, _ error) {
		if jsonx.Unmarshal([]byte(line), &e) != nil {
			e.More = -1
		}
		return e, nil
	})
	return slices.DeleteFunc(events, func(e Line) bool { return e.More < 0 || e.More > record.MaxImportTasks })
}

func Tally(c *gitstore.Commit) (tally gitstore.Tally) {
	for _, e := range LinesOf(c) {
		tally.Events += 1 + int(e.More)
		tally.Topics |= e.ArtifactTopic()
		for i := int64(0); e.Task != 0 && i <= e.More && tally.Topics != gitstore.AllTopics; i++ {
			tally.Topics |= TaskTopic(e.Nth(i).Task)
		}
	}
	return tally
}

func TaskTopic(id record.TaskID) gitstore.Topics {
	return gitstore.Topic(strconv.FormatInt(int64(id), 10))
}

// ArtifactTopic marks the commits that change an artifact, so that its history is found without reading the others.
func (e Line) ArtifactTopic() gitstore.Topics {
	if !strings.HasPrefix(string(e.Kind), "artifact_") {
		return 0
	}
	return gitstore.Topic("artifact " + e.Payload)
}
