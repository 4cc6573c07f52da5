package insight

import (
	"cmp"
	"slices"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/event"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// activityReach bounds the search for activity among heartbeats.
const activityReach = 1000

// An Activity is one commit in words, and the record that it is most about.
type Activity struct {
	Commit  string         `json:"commit"`
	Actor   string         `json:"actor"`
	At      time.Time      `json:"at"`
	Subject string         `json:"subject"`
	PlanID  record.PlanID  `json:"plan_id,omitempty"`
	PhaseID record.PhaseID `json:"phase_id,omitempty"`
	TaskID  record.TaskID  `json:"task_id,omitempty"`
	// LastSeenIn is set if that record has been deleted. It is a commit that still has it.
	LastSeenIn string `json:"last_seen_in,omitempty"`
}

// RecentActivity lists the latest changes up to the view's, newest first, without heartbeats.
func RecentActivity(v *workflow.View, limit int) (recent []Activity, _ error) {
	log, err := state.StoreOf(v).Files().Log()
	if err != nil {
		return nil, record.Unavailable.Wrap(err)
	}
	defer log.Close()
	end, err := log.Find(v.Commit().String())
	if err != nil {
		return nil, record.Unavailable.Wrap(err)
	}
	changes, err := readChanges(log, end, max(-1, end-activityReach), limit)
	gone := lastSeen{}
	for _, change := range changes {
		gone.addDeletions(change)
		activity := activityOf(change)
		if about := subjectOf(change.events[0]); !stillExists(v, about) {
			activity.LastSeenIn = cmp.Or(gone[about], change.ID).String()
		}
		recent = append(recent, activity)
	}
	return recent, err
}

// readChanges walks the log from one position towards another, at which it stops, in either direction.
// It returns the first commits that have more than heartbeats, each with its other events.
func readChanges(log *gitstore.Log, from, to, limit int) (changes []logEntry, _ error) {
	for position := from; position != to && len(changes) < limit; position += cmp.Compare(to, from) {
		commit, err := log.Commit(position)
		if err != nil {
			return nil, record.Unavailable.Wrap(err)
		}
		if events := slices.DeleteFunc(event.LinesOf(commit), isHeartbeat); len(events) > 0 {
			changes = append(changes, logEntry{Commit: commit, events: events})
		}
	}
	return changes, nil
}

func isHeartbeat(e event.Line) bool {
	_, is := e.Payload().(event.Heartbeat)
	return is
}

func activityOf(change logEntry) Activity {
	e := change.events[0]
	return Activity{
		Commit: change.ID.String(), Actor: e.Actor, At: e.At, Subject: change.Subject,
		PlanID: e.Plan, PhaseID: e.Phase, TaskID: e.Task,
	}
}

// lastSeen has, for each deleted record, the commit before its deletion.
type lastSeen map[record.Owner]gitstore.ID

func (seen lastSeen) addDeletions(change logEntry) {
	for _, line := range change.events {
		deletes := line.Kind == event.Deleted || line.Kind == event.PhaseDeleted || line.Kind == event.PlanDeleted
		if !deletes || len(change.Parents) == 0 {
			continue
		}
		for i := range line.More + 1 {
			seen[subjectOf(line.Nth(i))] = change.Parents[0]
		}
	}
}

// subjectOf returns the most specific record that an event names.
func subjectOf(e event.Line) record.Owner {
	switch {
	case e.Task != 0:
		return record.Owner{Task: e.Task}
	case e.Phase != 0:
		return record.Owner{Phase: e.Phase}
	}
	return record.Owner{Plan: e.Plan}
}

func stillExists(v *workflow.View, subject record.Owner) bool {
	exists := true // the project does
	switch {
	case subject.Task != 0:
		_, exists = v.LookupTask(subject.Task)
	case subject.Phase != 0:
		_, exists = v.LookupPhase(subject.Phase)
	case subject.Plan != 0:
		_, exists = v.LookupPlan(subject.Plan)
	}
	return exists
}
