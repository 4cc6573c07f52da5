package workflow

import (
	"cmp"
	"slices"
	"time"
)

// A Board is the tasks by where they stand.
type Board struct {
	Project string `json:"project"`
	// Plans lists the chosen plan, or else those that have not ended.
	Plans      []PlanSummary `json:"plans"`
	TaskCounts Counts        `json:"task_counts_by_status"`
	OpenIssues int           `json:"open_issues"`
	Columns    []BoardColumn `json:"columns"`
}

// A Lane names a column of the [Board]: a status, with todo split in two.
type Lane string

// The lanes of the tasks in todo.
const (
	ReadyLane   Lane = "ready"
	WaitingLane Lane = "waiting"
)

// A BoardColumn is the first tasks of a lane, and how many it has.
type BoardColumn struct {
	Name  Lane   `json:"name"`
	Total int    `json:"total"`
	Tasks []Card `json:"tasks"`
}

// A Card is a task on the [Board].
type Card struct {
	TaskLine
	HeartbeatAt *time.Time `json:"heartbeat_at,omitempty"`
	Stale       bool       `json:"stale,omitempty"`
}

// Board sorts the tasks that match into lanes, and keeps the first few of each,
// or all if perLane is zero. It leaves out what was given up: abandoned tasks,
// and the unfinished ones of plans that have ended, unless f names the plan.
func (v *View) Board(f TaskFilter, perLane int) (Board, error) {
	project, err := v.Project()
	if err != nil {
		return Board{}, err
	}
	b := Board{Project: project.Name, OpenIssues: len(v.IssueIDs(IssueFilter{Open: true, Plan: f.Plan}))}
	lanes, s := map[Lane][]*TaskRow{}, v.scheduler(f)
	for plan := range v.plansIn(f.Plan) {
		live := !plan.Status.Ended() || f.Plan != 0
		if live {
			b.Plans = append(b.Plans, PlanSummary{plan, v.PlanCounts(plan.ID, "")})
		}
		inPlan := f
		inPlan.Plan = plan.ID
		for row := range v.Tasks(inPlan) {
			if live || row.Status == Done {
				b.TaskCounts.step(row.Status, 1)
				lane := s.laneOf(&row, plan)
				lanes[lane] = append(lanes[lane], &row)
			}
		}
	}
	stale := v.StaleClaims(DefaultTTL)
	for _, lane := range []Lane{ReadyLane, Lane(InProgress), Lane(InReview), WaitingLane, Lane(Blocked), Lane(Done)} {
		b.Columns = append(b.Columns, lane.column(lanes[lane], perLane, stale))
	}
	return b, nil
}

func (s *scheduler) laneOf(row *TaskRow, plan PlanRow) Lane {
	switch {
	case row.Status != Todo:
		return Lane(row.Status)
	case plan.Status == PlanApproved && s.ready(row):
		return ReadyLane
	}
	return WaitingLane
}

// compare puts first what is next, what has been silent longest, and what was finished last.
func (lane Lane) compare(a, b *TaskRow) int {
	switch lane {
	case ReadyLane, WaitingLane:
		return cmp.Compare(b.Priority, a.Priority)
	case Lane(Done):
		return cmp.Compare(b.heartbeat, a.heartbeat)
	default:
		return cmp.Compare(a.heartbeat, b.heartbeat)
	}
}

func (lane Lane) column(rows []*TaskRow, most int, stale []TaskRow) BoardColumn {
	column := BoardColumn{Name: lane, Total: len(rows)}
	slices.SortStableFunc(rows, lane.compare)
	for _, row := range rows[:min(cmp.Or(most, len(rows)), len(rows))] {
		card := Card{TaskLine: row.TaskLine, Stale: slices.ContainsFunc(stale, func(s TaskRow) bool { return s.ID == row.ID })}
		if row.Held() {
			card.HeartbeatAt = new(row.HeartbeatAt())
		}
		column.Tasks = append(column.Tasks, card)
	}
	return column
}
