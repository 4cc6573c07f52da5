package insight

import (
	"slices"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// A Changelog is what the finished tasks of a plan changed, in their own words.
type Changelog struct {
	Plan record.PlanRow `json:"plan"`
	// Sections holds only those that have entries.
	Sections []ChangelogSection `json:"sections"`
	// Unfinished counts the tasks that are left out because they are not done yet.
	Unfinished int `json:"unfinished"`
}

// A ChangelogSection is the entries of one kind, such as "fixed".
type ChangelogSection struct {
	Name    string           `json:"name"`
	Entries []ChangelogEntry `json:"entries"`
}

// A ChangelogEntry is one task's line.
type ChangelogEntry struct {
	TaskID record.TaskID `json:"task_id"`
	Text   string        `json:"text"`
}

// otherChanges is the section of developers' tasks that have no line, and whose type tells nothing.
const otherChanges = "other"

// sectionOfType places a task that has no line. Its title stands in.
func sectionOfType(taskType string) string {
	switch record.Normalize(taskType) {
	case "bug":
		return "fixed"
	case "feature":
		return "added"
	}
	return otherChanges
}

// ChangelogOf gathers the lines of a plan's tasks that are done.
func ChangelogOf(v *workflow.View, id record.PlanID) (*Changelog, error) {
	tasks, err := v.PlanTasks(id)
	if err != nil {
		return nil, err
	}
	entries := map[string][]ChangelogEntry{}
	for _, t := range tasks {
		section, text := record.SplitChangelog(t.Changelog)
		if t.Changelog == "" && t.Role == record.Developer {
			section, text = sectionOfType(t.Type), t.Title
		}
		if t.Status == record.Done && !t.Ticked {
			entries[section] = append(entries[section], ChangelogEntry{t.ID, text})
		}
	}
	plan, _ := v.LookupPlan(id)
	log := &Changelog{Plan: plan, Sections: []ChangelogSection{}, Unfinished: v.PlanCounts(id, "").Unfinished()}
	for _, name := range slices.Concat(record.ChangelogSections, []string{otherChanges}) {
		if entries[name] != nil {
			log.Sections = append(log.Sections, ChangelogSection{name, entries[name]})
		}
	}
	return log, nil
}
