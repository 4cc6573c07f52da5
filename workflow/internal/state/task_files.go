package state

import (
	"strings"

	"github.com/stint/stint/internal/lib/index"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// TasksChanging returns the tasks that have a change of a file, landed or not.
func (v *View) TasksChanging(file string) ([]*record.Task, error) {
	return lists.MapErr(lists.Collect(values(v.catalog, changersPrefix(file), unpackInt[record.TaskID])), v.Task)
}

func changersPrefix(file string) string { return index.Key(fileChangers) + file + "\x00" }

func filesChangedBy(t *record.Task) []string {
	files := t.Work.ChangedPaths()
	for _, link := range t.Links {
		files = append(files, link.Landed.ChangedPaths()...)
	}
	return lists.SortedSet(files)
}

// indexFiles notes which files a task's changes touch.
func (c Catalog) indexFiles(id record.TaskID, files []string) {
	key := index.Key(changedFiles, int64(id))
	listed, _ := c.Get(key)
	joined := strings.Join(files, "\x00")
	if listed == joined {
		return
	}
	for file := range strings.FieldsFuncSeq(listed, func(r rune) bool { return r == 0 }) {
		c.Delete(changersPrefix(file) + key)
	}
	for _, file := range files {
		c.Set(changersPrefix(file)+key, packInt(id))
	}
	if joined == "" {
		c.Delete(key)
	} else {
		c.Set(key, joined)
	}
}
