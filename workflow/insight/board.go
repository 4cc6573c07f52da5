package insight

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/query"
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
	// Queued is set if the tasks are by priority and then by their place, so that reordering them shows.
	Queued bool `json:"queued,omitempty"`
}

// A Card is a task on the [Board].
type Card struct {
	record.TaskLine
	HeartbeatAt *time.Time      `json:"heartbeat_at,omitempty"`
	Stale       bool            `json:"stale,omitempty"`
	Parent      record.TaskID   `json:"parent,omitempty"`
	Related     []record.TaskID `json:"related,omitempty"`
}

func cardOf(v *workflow.View, row *record.TaskRow) Card {
	card := Card{
		TaskLine: row.TaskLine, Stale: schedule.IsStale(v, row, record.ClaimTTL), Parent: row.Parent,
		Related: lists.SortedSet(slices.Concat(row.Related, v.RelatedFrom(row.ID))),
	}
	if row.Held() {
		card.HeartbeatAt = new(row.HeartbeatAt())
	}
	return card
}

// BoardOf is [BoardFor] the tasks that a filter picks.
func BoardOf(v *workflow.View, f record.TaskFilter, perLane int) (Board, error) {
	return BoardFor(v, query.Of(v, f), perLane)
}

// BoardFor sorts the tasks that match into lanes, and keeps the first few of each,
// or all if perLane is zero. It leaves out what was given up: abandoned tasks,
// and the unfinished ones of plans that have ended, unless the query says where to look.
func BoardFor(v *workflow.View, q *query.Query, perLane int) (Board, error) {
	project, err := v.Project()
	if err != nil {
		return Board{}, err
	}
	b := Board{Project: project.Name, OpenIssues: len(v.IssueIDs(record.IssueFilter{Open: true, Plan: q.Plan()}))}
	order := []Lane{ReadyLane, Lane(record.InProgress), Lane(record.InReview), WaitingLane, Lane(record.Blocked),
		Lane(record.Done)}
	byLane, s := map[Lane]*laneTasks{}, judge.NewReadiness(v)
	for _, lane := range order {
		byLane[lane] = &laneTasks{lane: lane, most: cmp.Or(perLane, math.MaxInt), sorted: q.Sorts()}
	}
	live := map[record.PlanID]bool{}
	for plan := range v.PlansIn(q.Plan()) {
		live[plan.ID] = !plan.Status.Ended() || q.Plan() != 0 || q.NamesPlace()
	}
	shown := map[record.PlanID]bool{}
	for row := range q.Rows(0) {
		if !live[row.PlanID] && row.Status != record.Done {
			continue
		}
		shown[row.PlanID] = true
		b.TaskCounts.Step(row.Status, 1)
		if p := byLane[laneOf(s, &row)]; p != nil {
			p.add(row)
		}
	}
	for plan := range v.PlansIn(q.Plan()) {
		if live[plan.ID] && (shown[plan.ID] || !q.NamesPlace()) {
			b.Plans = append(b.Plans, PlanSummary{plan, v.PlanCounts(plan.ID, "")})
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
	// sorted is set if the tasks come in the order to keep.
	sorted bool
	rows   []*record.TaskRow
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

// first returns the rows that the lane shows, in order.
func (p *laneTasks) first() []*record.TaskRow {
	p.trim()
	return p.rows
}

func (p *laneTasks) trim() {
	if slices.SortStableFunc(p.rows, p.compare); len(p.rows) >= p.most {
		p.rows, p.last = p.rows[:p.most], p.rows[p.most-1]
	}
}

// compare puts first what is next, what has been silent longest, and what was finished last.
func (p *laneTasks) compare(a, b *record.TaskRow) int {
	if p.sorted {
		return 0
	}
	switch p.lane {
	case ReadyLane, WaitingLane:
		return cmp.Compare(b.Priority, a.Priority)
	case Lane(record.Done):
		return cmp.Compare(b.ClosedMS, a.ClosedMS)
	default:
		return cmp.Compare(a.HeartbeatMS, b.HeartbeatMS)
	}
}

func (p *laneTasks) column(v *workflow.View) BoardColumn {
	column := BoardColumn{Name: p.lane, Total: p.total, Queued: !p.sorted && (p.lane == ReadyLane || p.lane == WaitingLane)}
	for _, row := range p.first() {
		column.Tasks = append(column.Tasks, cardOf(v, row))
	}
	return column
}
