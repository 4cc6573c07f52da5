package insight

import (
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// A Moment is a point in the store's history, and the changes around it. Heartbeats are not changes.
type Moment struct {
	// Now is what the clock of a view shows at this point.
	Now time.Time `json:"now"`
	// Latest is the last change up to this point, and Previous the one before that.
	Latest   *Activity `json:"latest,omitempty"`
	Previous *Activity `json:"previous,omitempty"`
	Next     *Activity `json:"next,omitempty"`
}

// MomentAt finds the point that a revision names. It reads only the log, and no records.
func MomentAt(tracker *workflow.Tracker, revision string) (Moment, error) {
	commit, then, err := history.ResolveWithTime(tracker, revision)
	if err != nil {
		return Moment{}, err
	}
	log, err := tracker.State(state.Key{}).OpenLog()
	if err != nil {
		return Moment{}, err
	}
	defer log.Close()
	position, err := log.Find(commit.String())
	if err != nil {
		return Moment{}, record.Unavailable.Wrap(err)
	}
	before, err := readChanges(log, position, -1, 2)
	if err != nil {
		return Moment{}, err
	}
	after, err := readChanges(log, position+1, log.Len(), 1)
	return Moment{Now: then, Latest: nth(before, 0), Previous: nth(before, 1), Next: nth(after, 0)}, err
}

func nth(changes []logEntry, n int) *Activity {
	if n >= len(changes) {
		return nil
	}
	return new(activityOf(changes[n]))
}
