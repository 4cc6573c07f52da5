// Package changemap measures where the commits that tasks link have changed the code.
package changemap

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

const mostHotspots = 5

// A Map says where the commits that some tasks link changed the code.
// Its totals count each commit once, however many tasks link it.
type Map struct {
	Commits int `json:"commits"`
	record.LineCounts
	Tasks       []TaskChanges `json:"tasks"`
	Files       []PathChanges `json:"files"`
	Directories []PathChanges `json:"directories"`
	// Hotspots are the files with the most changed lines.
	Hotspots []PathChanges `json:"hotspots"`
	// Unmeasured lists the commits, linked by hand, that this clone lacks or whose parent it lacks.
	Unmeasured []LinkedCommit `json:"unmeasured,omitempty"`
}

// TaskChanges is one task's share of its commits.
type TaskChanges struct {
	TaskID  record.TaskID `json:"task_id"`
	Title   string        `json:"title"`
	Agent   string        `json:"agent"`
	Commits []string      `json:"commits"`
	Files   []string      `json:"files"`
	record.LineCounts
}

// PathChanges is what changed in a file, or in the files directly in a directory.
type PathChanges struct {
	Path string `json:"path"`
	// From is a renamed file's former path.
	From string `json:"from,omitempty"`
	record.LineCounts
	Binary bool            `json:"binary,omitempty"`
	Tasks  []record.TaskID `json:"task_ids"`
}

// A LinkedCommit is a commit as a task's link names it.
type LinkedCommit struct {
	TaskID record.TaskID `json:"task_id"`
	Commit string        `json:"commit"`
}

// Of measures the commits that the tasks link, each against its first
// parent. It starts two git processes, or none if nothing is linked, and more
// only for a task that has both a landing and a commit linked by hand.
func Of(repo *gitstore.Repo, tasks []*record.Task) (_ *Map, err error) {
	s := checkout.Open(repo).Begin()
	defer s.End(&err)
	names := measurableCommits(s, tasks)
	superseded := reconcile(s, tasks, names)
	diffs := diffCommits(s, slices.Compact(slices.Sorted(maps.Values(names))))
	m := changeMapper{
		commits:     map[string]*mappedCommit{},
		shares:      map[record.TaskID]*TaskChanges{},
		files:       pathTally{},
		directories: pathTally{},
	}
	for _, t := range tasks {
		m.addLinks(t, names, superseded)
	}
	for _, name := range slices.Sorted(maps.Keys(m.commits)) {
		m.addCommit(m.commits[name], diffs[name])
	}
	return m.finish(tasks), nil
}

func diffCommits(s *checkout.Session, commits []string) map[string][]record.FileChange {
	if len(commits) == 0 {
		return nil
	}
	return checkout.ParseNumstat(s.Feed(commits, "diff-tree", "--stdin", "-r", "--root", "--numstat", "-z",
		"--find-renames", "--diff-merges=first-parent"))
}

// A mappedCommit is a commit with the tasks that link it.
type mappedCommit struct {
	name       string
	tasks      []*record.Task
	measurable bool
	// landed holds each task's own lines, if a landing recorded them.
	landed map[*record.Task][]record.FileChange
}

// responsibleFor picks the tasks to credit with a file of the commit. For a landing, they are those whose
// changes have the file. For a commit linked by hand, they are those that link the file, or else those whose
// scope covers it, or else all of them.
func (c *mappedCommit) responsibleFor(change record.FileChange) []*record.Task {
	for _, claims := range []func(t *record.Task, file string) bool{
		func(t *record.Task, file string) bool {
			return slices.ContainsFunc(c.landed[t], func(own record.FileChange) bool {
				return slices.Contains(own.Paths(), file)
			})
		},
		func(t *record.Task, file string) bool { return c.landed == nil && t.Files().Cover(file) },
		func(t *record.Task, file string) bool { return c.landed == nil && record.InScope(t.Scope, file) },
		func(*record.Task, string) bool { return c.landed == nil },
	} {
		others := func(t *record.Task) bool {
			return !claims(t, change.Path) && (change.From == "" || !claims(t, change.From))
		}
		if found := slices.DeleteFunc(slices.Clone(c.tasks), others); len(found) > 0 {
			return found
		}
	}
	return nil
}

type changeMapper struct {
	Map
	commits            map[string]*mappedCommit
	shares             map[record.TaskID]*TaskChanges
	files, directories pathTally
}

func (m *changeMapper) addLinks(t *record.Task, names map[string]string, superseded map[string]bool) {
	for _, link := range t.Links {
		if link.Kind != record.CommitLink || superseded[link.Value] && link.Landed == nil {
			continue
		}
		name := cmp.Or(names[link.Value], link.Value)
		c := m.commits[name]
		if c == nil {
			c = &mappedCommit{name: name}
			m.commits[name] = c
		}
		c.measurable = names[link.Value] != ""
		if !slices.Contains(c.tasks, t) {
			c.tasks = append(c.tasks, t)
		}
		if link.Landed != nil {
			c.addLanding(t, link.Landed)
		}
	}
}

func (c *mappedCommit) addLanding(t *record.Task, work *record.Work) {
	if c.landed == nil {
		c.landed = map[*record.Task][]record.FileChange{}
	}
	c.landed[t] = append(c.landed[t], record.FileChanges(work.Changes)...)
}

// addCommit adds a commit's lines to the totals. If this clone cannot diff the commit, it uses the counts
// that the landing recorded.
func (m *changeMapper) addCommit(c *mappedCommit, diff []record.FileChange) {
	if !c.measurable && c.landed == nil {
		for _, t := range c.tasks {
			m.Unmeasured = append(m.Unmeasured, LinkedCommit{t.ID, c.name})
		}
		return
	}
	m.Commits++
	for t, own := range c.landed {
		m.credit(t, c.name, own...)
		if !c.measurable {
			diff = append(diff, own...)
		}
	}
	for _, change := range diff {
		tasks := c.responsibleFor(change)
		m.Add(change.LineCounts)
		m.directories.add(path.Dir(change.Path), change.LineCounts, tasks)
		file := m.files.add(change.Path, change.LineCounts, tasks)
		file.From = cmp.Or(file.From, change.From)
		file.Binary = file.Binary || change.Binary
		if c.landed != nil {
			continue
		}
		for _, t := range tasks {
			m.credit(t, c.name, change)
		}
	}
}

func (m *changeMapper) credit(t *record.Task, commit string, changes ...record.FileChange) {
	share := cmp.Or(m.shares[t.ID], &TaskChanges{TaskID: t.ID, Title: t.Title, Agent: t.ClaimedBy})
	m.shares[t.ID] = share
	if !slices.Contains(share.Commits, commit) {
		share.Commits = append(share.Commits, commit)
	}
	for _, change := range changes {
		share.Add(change.LineCounts)
		share.Files = append(share.Files, change.Path)
	}
}

func (m *changeMapper) finish(tasks []*record.Task) *Map {
	m.Files = m.files.rows()
	m.Directories = m.directories.rows()
	for _, t := range tasks {
		if share := m.shares[t.ID]; share != nil {
			slices.Sort(share.Files)
			share.Files = slices.Compact(share.Files)
			m.Tasks = append(m.Tasks, *share)
		}
	}
	hot := slices.DeleteFunc(slices.Clone(m.Files), func(file PathChanges) bool { return file.Churn() == 0 })
	slices.SortStableFunc(hot, func(a, b PathChanges) int { return cmp.Compare(b.Churn(), a.Churn()) })
	m.Hotspots = hot[:min(len(hot), mostHotspots)]
	return &m.Map
}

type pathTally map[string]*PathChanges

func (tally pathTally) add(path string, lines record.LineCounts, tasks []*record.Task) *PathChanges {
	row := cmp.Or(tally[path], &PathChanges{Path: path})
	row.Add(lines)
	for _, t := range tasks {
		if at, found := slices.BinarySearch(row.Tasks, t.ID); !found {
			row.Tasks = slices.Insert(row.Tasks, at, t.ID)
		}
	}
	tally[path] = row
	return row
}

func (tally pathTally) rows() []PathChanges {
	rows := []PathChanges{}
	for _, path := range slices.Sorted(maps.Keys(tally)) {
		rows = append(rows, *tally[path])
	}
	return rows
}
