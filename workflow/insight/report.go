package insight

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/query"
	"github.com/stint/stint/workflow/record"
)

// A Report tells what was finished in a period, and where the work stands at its end.
type Report struct {
	Project string    `json:"project"`
	Since   time.Time `json:"since"`
	Until   time.Time `json:"until"`
	// Scope is the query for the tasks that it is about.
	Scope string `json:"scope"`

	// Finished leaves out duplicates and abandoned tasks, which Dropped counts.
	Finished ReportList `json:"finished"`
	Dropped  int        `json:"dropped"`
	Created  int        `json:"created"`
	Open     int        `json:"open"`

	Late         ReportList `json:"late"`
	Blocked      ReportList `json:"blocked"`
	Stale        ReportList `json:"stale"`
	LongInReview ReportList `json:"long_in_review"`

	Workloads Workloads `json:"workloads"`
	// CycleTime runs from a finished task's claim to its end, and LeadTime from its creation.
	CycleTime Spread   `json:"cycle_time"`
	LeadTime  Spread   `json:"lead_time"`
	Cost      Spending `json:"cost"`
}

// A ReportList is the first tasks of a section, how many it has, and the query that lists them all.
type ReportList struct {
	Total int          `json:"total"`
	Query string       `json:"query"`
	Tasks []ReportTask `json:"tasks"`
}

// A ReportTask is a task in a [Report].
type ReportTask struct {
	record.TaskLine
	// Who is its holder, or else its assignee.
	Who string `json:"who,omitempty"`
	// At is when it was finished, or else when it last changed.
	At time.Time `json:"at"`
}

// A ReportRequest says what a [Report] is about.
type ReportRequest struct {
	Since time.Time
	// Plan is zero for all, and Query may be empty.
	Plan  record.PlanID
	Query string
	// Me returns who @me is.
	Me func() string
	// Limit is the most lines in a section, or zero for all.
	Limit int
}

// EveryPlanTerm is the scope of a report on the whole project.
const EveryPlanTerm = "plan:*"

type reporter struct {
	ReportRequest
	view  *workflow.View
	scope string
}

// ReportOf writes a report. Each of its lists comes from the query that it names.
func ReportOf(v *workflow.View, request ReportRequest) (*Report, error) {
	project, err := v.Project()
	if err != nil {
		return nil, err
	}
	b := &reporter{view: v, ReportRequest: request}
	if err := b.findScope(); err != nil {
		return nil, err
	}
	r := &Report{Project: project.Name, Since: b.Since.UTC().Truncate(time.Second), Until: v.Now(), Scope: b.scope}
	b.Since = r.Since
	since := ">=" + r.Since.Format(time.RFC3339)
	var finished []record.TaskRow
	for _, section := range []struct {
		list  *ReportList
		terms string
	}{
		{&r.Finished, "is:done -is:duplicate closed:" + since + " sort:closed"},
		{&r.Late, "is:overdue sort:due"},
		{&r.Blocked, "is:blocked sort:updated-asc"},
		{&r.Stale, "is:stale sort:updated-asc"},
		{&r.LongInReview, "is:review updated:<-1d sort:updated-asc"},
	} {
		rows, err := b.rows(section.terms)
		if err != nil {
			return nil, err
		}
		*section.list = b.list(section.terms, rows)
		if section.list == &r.Finished {
			finished = rows
		}
	}
	if err := b.measureTimes(r, finished); err != nil {
		return nil, err
	}
	return r, b.addUp(r, finished)
}

// findScope words the request as a query that does not depend on the reader's active plan.
func (b *reporter) findScope() error {
	q, err := query.Compile(b.view, b.Query, b.Me)
	if err != nil {
		return err
	}
	place := ""
	if plan, exists := b.view.LookupPlan(b.Plan); exists {
		place = "plan:" + query.Quote(plan.Slug)
	} else if !q.NamesPlace() {
		place = EveryPlanTerm
	}
	b.scope = strings.TrimSpace(place + " " + strings.TrimSpace(b.Query))
	return nil
}

func (b *reporter) inScope(terms string) string { return terms + " " + b.scope }

func (b *reporter) rows(terms string) ([]record.TaskRow, error) {
	q, err := query.Compile(b.view, b.inScope(terms), b.Me)
	if err != nil {
		return nil, err
	}
	return slices.Collect(q.Rows(0)), nil
}

// shown returns how many of some lines a section has room for.
func (b *reporter) shown(lines int) int {
	if b.Limit == 0 {
		return lines
	}
	return min(lines, b.Limit)
}

func (b *reporter) list(terms string, rows []record.TaskRow) ReportList {
	list := ReportList{Total: len(rows), Query: b.inScope(terms), Tasks: []ReportTask{}}
	for _, row := range rows[:b.shown(len(rows))] {
		at := time.UnixMilli(cmp.Or(row.ClosedMS, row.UpdatedMS)).UTC()
		list.Tasks = append(list.Tasks, ReportTask{TaskLine: row.TaskLine, Who: b.who(&row), At: at})
	}
	return list
}

// who returns a task's holder, or else its assignee. A person has their name, even if the task has their email.
func (b *reporter) who(row *record.TaskRow) string {
	name := cmp.Or(row.ClaimedBy, row.Assignee)
	person, _ := b.view.Person(name)
	return cmp.Or(person, name)
}

// addUp goes through every task in scope, for the counts, the workloads and the cost.
func (b *reporter) addUp(r *Report, finished []record.TaskRow) error {
	q, err := query.Compile(b.view, b.scope, b.Me)
	if err != nil {
		return err
	}
	since := b.Since.UnixMilli()
	today := record.DateOf(b.view.Now())
	loads := workloadsByName{}
	for row := range q.Rows(0) {
		if row.CreatedMS >= since {
			r.Created++
		}
		if !row.Status.Finished() {
			r.Open++
			loads.of(b.who(&row)).addOpen(&row, today)
		} else if row.ClosedMS >= since {
			r.Dropped++
		}
		if row.HasAttempts && row.UpdatedMS >= since { // or it has no attempt in the period
			t, err := b.view.Task(row.ID)
			if err != nil {
				return err
			}
			r.Cost.add(t.Attempts, b.Since)
		}
	}
	r.Dropped -= len(finished)
	for i := range finished {
		loads.of(b.who(&finished[i])).Finished++
	}
	r.Workloads = b.workloads(loads)
	return b.addPlanningCost(&r.Cost)
}
