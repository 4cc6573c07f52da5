package land

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow"
)

const mostHotspots = 5

// A ChangeMap says where the commits that some tasks link changed the code.
// Its totals count each commit once, however many tasks link it.
type ChangeMap struct {
	Commits int `json:"commits"`
	workflow.LineCounts
	Tasks       []TaskChanges `json:"tasks"`
	Files       []PathChanges `json:"files"`
	Directories []PathChanges `json:"directories"`
	// Hotspots are the files with the most changed lines.
	Hotspots []PathChanges `json:"hotspots"`
	// Unmeasured lists the linked commits that this clone lacks, or whose parent it lacks.
	Unmeasured []LinkedCommit `json:"unmeasured,omitempty"`
}

// TaskChanges is one task's share of its commits.
type TaskChanges struct {
	TaskID  workflow.TaskID `json:"task_id"`
	Title   string          `json:"title"`
	Agent   string          `json:"agent"`
	Commits []string        `json:"commits"`
	Files   []string        `json:"files"`
	workflow.LineCounts
}

// PathChanges is what changed in a file, or in the files directly in a directory.
type PathChanges struct {
	Path string `json:"path"`
	workflow.LineCounts
	Binary bool              `json:"binary,omitempty"`
	Tasks  []workflow.TaskID `json:"task_ids"`
}

// A LinkedCommit is a commit as a task's link names it.
type LinkedCommit struct {
	TaskID workflow.TaskID `json:"task_id"`
	Commit string          `json:"commit"`
}

// MapChanges measures the commits that the tasks link, each against its first
// parent. It starts two git processes, or none if nothing is linked.
func MapChanges(repo *gitstore.Repo, tasks []*workflow.Task) (*ChangeMap, error) {
	names, err := measurableCommits(repo, tasks)
	if err != nil {
		return nil, workflow.Unavailable.Wrap(err)
	}
	m := changeMapper{linkers: map[string][]*workflow.Task{}, shares: map[workflow.TaskID]*TaskChanges{}, files: pathTally{}, directories: pathTally{}}
	for _, t := range tasks {
		m.addTask(t, names)
	}
	diffs, err := diffCommits(repo, slices.Sorted(maps.Keys(m.linkers)))
	if err != nil {
		return nil, workflow.Unavailable.Wrap(err)
	}
	for commit, changes := range diffs {
		for _, change := range changes {
			m.addChange(change, responsibleFor(change, m.linkers[commit]))
		}
	}
	return m.finish(tasks), nil
}

// measurableCommits maps what the tasks' links say to the full names of commits.
func measurableCommits(repo *gitstore.Repo, tasks []*workflow.Task) (map[string]string, error) {
	names := map[string]string{}
	for _, t := range tasks {
		for _, link := range t.Linked(workflow.CommitLink) {
			if len(link) >= 4 && strings.Trim(link, "0123456789abcdefABCDEF") == "" { // a branch would name another commit tomorrow
				names[link] = ""
			}
		}
	}
	if len(names) == 0 {
		return names, nil
	}
	links := slices.Sorted(maps.Keys(names))
	out, err := gitIn(repo).WithInput(strings.NewReader(strings.Join(links, "^{commit}\n")+"^{commit}\n")).Run("cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return nil, err
	}
	// Git shows a commit at the edge of a shallow clone as adding every file.
	edge, _ := os.ReadFile(filepath.Join(repo.CommonDir, "shallow"))
	for i, name := range strings.Split(out, "\n") {
		if !strings.Contains(name, " ") && !strings.Contains(string(edge), name) {
			names[links[i]] = name
		}
	}
	return names, nil
}

func diffCommits(repo *gitstore.Repo, commits []string) (map[string][]workflow.FileChange, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	out, err := gitIn(repo).WithInput(strings.NewReader(strings.Join(commits, "\n")+"\n")).
		Run("diff-tree", "--stdin", "-r", "--root", "--numstat", "-z", "--find-renames", "--diff-merges=first-parent")
	return parseNumstat(out), err
}

// responsibleFor picks, among the tasks of one commit, those that changed a
// file: the ones that link it, else those whose scope holds it, else all.
func responsibleFor(change workflow.FileChange, tasks []*workflow.Task) []*workflow.Task {
	for _, claims := range []func(*workflow.Task, string) bool{linksFile, func(t *workflow.Task, file string) bool { return workflow.InScope(t.Scope, file) }} {
		var found []*workflow.Task
		for _, t := range tasks {
			if claims(t, change.Path) || change.From != "" && claims(t, change.From) {
				found = append(found, t)
			}
		}
		if found != nil {
			return found
		}
	}
	return tasks
}

func linksFile(t *workflow.Task, file string) bool {
	return slices.ContainsFunc(t.Links, func(link workflow.Link) bool {
		return link.Kind == workflow.FileLink && strings.HasPrefix(file+"/", path.Clean(link.Value)+"/")
	})
}

type changeMapper struct {
	ChangeMap
	linkers            map[string][]*workflow.Task // by commit
	shares             map[workflow.TaskID]*TaskChanges
	files, directories pathTally
}

func (m *changeMapper) addTask(t *workflow.Task, names map[string]string) {
	share := &TaskChanges{TaskID: t.ID, Title: t.Title, Agent: t.ClaimedBy, Files: []string{}}
	for _, link := range t.Linked(workflow.CommitLink) {
		if commit := names[link]; commit == "" {
			m.Unmeasured = append(m.Unmeasured, LinkedCommit{t.ID, link})
		} else if !slices.Contains(share.Commits, commit) {
			share.Commits, m.linkers[commit], m.shares[t.ID] = append(share.Commits, commit), append(m.linkers[commit], t), share
		}
	}
}

func (m *changeMapper) addChange(change workflow.FileChange, tasks []*workflow.Task) {
	m.Add(change.LineCounts)
	file := m.files.add(change.Path, change.LineCounts, tasks)
	file.Binary = file.Binary || change.Binary
	m.directories.add(path.Dir(change.Path), change.LineCounts, tasks)
	for _, t := range tasks {
		share := m.shares[t.ID]
		share.Add(change.LineCounts)
		share.Files = append(share.Files, change.Path)
	}
}

func (m *changeMapper) finish(tasks []*workflow.Task) *ChangeMap {
	m.Commits, m.Tasks, m.Files, m.Directories = len(m.linkers), []TaskChanges{}, m.files.rows(), m.directories.rows()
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
	return &m.ChangeMap
}

type pathTally map[string]*PathChanges

func (tally pathTally) add(path string, lines workflow.LineCounts, tasks []*workflow.Task) *PathChanges {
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
