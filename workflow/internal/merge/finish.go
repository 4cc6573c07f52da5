package merge

import (
	"fmt"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// recheckFinishes sends back each task that one side finished while the other
// added an obstacle to finishing it, such as a major issue. It returns their paths.
func (m *merger) recheckFinishes() (sentBack []string, _ error) {
	sides := m.sides()
	for i, finisher := range sides {
		for _, path := range finisher.paths {
			if row, _ := m.LookupTask(record.OwnerAt(path).Task); row.Status != record.Done {
				continue
			}
			objection, err := m.objection(path, finisher, sides[1-i])
			if objection != "" && err == nil {
				sentBack = append(sentBack, path)
				err = m.sendBack(state.Records(m.View)[path].(*record.Task), objection)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return sentBack, nil
}

// objection says what would have stopped a finish, had the finisher seen the other
// side's changes. An obstacle added by a side that already saw the task as done
// does not count, since it would not reopen the task in a single clone either.
func (m *merger) objection(path string, finisher, other side) (string, error) {
	views := []*state.View{m.View, finisher.View, other.View}
	versions, err := lists.MapErr(views, func(v *state.View) (*record.Task, error) {
		return state.Load[*record.Task](v, path)
	})
	if err != nil {
		return "", err
	}
	t, seen, contested := versions[0], versions[1], versions[2]
	knows := func(side *record.Task) bool {
		return side != nil && side.Status == record.Done && side.HandOff == t.HandOff
	}
	if !knows(seen) || contested == nil || knows(contested) {
		return "", nil
	}
	major := m.IssueIDs(record.IssueFilter{Open: true, Task: t.ID, Severity: record.Major})
	if id, err := finisher.unseenIssue(major); id != 0 || err != nil {
		return fmt.Sprintf("the major issue %d is open", id), err
	}
	if terms := record.ChangedTerms(seen, t); len(terms) > 0 && !t.HasLanded() {
		return fmt.Sprintf("its %s changed", record.List(terms)), nil
	}
	if contested.ClaimToken != t.ClaimToken && t.Work == nil {
		return "", nil
	}
	if err := judge.CheckNoNewObstacle(m.View, seen, t); record.CodeOf(err) == record.Invalid {
		return err.Error(), nil
	} else if err != nil {
		return "", err
	}
	return "", nil
}

// sendBack returns a task to its reviewer, or to its holder if it had no review.
func (m *merger) sendBack(t *record.Task, objection string) error {
	to := record.InProgress
	if t.ClaimedBy == "" {
		to = record.Todo
	} else {
		t.HeartbeatAt = new(m.Now())
		if t.ReviewedBy != "" {
			to = record.InReview
		}
	}
	clash := clashf(record.StatusClash, "one clone finished it, but with another's changes %s, so its status is %s",
		objection, to)
	clash.Field = "status"
	t.ReviewedBy = ""
	t.Ticked = false
	m.clash(t.StorePath(), clash)
	return m.MoveTask(t, to)
}
