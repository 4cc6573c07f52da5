package transfer

import (
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/internal/rollup"
	"github.com/stint/stint/workflow/internal/state"
	"github.com/stint/stint/workflow/record"
)

// mergeTarget returns the plan that an import is folded into, or nil if there is none yet.
func mergeTarget(v *workflow.View, spec *PlanSpec) (*record.Plan, error) {
	if known, err := planFrom(v, spec.File); err != nil || known != nil && spec.Slug == "" {
		return known, err
	}
	var slugs []string
	var id record.PlanID
	for row := range v.Plans() {
		if row.Slug == record.FoldSlug(spec.Slug) ||
			spec.Slug == "" && strings.TrimSpace(row.Title) == strings.TrimSpace(spec.Title) {
			p, err := v.Plan(row.ID)
			if err != nil {
				return nil, err
			}
			// Tools give the same heading to the plans of different features.
			if !spec.Foreign || spec.Slug != "" || spec.File == "" || p.File == "" {
				id, slugs = row.ID, append(slugs, row.Slug)
			}
		}
	}
	switch len(slugs) {
	case 0:
		return nil, nil
	case 1:
		return v.Plan(id)
	}
	return nil, record.Invalid.Errorf("several plans have the title %q: %s", spec.Title, record.List(slugs)).
		WithHint("choose one with --slug")
}

// planContents matches what a file has against what a plan has. Each record
// matches once, so repeated titles pair up in order.
type planContents struct {
	phases  []record.PhaseRow
	tasks   []record.TaskRow
	lastSeq int

	phasesByTitle map[string][]record.PhaseRow
	byKey         map[string]record.TaskID
	byTitle       map[titleIn][]record.TaskRow
	// reserved holds the keys in the file. A task with one of them matches by nothing else.
	reserved map[string]bool
	taken    map[state.Node]bool
}

type titleIn struct {
	phase record.PhaseID
	title string
}

func contentsOf(v *workflow.View, plan record.PlanID) planContents {
	c := planContents{
		phases: lists.Collect(v.Phases(plan)), tasks: lists.Collect(v.Tasks(record.TaskFilter{Plan: plan})),
		phasesByTitle: map[string][]record.PhaseRow{}, byKey: map[string]record.TaskID{},
		byTitle:  map[titleIn][]record.TaskRow{},
		reserved: map[string]bool{}, taken: map[state.Node]bool{},
	}
	for _, row := range c.phases {
		title := strings.TrimSpace(row.Title)
		c.phasesByTitle[title] = append(c.phasesByTitle[title], row)
		c.lastSeq = row.Seq
	}
	for _, row := range c.tasks {
		if row.Key != "" {
			c.byKey[row.Key] = row.ID
		}
		at := titleIn{row.PhaseID, strings.TrimSpace(row.Title)}
		c.byTitle[at] = append(c.byTitle[at], row)
	}
	return c
}

func (c *planContents) reserveKeys(spec *PlanSpec) {
	if spec.keysOnly {
		c.byTitle = nil
	}
	for i := range spec.Phases {
		for j := range spec.Phases[i].Tasks {
			if key := strings.TrimSpace(spec.Phases[i].Tasks[j].Key); c.byKey[key] != 0 {
				c.reserved[key] = true
			}
		}
	}
}

func (c *planContents) takePhase(title string) (record.PhaseRow, bool) {
	title = strings.TrimSpace(title)
	rows := c.phasesByTitle[title]
	if len(rows) == 0 {
		return record.PhaseRow{}, false
	}
	c.phasesByTitle[title] = rows[1:]
	c.taken[state.Node{Phase: rows[0].ID}] = true
	return rows[0], true
}

// takeTask matches by key, else by title within the phase. It returns zero for a new task.
func (c *planContents) takeTask(phase record.PhaseID, spec *TaskSpec) record.TaskID {
	id := c.byKey[strings.TrimSpace(spec.Key)]
	at := titleIn{phase, strings.TrimSpace(spec.Title)}
	for id == 0 && len(c.byTitle[at]) > 0 {
		row := c.byTitle[at][0]
		c.byTitle[at] = c.byTitle[at][1:]
		if !c.reserved[row.Key] {
			id = row.ID
		}
	}
	if id != 0 {
		c.taken[state.Node{Task: id}] = true
	}
	return id
}

// finishMerge reports what was matched, and makes room for the new tasks, which it returns.
func (im *planImport) finishMerge() (added []state.Node, err error) {
	merge := im.result.MergeResult
	merge.MatchedPhases = len(im.phases) - im.result.Phases
	merge.MatchedTasks = len(im.tasks) - im.result.Tasks
	for _, entry := range im.tasks {
		if entry.task != nil {
			added = append(added, state.Node{Task: entry.id})
			if entry.task.Status.Finished() { // a duplicate or a ticked task is no new work
				continue
			}
			if err := rollup.LeadFollowers(im.Writer, entry.task); err != nil {
				return nil, err
			}
			if err := rollup.Resume(im.Writer, entry.task, false); err != nil {
				return nil, err
			}
		}
	}
	if im.followsFile() {
		relinked, err := im.followTasks()
		if err != nil {
			return nil, err
		}
		added = append(added, relinked...)
	} else if !im.spec.keysOnly { // a backlog's import has its own updates
		if err := im.listIgnored(); err != nil {
			return nil, err
		}
	}
	im.listRemoved()
	return added, nil
}

func (im *planImport) listRemoved() {
	merge := im.result.MergeResult
	merge.RemovedCandidates = []RemovedCandidate{}
	for _, row := range im.existing.phases {
		if _, kept := im.LookupPhase(row.ID); kept && !im.existing.taken[state.Node{Phase: row.ID}] {
			merge.RemovedCandidates = append(merge.RemovedCandidates, RemovedCandidate{
				Kind: "phase", ID: int64(row.ID), Title: row.Title,
			})
		}
	}
	for _, row := range im.existing.tasks {
		if _, kept := im.LookupTask(row.ID); kept && !im.existing.taken[state.Node{Task: row.ID}] {
			merge.RemovedCandidates = append(merge.RemovedCandidates, RemovedCandidate{
				Kind: "task", ID: int64(row.ID), Title: row.Title, ToDo: !row.Status.Finished(),
			})
		}
	}
}
