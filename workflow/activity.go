package workflow

import (
	"slices"
	"time"

	"github.com/stint/stint/gitstore"
)

// activityReach bounds the search for activity among heartbeats.
const activityReach = 1000

// An Activity is one commit in words, and the record that it is most about.
type Activity struct {
	Commit  string    `json:"commit"`
	Actor   string    `json:"actor"`
	At      time.Time `json:"at"`
	Subject string    `json:"subject"`
	PlanID  PlanID    `json:"plan_id,omitempty"`
	PhaseID PhaseID   `json:"phase_id,omitempty"`
	TaskID  TaskID    `json:"task_id,omitempty"`
}

// RecentActivity lists the latest changes up to the view's, newest first, without heartbeats.
func (v *View) RecentActivity(limit int) (recent []Activity, _ error) {
	log, err := v.tracker.store.Log()
	if err != nil {
		return nil, Unavailable.Wrap(err)
	}
	defer log.Close()
	end, err := log.Find(v.Commit().String())
	for position := end; err == nil && position >= max(0, end-activityReach) && len(recent) < limit; position-- {
		var commit *gitstore.Commit
		if commit, err = log.Commit(position); err != nil {
			break
		}
		if events := slices.DeleteFunc(eventsOf(commit), isHeartbeat); len(events) > 0 {
			e := events[0]
			recent = append(recent, Activity{commit.ID.String(), e.Actor, e.At, commit.Subject, e.Plan, e.Phase, e.Task})
		}
	}
	return recent, Unavailable.Wrap(err)
}

func isHeartbeat(e storedEvent) bool { return e.Kind == Updated && e.Payload == "heartbeat" }
