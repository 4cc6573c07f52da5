package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// A sheetKind says what wrote a sheet. They differ in a few columns' meanings.
type sheetKind int

const (
	plainSheet sheetKind = iota
	jiraSheet
	linearSheet
	stintSheet
)

func kindOf(columns map[string]bool) sheetKind {
	switch {
	case columns["summary"] && (columns["issuekey"] || columns["issueid"]):
		return jiraSheet
	case columns["cyclenumber"] || columns["cyclename"] || columns["parentissue"] || columns["triaged"]:
		return linearSheet
	case columns["planid"] || columns["phaseid"] || columns["claimedby"]:
		return stintSheet
	}
	return plainSheet
}

func (k sheetKind) source() string {
	switch k {
	case jiraSheet:
		return "Jira"
	case linearSheet:
		return "Linear"
	}
	return "CSV"
}

// CSV reads an export of Jira or Linear, or any sheet with a title column.
// The order may be empty, unless the sheet's dates leave it open.
func CSV(data []byte, order DateOrder) (*transfer.Backlog, error) {
	table, err := readTable(data)
	if err != nil {
		return nil, err
	}
	if table.rows == nil {
		return nil, record.Invalid.Errorf("found no row below the header")
	}
	r := &csvReader{kind: kindOf(table.columns), dates: newDateReader(order), named: map[string]*item{}}
	dateWarning, err := r.dates.settle(writtenDates(table.rows))
	if err != nil {
		return nil, err
	}
	if r.kind == jiraSheet {
		sortByRank(table.rows)
		r.people = jiraPeople(table.rows)
	}
	items := r.startItems(table.rows)
	for i, row := range table.rows {
		if items[i].Skip == "" {
			r.read(items[i], row)
		}
	}
	keepGroups("Part of", items)
	b, err := backlogOfWork(r.kind.source(), "give a sheet whose rows have titles", items)
	if err != nil {
		return nil, err
	}
	b.Lacks = lacking(r.kind.sources(), func(column string) bool { return table.columns[column] })
	b.Warnings = lists.Tokens([]string{dateWarning, r.priorityWarning})
	return b, nil
}

type csvReader struct {
	kind  sheetKind
	dates *dateReader
	// named has each item under all that another row may call it: its key, its id and its title.
	named map[string]*item
	// people has the names of Jira's accounts.
	people          map[string]string
	priorityWarning string
}

// startItems gives each row its key. In a sheet without ids that is the title, which lasts when rows move.
func (r *csvReader) startItems(rows []*csvRow) []*item {
	items, keys := make([]*item, len(rows)), keyCounts{}
	for i, row := range rows {
		title := row.take(titleColumns()...)
		id := row.take("id", "issueid", "taskid", "number")
		key := cmp.Or(row.take("issuekey", "key"), id)
		it := newItem(cmp.Or(key, title, fmt.Sprintf("line %d", row.line)), title, 0)
		items[i] = it
		if i == len(rows)-1 && isTotal(row) {
			it.Skip = "it is the sheet's total"
			continue
		}
		if title == "" {
			it.Skip = "it has no title"
			continue
		}
		// A row that comes again, as where Jira's pages overlap, is the same record.
		if earlier := r.named[reference(key)]; earlier != nil && earlier.Key == key && earlier.Title == title {
			continue
		}
		it.Key = keys.distinct(it.Key)
		if key != "" && it.Key != key {
			it.Warn("an earlier row has its id, %.40s", key)
		}
		r.name(it, id)
		if r.kind != stintSheet { // whose rows name each other by id, and whose keys may be numbers too
			r.name(it, it.Key)
		}
	}
	for _, it := range items {
		r.name(it, it.Title)
	}
	return items
}

func isTotal(row *csvRow) bool {
	first := columnName(row.cells[0].value)
	return (first == "total" || first == "grandtotal") && row.peek("status") == ""
}

// reference spells alike the ways to name a row. A spreadsheet may have turned the id 7 into 7.0.
func reference(name string) string { return strings.TrimSuffix(record.Normalize(name), ".0") }

func (r *csvReader) name(it *item, name string) {
	if name = reference(name); name != "" && r.named[name] == nil {
		r.named[name] = it
	}
}

func (r *csvReader) read(it *item, row *csvRow) {
	it.Description = row.take(descriptionColumns()...)
	it.Acceptance = row.take(acceptanceColumns()...)
	it.Labels = row.takeList(labelColumns()...)
	it.setKind(row.take(typeColumns()...))
	it.Labels = lists.Tokens(it.Labels)
	it.setCreator(row.take("reporter", "creator", "createdby", "author"))
	it.assign(append(row.takeAll(assigneeColumns()...), row.takeList("assignees")...))
	for _, url := range row.takeAll(linkColumns()...) {
		it.link(url)
	}
	r.readPriority(it, row.take("priority"))
	r.readStatus(it, row)
	r.readTimes(it, row)
	r.readGroup(it, row)
	r.readRelations(it, row)
	it.setSize(row.take(estimateColumns()...))
	for _, comment := range row.takeAll(commentColumns()...) {
		it.Comments = append(it.Comments, r.comment(comment))
	}
	switch r.kind {
	case jiraSheet:
		it.readJiraColumns(row)
	case linearSheet:
		row.takeAll("uuid", "projectid", "projectmilestoneid", "timeinstatusminutes")
	case stintSheet:
		it.readStintColumns(row)
	}
	var rest []field
	for _, c := range row.cells {
		if !c.taken {
			rest = append(rest, field{name: c.written, text: c.value})
		}
	}
	it.keepFields(rest)
}

// readStintColumns takes the role and the holder, and passes over what means something only in the sheet's store.
func (it *item) readStintColumns(row *csvRow) {
	if role := row.peek("role"); slices.Contains(record.Role("").Choices(), role) {
		it.Role = record.Role(row.take("role"))
	}
	it.Holder = it.person("holder", row.take("claimedby"))
	row.takeAll("uid", "planid", "seq", "capped")
}

// readGroup takes the project or the milestone as the phase, or else the sprint. The sprint is also a label.
func (r *csvReader) readGroup(it *item, row *csvRow) {
	it.Group = row.take("project", "milestone", "phase", "section")
	if r.kind == stintSheet && row.peek("phaseid") != "" {
		it.Group = "Phase " + row.take("phaseid")
	}
	if sprints := row.takeAll("sprint"); sprints != nil { // Jira lists all that it was in, oldest first
		last := len(sprints) - 1
		it.addSprint("sprint", sprints[last])
		it.comment("Earlier sprints", strings.Join(sprints[:last], ", "))
	}
	cycle := row.take(cycleColumns()...)
	if n, ok := wholeNumber(cycle); ok {
		cycle = fmt.Sprintf("Cycle %d", n)
	}
	if cycle != "" {
		it.addSprint("cycle", cycle)
	}
}

func (it *item) addSprint(kind, name string) {
	it.Labels = append(it.Labels, kind+":"+name)
	it.Group = cmp.Or(it.Group, name)
}

// comment reads a text, before which Jira puts its time and its author: "05/Mar/26 9:15 AM;ann;Seen it".
func (r *csvReader) comment(cell string) transfer.Comment {
	if parts := strings.SplitN(cell, ";", 3); len(parts) == 3 {
		if at, ok := r.dates.read(parts[0]); ok {
			return transfer.Comment{Author: cmp.Or(r.people[parts[1]], parts[1]), Body: parts[2], At: at.UTC()}
		}
	}
	return transfer.Comment{Body: cell}
}
