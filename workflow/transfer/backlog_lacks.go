package transfer

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
)

// Besides the fields of a task, a file may lack these.
const (
	// ResolutionField tells closed work that was done from work that was dropped.
	ResolutionField = "resolution"
	// DuplicateField names the original of a duplicate.
	DuplicateField = "duplicate_of"
)

// lacks reports whether the file has no column or member for a field, and so says nothing about it.
func (im *backlogImport) lacks(field string) bool { return slices.Contains(im.lacking, field) }

// lacksLabel is [backlogImport.lacks] for one label. One such as type:bug or sprint:3 comes from the field that it names.
func (im *backlogImport) lacksLabel(label string) bool {
	field, _, named := strings.Cut(label, ":")
	if field == "was" {
		field = "status"
	}
	return im.lacks(LabelsField) || named && im.lacks(field)
}

// recall completes an item from its task, where the file lacks a field on which the reading of others depends.
func (im *backlogImport) recall(a *arrival, t *record.Task) {
	if im.lacks("title") {
		a.Title = t.Title
	}
	if im.lacks("assignee") {
		a.Assignee = t.Assignee
	}
	if im.lacks("parent") {
		a.Parent = im.keyInPlan(t.Parent)
	}
	if im.lacks("status") && t.Status.Finished() {
		a.Status = t.Status
	}
	if im.lacks(ResolutionField) && a.Status == record.Done && t.Status == record.Abandoned {
		a.Status = record.Abandoned
	}
	if im.lacks(DuplicateField) && a.Status.Finished() {
		a.DuplicateOf = im.keyInPlan(t.DuplicateOf)
	}
}

// keyInPlan returns the key by which the source knows a task, or "".
func (im *backlogImport) keyInPlan(id record.TaskID) string {
	if row, _ := im.LookupTask(id); row.PlanID == im.plan.ID {
		return row.Key
	}
	return ""
}

// rememberLacking keeps what the source last said of the fields that this file lacks, for an import that has them.
func (u *taskUpdate) rememberLacking() {
	kept := u.said.only(identityField)
	for _, field := range u.lacking {
		kept = append(kept, u.said.only(field)...)
	}
	if u.lacks(NotesField) {
		kept = append(kept, u.said.only(commentField)...)
	}
	for _, label := range u.task.Labels {
		if f := (fact{LabelsField, label}); !u.lacks(LabelsField) && u.lacksLabel(label) && u.said.has(f) {
			kept = append(kept, f.digest())
		}
	}
	kept = slices.DeleteFunc(kept, func(digest string) bool { return lists.HasSorted(u.says, digest) })
	u.says = slices.Sorted(slices.Values(append(kept, u.says...)))
}
