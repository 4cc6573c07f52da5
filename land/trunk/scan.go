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
	revisions := slices.Clone(tips)
	for _, tip := range last.Tips {
		if t.s.Has(tip) {
			revisions = append(revisions, "^"+tip)
		}
	}
	commits := strings.Fields(t.s.Feed(revisions, "rev-list", "--topo-order", "--reverse",
		fmt.Sprint("--max-age=", project.CreatedAt.Add(-clockSlack).Unix()),
		"--regexp-ignore-case", "--fixed-strings", "--grep=stint#", "--grep=stint-task:", "--stdin"))
	reader := NewReader()
	news.Named = map[record.TaskID][]string{}
	for _, commit := range commits {
		if cutOff(t.s, commit) {
			continue
		}
		for _, id := range t.tasksOf(reader, commit) {
			news.Named[id] = append(news.Named[id], commit)
		}
	}
	return news
}

// MarkRead keeps the next [Trunk.Read] from returning the same news.
func (t Trunk) MarkRead(news News) error {
	if news.reached == nil {
		return nil
	}
	return checkout.WriteJSON(t.s.Repo.LocalDir(), bookmarkFile, news.reached)
}

// tasksOf lists the tasks that a commit names. A revert does not name those of the commit that it undoes.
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
	return slices.DeleteFunc(ids, func(id record.TaskID) bool { return lists.HasSorted(quoted, id) })
}

// cutOff reports whether a shallow clone lacks a commit's parent, and so cannot tell what it changed.
func cutOff(s *checkout.Session, commit string) bool {
	return len(s.ReadCommit(commit).Parents) > 0 && s.Parent(commit) == ""
}
