package workflow

import "fmt"

// recheckFinishes sends back each task that one side finished while the other
// raised what [View.judge] refuses. It returns their paths.
func (m *merger) recheckFinishes() (sentBack []string, _ error) {
	sides := m.sides()
	for i, finisher := range sides {
		for _, path := range finisher.paths {
			if row, _ := m.catalog.task(ownerAt(path).Task); row.Status != Done {
				continue
			}
			objection, err := m.objection(path, finisher, sides[1-i])
			if objection != "" && err == nil {
				sentBack, err = append(sentBack, path), m.sendBack(m.records[path].(*Task), objection)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return sentBack, nil
}

// objection says what would have stopped a finish, had the finisher known. What
// a side raises against a task that it knows to be done stops nothing, as in one clone.
func (m *merger) objection(path string, finisher, other side) (string, error) {
	versions, err := loadEach([]*View{m.View, finisher.View, other.View}, func(v *View) (*Task, error) { return load[*Task](v, path) })
	if err != nil {
		return "", err
	}
	t, seen, contested := versions[0], versions[1], versions[2]
	knows := func(side *Task) bool { return side != nil && side.Status == Done && side.HandOff == t.HandOff }
	if !knows(seen) || contested == nil || knows(contested) {
		return "", nil
	}
	if id, err := finisher.unseenIssue(m.IssueIDs(IssueFilter{Open: true, Task: t.ID, Severity: Major})); id != 0 || err != nil {
		return fmt.Sprintf("the major issue %d is open", id), err
	}
	if terms := changedTerms(seen, t); len(terms) > 0 && !t.landed() {
		return fmt.Sprintf("its %s changed", List(terms)), nil
	}
	if contested.ClaimToken != t.ClaimToken && t.Work == nil {
		return "", nil
	}
	if err := m.checkNoNewObstacle(seen, t); CodeOf(err) == Invalid {
		return err.Error(), nil
	} else if err != nil {
		return "", err
	}
	return "", nil
}

// sendBack returns a task to its reviewer, or to its holder if it had no review.
func (m *merger) sendBack(t *Task, objection string) error {
	to := InProgress
	if t.ClaimedBy == "" {
		to = Todo
	} else if t.HeartbeatAt = new(m.now); t.ReviewedBy != "" {
		to = InReview
	}
	clash := clashf(StatusClash, "one clone finished it, but with another's changes %s, so its status is %s", objection, to)
	clash.Field, t.ReviewedBy = "status", ""
	m.clash(t.path(), clash)
	return m.moveTask(t, to)
}
