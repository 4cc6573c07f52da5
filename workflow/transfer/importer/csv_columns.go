package importer

import (
	"slices"

	"github.com/stint/stint/workflow/transfer"
)

func descriptionColumns() []string { return []string{"description", "details", "body", "notes"} }
func acceptanceColumns() []string  { return []string{"acceptance", "acceptancecriteria"} }
func statusColumns() []string      { return []string{"status", "state"} }
func labelColumns() []string       { return []string{"labels", "label", "tags"} }
func typeColumns() []string        { return []string{"issuetype", "worktype", "type"} }
func assigneeColumns() []string    { return []string{"assignee", "assignedto", "owner"} }
func linkColumns() []string        { return []string{"url", "link"} }
func commentColumns() []string     { return []string{"comment", "comments"} }
func cycleColumns() []string       { return []string{"cyclename", "cycle", "cyclenumber"} }
func componentColumns() []string   { return []string{"components", "component"} }
func duplicateColumns() []string   { return []string{"duplicateof", "outwardissuelinkduplicate"} }
func blocksColumns() []string      { return []string{"blocks", "blocking", "outwardissuelinkblocks"} }

func estimateColumns() []string {
	return []string{"storypoints", "storypointestimate", "points", "estimate"}
}

func parentColumns() []string {
	return []string{"parentkey", "parentissue", "parent", "parentid", "epiclink"}
}

func dependencyColumns() []string {
	return []string{"blockedby", "dependson", "dependencies", "deps", "inwardissuelinkblocks"}
}

func relatedColumns() []string {
	return []string{"relatedto", "related", "inwardissuelinkrelates", "outwardissuelinkrelates"}
}

// sources says which columns of a sheet give each field, and each kind of label.
func (k sheetKind) sources() fieldSources {
	sources := fieldSources{
		"description":           descriptionColumns(),
		"acceptance":            acceptanceColumns(),
		"status":                slices.Concat(statusColumns(), closedColumns(), []string{"statuscategory", "done"}),
		"type":                  typeColumns(),
		"priority":              {"priority"},
		"assignee":              append(assigneeColumns(), "assignees"),
		"due":                   dueColumns(),
		"estimate":              append(estimateColumns(), "originalestimate"),
		"defer_until":           {"deferuntil"},
		"parent":                parentColumns(),
		"sprint":                {"sprint"},
		"cycle":                 cycleColumns(),
		"component":             componentColumns(),
		transfer.DuplicateField: duplicateColumns(),
		transfer.LabelsField:    labelColumns(),
		transfer.DepsField:      append(dependencyColumns(), blocksColumns()...),
		transfer.RelatedField:   relatedColumns(),
		transfer.LinksField:     append(linkColumns(), "attachment"),
		transfer.NotesField:     commentColumns(),
	}
	if k == jiraSheet {
		sources[transfer.ResolutionField] = []string{"resolution"}
	}
	return sources
}
