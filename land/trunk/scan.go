package trunk

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow/record"
)

const (
	// bookmarkFile is in the local directory of the code's repository.
	bookmarkFile = "trunk.json"
	// clockSlack allows for a committer's clock that is behind.
	clockSlack = 24 * time.Hour
)

// A bookmark says how far a clone has read its trunk for a project. It only saves time: the tasks' links say
// which commits have had their effect.
type bookmark struct {
	Project string   `json:"project"`
	Tips    []string `json:"tips"`
}

// News is what the trunk has gained since it was last read.
type News struct {
	// Named holds the commits that name each task, oldest first.
	Named map[record.TaskID][]string
	// Dropped is like Named, for the commits that the trunk had then and has no longer, as after a reset.
	Dropped map[record.TaskID][]string
	// Reverts has the commits that are undone, each with the revert that does it.
	Reverts map[string]string
	// reached is nil if the trunk has not moved.
	reached *bookmark
}

// Read returns the news. It reads no commit from before the project.
func (t Trunk) Read(project *record.Project) (news News) {
	var last bookmark
	if _, err := checkout.ReadJSON(t.s.Repo.LocalDir(), bookmarkFile, &last); err != nil || last.Project != project.UID {
		last = bookmark{}
	}
	tips := t.Tips()
	if len(tips) == 0 || slices.Equal(tips, last.Tips) {
		return news
	}
	news.reached = &bookmark{Project: project.UID, Tips: tips}
	before := slices.DeleteFunc(last.Tips, func(tip string) bool { return !t.s.Has(tip) })
	news.Named, news.Reverts = t.named(project, tips, before)
	if len(before) > 0 {
		news.Dropped, _ = t.named(project, before, tips)
	}
	return news
}

// named finds the commits that name each task, oldest first, among those that some tips have and others lack. One
// that another of them reverts does not count. It also returns [News.Reverts].
func (t Trunk) named(project *record.Project, tips, others []string) (map[record.TaskID][]string, map[string]string) {
	commits := strings.Fields(t.s.Feed(slices.Concat(tips, without(others)), "rev-list", "--topo-order",
		fmt.Sprint("--max-age=", project.CreatedAt.Add(-clockSlack).Unix()), "--regexp-ignore-case", "--fixed-strings",
		"--grep=stint#", "--grep=stint-task:", "--grep=this reverts commit", "--stdin"))
	reader := NewReader()
	named := map[record.TaskID][]string{}
	reverts := map[string]string{}
	for _, commit := range commits { // newest first, so a revert that was itself reverted undoes nothing
		if cutOff(t.s, commit) || reverts[commit] != "" {
			continue
		}
		for _, undone := range t.undoneBy(reader, commit) {
			reverts[undone] = commit
		}
		for _, id := range t.tasksOf(reader, commit) {
			named[id] = slices.Insert(named[id], 0, commit)
		}
	}
	return named, reverts
}

// undoneBy lists the commit that a revert undoes, and if that is a merge all that it brought.
func (t Trunk) undoneBy(reader *Reader, commit string) []string {
	reverted := t.s.Resolve(reader.Reverted(t.s.ReadCommit(commit).Message))
	if reverted == "" {
		return nil
	}
	return t.between(checkout.NonEmpty(t.s.Parent(reverted)), reverted)
}

// between lists, oldest first, the commits that a tip has and some others lack.
func (t Trunk) between(others []string, tip string) []string {
	return strings.Fields(t.s.Feed(append(without(others), tip), "rev-list", "--topo-order", "--reverse", "--stdin"))
}

// without spells the revisions that leave out the history of some commits.
func without(commits []string) []string {
	return lists.Map(commits, func(commit string) string { return "^" + commit })
}

// MarkRead keeps the next [Trunk.Read] from returning the same news.
func (t Trunk) MarkRead(news News) error {
	if news.reached == nil {
		return nil
	}
	return checkout.WriteJSON(t.s.Repo.LocalDir(), bookmarkFile, news.reached)
}

// tasksOf lists the tasks that a commit names. A revert does not name those of the commit that it undoes,
// and the revert of a revert names them again.
func (t Trunk) tasksOf(reader *Reader, commit string) []record.TaskID {
	message := t.s.ReadCommit(commit).Message
	ids := reader.Tasks(message)
	if reader.Reverted(message) == "" {
		return ids
	}
	reverted := t.s.Resolve(reader.Reverted(message))
	if reverted == "" {
		return nil
	}
	quoted := reader.Tasks(t.s.ReadCommit(reverted).Message)
	ids = slices.DeleteFunc(ids, func(id record.TaskID) bool { return lists.HasSorted(quoted, id) })
	for _, restored := range t.undoneBy(reader, reverted) {
		ids = append(ids, t.tasksOf(reader, restored)...)
	}
	return lists.SortedSet(ids)
}

// cutOff reports whether a shallow clone lacks a commit's parent, and so cannot tell what it changed.
func cutOff(s *checkout.Session, commit string) bool {
	return len(s.ReadCommit(commit).Parents) > 0 && s.Parent(commit) == ""
}
