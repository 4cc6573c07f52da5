package importer

import (
	"slices"
	"strings"

	"github.com/stint/stint/workflow/record"
)

// readPriority takes a number on the scale of what wrote the sheet.
func (r *csvReader) readPriority(it *item, word string) {
	n, isNumber := wholeNumber(word)
	switch {
	case !isNumber:
	case r.kind == stintSheet && n >= int(record.Low) && n <= int(record.Urgent):
		it.Priority = record.Priority(n)
		return
	case r.kind == linearSheet && n >= 0 && n <= 4:
		word = []string{"none", "urgent", "high", "medium", "low"}[n]
	case n >= 0:
		r.priorityWarning = "numbers were read as priorities with 0 urgent, 1 high, 2 normal, and 3 and 4 low"
	}
	it.setNamedPriority(word)
}

// readStatus goes by the status's category, since each team names its own statuses.
func (r *csvReader) readStatus(it *item, row *csvRow) {
	word := row.take(statusColumns()...)
	category := r.statusCategory(it, row, word)
	switch named := statusNamed(word); {
	case category == "" || named == record.Abandoned:
		category = word
	case category == "done" || category == "canceled":
	case named == record.Blocked:
		category = word
	case category == "in progress" && strings.Contains(squeeze(word), "review"):
		category = "in review"
	}
	if squeeze(category) == squeeze(word) {
		category = word
	}
	it.setStatus(category)
	if category != word {
		it.comment("Status in the source", word)
	}
	if r.kind == linearSheet && row.peek("archived") != "" && !it.Status.Finished() {
		it.Skip = "it is archived"
	}
}

// statusCategory returns todo, in progress, done or canceled, or "" if only the status's name can tell.
func (r *csvReader) statusCategory(it *item, row *csvRow, status string) string {
	switch {
	case r.kind == jiraSheet:
		return jiraCategory(row)
	case slices.Contains([]string{"triage", "notstarted", "reopened"}, squeeze(status)):
		return "todo"
	case r.kind != linearSheet && status != "":
		return ""
	case row.peek("canceled") != "":
		return "canceled"
	case r.isDate(row.peek(closedColumns()...)):
		return "done"
	case r.readTick(it, row):
		return "done"
	case row.peek("started") != "" && squeeze(status) != "todo" && squeeze(status) != "backlog":
		return "in progress"
	}
	return ""
}

// readTick reports whether a Done column says so. It leaves a date for [csvReader.readTimes].
func (r *csvReader) readTick(it *item, row *csvRow) bool {
	c := row.first([]string{"done", "completed"})
	if c == nil {
		return false
	}
	switch squeeze(strings.TrimSuffix(c.value, "\ufe0f")) { // which asks for a sign to be drawn as an emoji
	case "x", "[x]", "y", "yes", "true", "1", "100%", "done", "complete", "completed", "checked",
		"✓", "✔", "☑", "☒", "✅":
		c.taken = true
		return true
	case "", "[]", "n", "no", "false", "0", "0%", "todo", "open", "unchecked", "☐":
		c.taken = true
		return false
	}
	if r.isDate(c.value) {
		return true
	}
	it.Warn("%.40q in its column %.40s is neither yes, no nor a date, so it is not done", c.value, c.written)
	return false
}

func (r *csvReader) isDate(value string) bool {
	_, ok := r.dates.read(value)
	return ok
}
