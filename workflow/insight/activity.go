package insight

import (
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
}

// RecentActivity lists the latest changes up to the view's, newest first, without heartbeats.
func RecentActivity(v *workflow.View, limit int) (recent []Activity, _ error) {
	log, err := state.StoreOf(v).Files().Log()
	if err != nil {
		return nil, record.Unavailable.Wrap(err)
	}
	defer log.Close()
	end, err := log.Find(v.Commit().String())
	for position := end; err == nil && position >= max(0, end-activityReach) && len(recent) < limit; position-- {
		var commit *gitstore.Commit
		commit, err = log.Commit(position)
		if err != nil {
			break
		}
		if events := slices.DeleteFunc(event.LinesOf(commit), isHeartbeat); len(events) > 0 {
			e := events[0]
			recent = append(recent, Activity{
				Commit:  commit.ID.String(),
				Actor:   e.Actor,
				At:      e.At,
				Subject: commit.Subject,
				PlanID:  e.Plan,
				PhaseID: e.Phase,
				TaskID:  e.Task,
			})
		}
	}
	return recent, record.Unavailable.Wrap(err)
}

func isHeartbeat(e event.Line) bool {
	_, is := e.Payload().(event.Heartbeat)
	return is
}
