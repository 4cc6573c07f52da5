package importer

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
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
	r := taskMasterReader{keys: keyCounts{}}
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
	return backlogOfWork("Task Master", "give .taskmaster/tasks/tasks.json", r.items)
}

type taskMasterReader struct {
	items []*item
	keys  keyCounts
	// Each tag counts from 1, so the keys in all but the main one have a prefix.
	tag, prefix string
	// metadata is the tag's. Its times stand in for those that a task lacks.
	metadata object
}

func (r *taskMasterReader) readTag(tag string, content object) {
	r.metadata = content["metadata"].Map()
	if r.metadata == nil {
		r.metadata = content["meta"].Map()
	}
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
	tasks := lists.Map(list.Array(), taskMasterTask)
	keys, siblings := make([]string, len(tasks)), map[string]bool{}
	for i, t := range tasks {
		id := taskMasterID(t["id"])
		if id == "" && parent != nil {
			id = strconv.Itoa(i + 1)
		}
		if id != "" {
			keys[i] = r.keys.distinct(r.key(id, parent))
			siblings[keys[i]] = true
		}
	}
	for i, t := range tasks {
		it := r.task(t, keys[i], parent)
		if id := taskMasterID(t["id"]); id != "" && it.Key != r.key(id, parent) {
			it.Warn("an earlier task has its id, %.40s", id)
		}
		for _, dep := range t["dependencies"].Array() {
			// In a subtask, an id names a sibling if there is one.
			id := taskMasterID(dep)
			if sibling := r.key(id, parent); siblings[sibling] && sibling != it.Key {
				it.Deps = append(it.Deps, sibling)
			} else if id != "" {
				it.Deps = append(it.Deps, r.prefix+id)
			}
		}
		r.readTasks(t["subtasks"], it)
	}
}

// taskMasterTask also takes a subtask that is only its title.
func taskMasterTask(value jsonValue) object {
	if value.IsObject() {
		return value.Map()
	}
	return object{"title": value}
}

// taskMasterID keeps the number 1.10 apart from 1.1.
func taskMasterID(value jsonValue) string {
	if value.IsObject() {
		value = value.Get("id")
	}
	if value.IsNumber() && !bytes.HasSuffix(value, []byte(".0")) {
		return string(value)
	}
	return strings.TrimSpace(value.String())
}

// key gives the second subtask of task 1 the key 1.2, whether its id is 2 or 1.2.
func (r *taskMasterReader) key(id string, parent *item) string {
	if parent == nil || strings.HasPrefix(r.prefix+id, parent.Key+".") {
		return r.prefix + id
	}
	return parent.Key + "." + id
}

func (r *taskMasterReader) task(t object, key string, parent *item) *item {
	it := newItem(key, t["title"].String(), len(r.items)+1)
	r.items = append(r.items, it)
	it.describe("", t["description"].Markdown())
	it.describe("Details", t["details"].Markdown())
	it.describe("Implementation approach", t["implementationApproach"].Markdown())
	it.describe("Technical constraints", t["technicalConstraints"].Markdown())
	it.describe("Scope boundaries", t["scopeBoundaries"].Markdown())
	it.describe("Relevant files", t["relevantFiles"].Markdown())
	it.describe("Codebase patterns", t["codebasePatterns"].Markdown())
	it.describe("Existing infrastructure", t["existingInfrastructure"].Markdown())
	it.Acceptance = paragraphs(t["acceptanceCriteria"].Markdown(), t["testStrategy"].Markdown())
	it.Group = r.tag
	it.GroupDescription = r.metadata.word("description")
	it.assign(names(t["assignee"], "name"))
	it.Labels = append(names(t["tags"], "name"), names(t["labels"], "name")...)
	if r.tag != "" {
		it.Labels = append(it.Labels, "tag:"+r.tag)
	}
	it.setKind(t.word("category"))
	it.setStatus(t.word("status"))
	it.setNamedPriority(t.word("priority"))
	it.setDue(t.word("dueDate"))
	effort := cmp.Or(t.word("effort"), t.word("estimatedHours"))
	if _, err := strconv.ParseFloat(effort, 64); err == nil {
		effort += "h"
	}
	it.setSize(effort)
	r.readTimes(it, t)
	it.keepFields(t.fieldsExcept(readFromTaskMaster))
	if parent == nil {
		return it
	}
	it.Parent = parent.Key
	if t.word("priority") == "" {
		it.Priority = parent.Priority
	}
	// Task Master would not offer it either.
	if (parent.Status.Finished() || parent.Status == record.Blocked) && it.Status == record.Todo {
		it.Status = record.Blocked
		it.Warn("its parent is %s, so it is blocked", parent.Status)
	}
	return it
}

// readTimes takes a task without times as made with its tag, and as finished when the tag last changed.
func (r *taskMasterReader) readTimes(it *item, t object) {
	tag := r.metadata
	it.CreatedAt = it.time(cmp.Or(t.word("createdAt"),
		tag.word("created"), tag.word("createdAt"), tag.word("generatedAt")))
	it.UpdatedAt = it.time(t.word("updatedAt"))
	if it.Status.Finished() {
		it.ClosedAt = it.time(cmp.Or(t.word("completedAt"), t.word("updatedAt"),
			tag.word("updated"), tag.word("updatedAt"), tag.word("lastModified")))
	}
	// A task may be older than its tag, to which it was moved.
	if known := cmp.Or(it.ClosedAt, it.UpdatedAt); !known.IsZero() && known.Before(it.CreatedAt) {
		it.CreatedAt = known
	}
}

func readFromTaskMaster(name string) bool {
	switch name {
	case "id", "title", "description", "details", "implementationApproach", "technicalConstraints", "scopeBoundaries",
		"relevantFiles", "codebasePatterns", "existingInfrastructure", "acceptanceCriteria", "testStrategy", "assignee",
		"tags", "labels", "category", "status", "priority", "dueDate", "effort", "estimatedHours", "dependencies",
		"subtasks", "createdAt", "updatedAt", "completedAt":
		return true
	case "parentId", "parentTaskId", "parentTask", "isSubtask": // a subtask's place says so
		return true
	}
	return false
}
