package importer

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// BacklogMD reads the folder of a Backlog.md project: the one that holds tasks/.
func BacklogMD(folder fs.FS, config BacklogConfig) (*transfer.Backlog, error) {
	pages, err := readPages(folder)
	if err != nil {
		return nil, record.Invalid.Wrap(err)
	}
	r := backlogReader{config: config, holders: map[string][]*page{}, milestones: map[string]*page{}}
	r.learn(pages)
	slices.SortStableFunc(pages, func(a, b *page) int {
		return cmp.Or(cmp.Compare(a.place(), b.place()), slices.Compare(numbers(a.ID), numbers(b.ID)))
	})
	items, byKey := make([]*item, len(pages)), map[string]*item{}
	for i, p := range pages {
		items[i] = r.item(p)
		byKey[items[i].Key] = items[i]
	}
	for _, p := range pages {
		for _, id := range p.Subtasks {
			if child := byKey[r.key(id, p)]; child != nil {
				child.Parent = cmp.Or(child.Parent, p.key)
			}
		}
	}
	keepGroups("Milestone", items)
	return backlogOfWork("Backlog.md", "give the project's directory, or its backlog folder, which holds tasks/", items)
}

// numbers returns the 4 and the 10 of TASK-004.10.
func numbers(id string) (parts []int) {
	for part := range strings.FieldsFuncSeq(id, func(r rune) bool { return !unicode.IsDigit(r) }) {
		n, _ := strconv.Atoi(part)
		parts = append(parts, n)
	}
	return parts
}

// spelling is the same for every way to write an id.
func spelling(id string) string {
	return fmt.Sprint(strings.TrimRight(record.Normalize(id), "0123456789."), numbers(id))
}

type backlogReader struct {
	config BacklogConfig
	// holders has the tasks that have had an id, by its spelling, oldest first.
	holders map[string][]*page
	// milestones has each under its id, its number and its title, normalized.
	milestones map[string]*page
}

// learn gives each task its key. Backlog.md may give a completed task's id to a new one. The oldest
// keeps the id as its key, so that the keys of an earlier import stay true.
func (r backlogReader) learn(pages []*page) {
	var completed, others []*page
	for _, p := range pages {
		p.ID = strings.TrimSpace(p.ID)
		switch {
		case strings.Contains(p.file, "milestones/"):
			r.learnMilestone(p)
		case p.notTask() != "":
		case p.folder() == "completed":
			completed = append(completed, p)
		default:
			others = append(others, p)
		}
	}
	tasks, keys := slices.Concat(completed, others), keyCounts{}
	slices.SortStableFunc(tasks, func(a, b *page) int { return cmp.Compare(isoDate(a.Created), isoDate(b.Created)) })
	for _, p := range tasks {
		id := spelling(p.ID)
		isCopy := func(other *page) bool { return other.Title == p.Title && other.Created == p.Created }
		if at := slices.IndexFunc(r.holders[id], isCopy); at >= 0 {
			p.key = r.holders[id][at].key
			continue
		}
		p.key = keys.distinct(p.ID)
		r.holders[id] = append(r.holders[id], p)
		if bare := spelling(bareNumber(p.ID)); bare != id && p.folder() != "drafts" { // a bare number names a task
			r.holders[bare] = append(r.holders[bare], p)
		}
	}
}

// bareNumber returns the 4.1 of task-4.1.
func bareNumber(id string) string { return id[strings.LastIndex(id, "-")+1:] }

// learnMilestone lets a live milestone, which is read later, take the names of an archived one.
func (r backlogReader) learnMilestone(p *page) {
	for _, name := range []string{p.Title, bareNumber(p.ID), p.ID} {
		if name != "" {
			r.milestones[record.Normalize(name)] = p
		}
	}
}

// key finds the task that a page means by an id: the one that had it when the page last changed.
func (r backlogReader) key(id string, from *page) string {
	holders := r.holders[spelling(id)]
	if number, ok := strings.CutPrefix(record.Normalize(id), "task-"); ok && holders == nil {
		holders = r.holders[spelling(number)] // the project has changed its prefix since
	}
	changed := isoDate(cmp.Or(from.Updated, from.Created))
	for i, p := range slices.Backward(holders) {
		if i == 0 || changed == "" || isoDate(p.Created) <= changed {
			return p.key
		}
	}
	return id
}

func (r backlogReader) item(p *page) *item {
	if reason := p.notTask(); reason != "" {
		it := newItem(p.file, p.Title, 0)
		it.Skip = reason
		return it
	}
	it := newItem(p.key, p.Title, 0)
	if strings.Contains(p.key, "~") {
		it.Warn("an older task has its id, %.40s", p.ID)
	}
	it.CreatedAt = it.time(isoDate(p.Created))
	it.UpdatedAt = it.time(isoDate(p.Updated))
	it.ClosedAt = it.time(isoDate(p.Completed))
	it.Labels = p.Labels
	it.Parent = r.key(p.Parent, p)
	it.Group = p.Milestone
	due := p.Due
	if milestone := r.milestones[record.Normalize(p.Milestone)]; milestone != nil {
		it.Group = cmp.Or(milestone.Title, p.Milestone)
		it.GroupDescription = milestoneDescription(milestone.body)
		due = cmp.Or(due, milestone.Due)
	}
	for _, dep := range p.Dependencies {
		it.Deps = append(it.Deps, r.key(dep, p))
	}
	for _, reference := range slices.Concat(p.References, p.Documentation) {
		it.link(reference)
	}
	it.readBody(p.body)
	it.setKind(p.Type)
	it.setNamedPriority(p.Priority)
	it.assign(p.Assignee)
	it.setDue(isoDate(due))
	it.setCreator(strings.Join(p.Reporter, ", "))
	it.setStatus(r.status(p))
	it.keepFields(p.otherFields())
	return it
}

// status returns a task's status in words that mean the same in any project.
func (r backlogReader) status(p *page) string {
	switch named := statusNamed(p.Status); {
	case p.folder() == "drafts":
		return "Draft"
	case named == record.Abandoned:
		return p.Status
	case p.folder() == "completed":
		return "done"
	case named == record.Blocked || named == record.Done:
		return p.Status
	case r.config.finishes(p.Status):
		return "done"
	case r.config.starts(p.Status):
		return "todo"
	}
	return p.Status
}

func milestoneDescription(body string) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(body), "## Description\n"))
}
