// Package event holds the entries of the audit log: their kinds, their payloads,
// and the line of a commit message that stores each. It reads and writes no store.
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
	More int64 `json:"more,omitempty"`
	// Text is the payload as it is stored and shown. [New] writes it, and [Line.Payload] reads it.
	Text  string    `json:"payload,omitempty"`
	Actor string    `json:"actor"`
	At    time.Time `json:"at"`
}

// New returns an event about a task, a phase, a plan or, with no owner, the project. The payload may be nil.
func New(kind Kind, about record.Owner, payload Payload) Line {
	e := Line{Kind: kind, Task: about.Task, Phase: about.Phase, Plan: about.Plan}
	if payload != nil {
		e.Text = payload.text()
	}
	return e
}

// Nth returns the i-th event of a line, counted from zero.
func (e Line) Nth(i int64) Line {
	e.More = 0
	switch {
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

// Tally counts a commit's events, and notes which tasks and artifacts they are about.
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

// TaskTopic marks the commits that have an event about a task.
func TaskTopic(id record.TaskID) gitstore.Topics {
	return gitstore.Topic(strconv.FormatInt(int64(id), 10))
}

// ArtifactTopic marks the commits that change an artifact, so that its history is found without reading the others.
func (e Line) ArtifactTopic() gitstore.Topics {
	if !strings.HasPrefix(string(e.Kind), "artifact_") {
		return 0
	}
	return gitstore.Topic("artifact " + e.Text)
}
