package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// sortByRank puts the rows in the order of Jira's board.
func sortByRank(rows []*csvRow) {
	const last = "~" // a rank is made of digits, letters and "|:"
	slices.SortStableFunc(rows, func(a, b *csvRow) int {
		return cmp.Compare(cmp.Or(a.peek("rank"), last), cmp.Or(b.peek("rank"), last))
	})
}

// jiraPeople finds the names of accounts, since a comment names its author by the account alone.
func jiraPeople(rows []*csvRow) map[string]string {
	people := map[string]string{}
	for _, row := range rows {
		for _, column := range []string{"assignee", "reporter", "creator", "watchers", "projectlead"} {
			if account := row.peek(column + "id"); account != "" {
				people[account] = cmp.Or(people[account], row.peek(column))
			}
		}
	}
	return people
}

// jiraCategory tells work that was done from work that was dropped by the resolution.
func jiraCategory(row *csvRow) string {
	category, resolution := squeeze(row.take("statuscategory")), squeeze(row.peek("resolution"))
	switch {
	case category == "todo":
		return "todo"
	case category == "inprogress":
		return "in progress"
	case category != "done" && (resolution == "" || resolution == "unresolved"):
		return ""
	}
	switch resolution {
	case "wontdo", "wontfix", "duplicate", "cannotreproduce", "declined", "rejected", "invalid", "incomplete",
		"obsolete", "notabug", "notaproblem", "canceled", "cancelled", "abandoned":
		return "canceled"
	case "done", "fixed":
		row.take("resolution")
	}
	return "done"
}

// readJiraColumns reads the columns that only Jira has.
func (it *item) readJiraColumns(row *csvRow) {
	for _, component := range row.takeAll(componentColumns()...) {
		it.Labels = append(it.Labels, "component:"+component)
	}
	if seconds, ok := wholeNumber(row.peek("originalestimate")); ok && it.Estimate == "" {
		row.take("originalestimate")
		it.setMinutes(int64(seconds / 60))
	}
	for i := range row.cells {
		c := &row.cells[i]
		switch c.name {
		case "originalestimate", "remainingestimate", "timespent":
			if seconds, ok := wholeNumber(c.value); ok {
				c.value = fmt.Sprintf("%dh %dm", seconds/3600, seconds%3600/60)
			}
		case "attachment": // its time, its author, its name and its address
			if url := c.value[strings.LastIndex(c.value, ";")+1:]; strings.Contains(url, "://") {
				it.link(url)
				c.taken = true
			}
		case "creator":
			c.taken = c.taken || c.value == it.Creator
		case "votes":
			c.taken = c.value == "0"
		default: // for some fields Jira writes only the name of a Java object
			c.taken = c.taken || isJiraBookkeeping(c.name) || strings.HasPrefix(c.value, "com.atlassian.")
		}
	}
}

// isJiraBookkeeping reports whether a column holds Jira's own ids, facts about the project, or what it derives.
func isJiraBookkeeping(name string) bool {
	switch name {
	case "projectkey", "projectname", "projecttype", "projectlead", "projectleadid", "projectdescription", "projecturl",
		"assigneeid", "reporterid", "creatorid", "watchersid", "lastviewed", "rank", "workratio", "parentsummary",
		"statuscategorychanged", "σoriginalestimate", "σremainingestimate", "σtimespent", "charttimeinstatus":
		return true
	}
	return false
}
