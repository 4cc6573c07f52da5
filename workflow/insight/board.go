package insight

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/schedule"
)

// A Board is the tasks by where they stand.
type Board struct {
	Project string `json:"project"`
	// Plans lists the chosen plan, or else those that have not ended.
	Plans      []PlanSummary `json:"plans"`
	TaskCounts record.Counts `json:"task_counts_by_status"`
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
	record.TaskLine
	HeartbeatAt *time.Time `json:"heartbeat_at,omitempty"`
	Stale       bool       `json:"stale,omitempty"`
}

// BoardOf sorts the tasks that match into lanes, and keeps the first few of each,
// or all if perLane is zero. It leaves out what was given up: abandoned tasks,
// and the unfinished ones of plans that have ended, unless f names the plan.
func BoardOf(v *workflow.View, f record.TaskFilter, perLane int) (Board, error) {
	project, err := v.Project()
	if err != nil {
		return Board{}, err
	}
	b := Board{Project: project.Name, OpenIssues: len(v.IssueIDs(record.IssueFilter{Open: true, Plan: f.Plan}))}
	order := []Lane{ReadyLane, Lane(record.InProgress), Lane(record.InReview), WaitingLane, Lane(record.Blocked),
		Lane(record.Done)}
	byLane, s := map[Lane]*laneTasks{}, judge.NewReadiness(v)
	for _, lane := range order {
		byLane[lane] = &laneTasks{lane: lane, most: cmp.Or(perLane, math.MaxInt)}
	}
	for plan := range v.PlansIn(f.Plan) {
		live := !plan.Status.Ended() || f.Plan != 0
		if live {
			b.Plans = append(b.Plans, PlanSummary{plan, v.PlanCounts(plan.ID, "")})
		}
		inPlan := f
		inPlan.Plan = plan.ID
		for row := range v.Tasks(inPlan) {
			if live || row.Status == record.Done {
				b.TaskCounts.Step(row.Status, 1)
				if p := byLane[laneOf(s, &row)]; p != nil {
					p.add(row)
				}
			}
		}
	}
	for _, lane := range order {
		b.Columns = append(b.Columns, byLane[lane].column(v))
	}
	return b, nil
}

func laneOf(readiness *judge.Readiness, row *record.TaskRow) Lane {
	switch {
	case row.Status != record.Todo:
		return Lane(row.Status)
	case readiness.Ready(row):
		return ReadyLane
	}
	return WaitingLane
}

// A laneTasks counts the tasks of a lane, and keeps those that may be among its first.
type laneTasks struct {
	lane        Lane
	most, total int
	rows        []*record.TaskRow
	// last is the last of the first, once there are that many.
	last *record.TaskRow
}

func (p *laneTasks) add(row record.TaskRow) {
	if p.total++; p.last != nil && p.compare(&row, p.last) >= 0 {
		return
	}
	p.rows = append(p.rows, new(row))
	if len(p.rows)/2 >= p.most {
		p.trim()
	}
}

func (p *laneTasks) trim() {
	if slices.SortStableFunc(p.rows, p.compare); len(p.rows) >= p.most {
		p.rows, p.last = p.rows[:p.most], p.rows[p.most-1]
	}
}

// compare puts first what is next, what has been silent longest, and what was finished last.
func (p *laneTasks) compare(a, b *record.TaskRow) int {
	switch p.lane {
	case ReadyLane, WaitingLane:
		return cmp.Compare(b.Priority, a.Priority)
	case Lane(record.Done):
		return cmp.Compare(b.HeartbeatMS, a.HeartbeatMS)
	default:
		return cmp.Compare(a.HeartbeatMS, b.HeartbeatMS)
	}
}

func (p *laneTasks) column(v *workflow.View) BoardColumn {
	column := BoardColumn{Name: p.lane, Total: p.total}
	p.trim()
	for _, row := range p.rows {
		card := Card{TaskLine: row.TaskLine, Stale: schedule.IsStale(v, row, record.ClaimTTL)}
		if row.Held() {
			card.HeartbeatAt = new(row.HeartbeatAt())
		}
		column.Tasks = append(column.Tasks, card)
	}
	return column
}
