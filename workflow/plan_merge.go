package workflow

import (
	"cmp"
	"strings"
)

// mergeTarget returns the plan that an import is folded into, or nil if there is none yet.
func (v *View) mergeTarget(spec *PlanSpec) (*Plan, error) {
	var slugs []string
	var id PlanID
	for row := range v.Plans() {
		if row.Slug == foldSlug(spec.Slug) || spec.Slug == "" && strings.TrimSpace(row.Title) == strings.TrimSpace(spec.Title) {
			id, slugs = row.ID, append(slugs, row.Slug)
		}
	}
	switch len(slugs) {
	case 0:
		return nil, nil
	case 1:
		return v.Plan(id)
	}
	return nil, Invalid.Errorf("several plans have the title %q: %s", spec.Title, List(slugs)).WithHint("choose one with --slug")
}

// planContents matches what a file has against what a plan has. Each record
// matches once, so repeated titles pair up in order.
type planContents struct {
	phases  []PhaseRow
	tasks   []TaskRow
	lastSeq int

	phasesByTitle map[string][]PhaseRow
	byKey         map[string]TaskID
	byTitle       map[titleIn][]TaskRow
	// reserved holds the keys in the file. A task with one of them matches by nothing else.
	reserved map[string]bool
	taken    map[node]bool
}

type titleIn struct {
	phase PhaseID
	title string
}

func (v *View) contentsOf(plan PlanID) planContents {
	c := planContents{
		phases: collect(v.Phases(plan)), tasks: collect(v.Tasks(TaskFilter{Plan: plan})),
		phasesByTitle: map[string][]PhaseRow{}, byKey: map[string]TaskID{}, byTitle: map[titleIn][]TaskRow{},
		reserved: map[string]bool{}, taken: map[node]bool{},
	}
	for _, row := range c.phases {
		title := strings.TrimSpace(row.Title)
		c.phasesByTitle[title], c.lastSeq = append(c.phasesByTitle[title], row), row.Seq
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

func (c *planContents) takePhase(title string) (PhaseRow, bool) {
	title = strings.TrimSpace(title)
	rows := c.phasesByTitle[title]
	if len(rows) == 0 {
		return PhaseRow{}, false
	}
	c.phasesByTitle[title], c.taken[node{phase: rows[0].ID}] = rows[1:], true
	return rows[0], true
}

// takeTask matches by key, else by title within the phase. It returns zero for a new task.
func (c *planContents) takeTask(phase PhaseID, spec *TaskSpec) TaskID {
	id := c.byKey[strings.TrimSpace(spec.Key)]
	for at := (titleIn{phase, strings.TrimSpace(spec.Title)}); id == 0 && len(c.byTitle[at]) > 0; c.byTitle[at] = c.byTitle[at][1:] {
		if row := c.byTitle[at][0]; !c.reserved[row.Key] {
			id = row.ID
		}
	}
	if id != 0 {
		c.taken[node{task: id}] = true
	}
	return id
}

// finishMerge reports what was matched, and makes room for the new tasks, which it returns.
func (im *planImport) finishMerge() (added []node, err error) {
	merge := im.result.MergeResult
	merge.MatchedPhases, merge.MatchedTasks = len(im.phases)-im.result.Phases, len(im.tasks)-im.result.Tasks
	merge.RemovedCandidates = []RemovedCandidate{}
	for _, row := range im.existing.phases {
		if !im.existing.taken[node{phase: row.ID}] {
			merge.RemovedCandidates = append(merge.RemovedCandidates, RemovedCandidate{"phase", int64(row.ID), row.Title})
		}
	}
	for _, row := range im.existing.tasks {
		if !im.existing.taken[node{task: row.ID}] {
			merge.RemovedCandidates = append(merge.RemovedCandidates, RemovedCandidate{"task", int64(row.ID), row.Title})
		}
	}
	for _, entry := range im.tasks {
		if entry.task != nil {
			added = append(added, node{task: entry.id})
			err = cmp.Or(err, im.leadFollowers(entry.task), im.resume(entry.task, false))
		}
	}
	return added, err
}
