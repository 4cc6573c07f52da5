package importer

import (
	"maps"
	"slices"
	"strings"

	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// mainTag holds the tasks of a project that uses no tags.
const mainTag = "master"

// TaskMaster reads a tasks.json, with tags or from before there were any.
func TaskMaster(data []byte) (*transfer.Backlog, error) {
	files, err := objects(data)
	if err != nil {
		return nil, err
	}
	var r taskMasterReader
	for _, file := range files {
		if file["tasks"].IsArray() {
			r.readTag(mainTag, file)
		}
		r.readTag(mainTag, file[mainTag].Map())
		delete(file, mainTag)
		for _, tag := range slices.Sorted(maps.Keys(file)) {
			r.readTag(tag, file[tag].Map())
		}
	}
	return backlog("Task Master", "give .taskmaster/tasks/tasks.json", r.items)
}

type taskMasterReader struct {
	items []*item
	// Each tag counts from 1, so the keys in all but the main one have a prefix.
	tag, prefix string
	// updated is when the tag last changed, by which time its finished tasks were finished.
	updated string
}

func (r *taskMasterReader) readTag(tag string, content object) {
	r.updated = content["metadata"].Get("updated").String()
	r.tag = tag
	r.prefix = tag + ":"
	if tag == mainTag {
		r.tag = ""
		r.prefix = ""
	}
	if tasks := content["tasks"]; tasks.IsArray() {
		r.readTasks(tasks, nil)
	}
}

func (r *taskMasterReader) readTasks(list jsonValue, parent *item) {
	siblings := map[string]bool{}
	for _, id := range names(list, "id") {
		siblings[id] = true
	}
	for _, value := range list.Array() {
		t := value.Map()
		it := r.task(t, parent)
		for _, dep := range names(t["dependencies"], "id") {
			// In a subtask, a plain number names a sibling if there is one.
			if siblings[dep] && dep != t.word("id") {
				it.Deps = append(it.Deps, r.key(dep, parent))
			} else {
				it.Deps = append(it.Deps, r.key(dep, nil))
			}
		}
		r.readTasks(t["subtasks"], it)
	}
}

func (r *taskMasterReader) key(id string, parent *item) string {
	switch {
	case id == "":
		return ""
	case parent == nil || strings.Contains(id, "."):
		return r.prefix + id
	}
	return parent.Key + "." + id
}

func (r *taskMasterReader) task(t object, parent *item) *item {
	it := newItem(r.key(t.word("id"), parent), t["title"].String(), len(r.items)+1)
	r.items = append(r.items, it)
	it.CreatedAt = it.time(t.word("createdAt"))
	it.UpdatedAt = it.time(t.word("updatedAt"))
	it.describe("", t["description"].String())
	it.describe("Details", t["details"].String())
	it.Acceptance = paragraphs(t["acceptanceCriteria"].String(), t["testStrategy"].String())
	it.Group = r.tag
	it.Assignee = t.word("assignee")
	it.Labels = names(t["tags"], "name")
	if r.tag != "" {
		it.Labels = append(it.Labels, "tag:"+r.tag)
	}
	it.setStatus(t.word("status"))
	it.setPriority(t.word("priority"))
	if it.Status.Finished() && it.UpdatedAt.IsZero() {
		it.ClosedAt = it.time(r.updated)
	}
	if parent == nil {
		return it
	}
	it.Parent = parent.Key
	if t.word("priority") == "" {
		it.Priority = parent.Priority
	}
	if parent.Status != record.Todo && it.Status == record.Todo { // Task Master would not offer it either
		it.Status = record.Blocked
		it.Warn("its parent is %s, so it is blocked", parent.Status)
	}
	return it
}
