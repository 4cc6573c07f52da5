// Package importer reads the files of other trackers, and writes that of beads.
//
// Their formats vary by version, so the readers take what they know and pass
// over the rest. Only a file that cannot be parsed at all is an error.
package importer

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/stint/stint/internal/lib/when"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// An item is a record in the making.
type item struct{ transfer.BacklogItem }

// newItem starts the nth record of a source.
func newItem(key, title string, n int) *item {
	it := &item{transfer.BacklogItem{TaskSpec: transfer.TaskSpec{Key: key, Title: title}, Status: record.Todo}}
	if key == "" {
		it.Key = fmt.Sprintf("record %d", n)
		it.Skip = noID
	}
	return it
}

const noID = "it has no id"

// backlog refuses a source in which nothing is a record, since it is some other kind of file.
func backlog(source, hint string, items []*item) (*transfer.Backlog, error) {
	b, recognized := &transfer.Backlog{Source: source}, false
	for _, it := range items {
		b.Items = append(b.Items, it.BacklogItem)
		recognized = recognized || it.Skip != noID
	}
	if !recognized {
		return nil, record.Invalid.Errorf("found no %s record with an id", source).WithHint("%s", hint)
	}
	return b, nil
}

// squeeze makes "In Progress", "in-progress" and "in_progress" one word.
func squeeze(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("-_'’", r) {
			return -1
		}
		return r
	}, record.Normalize(word))
}

// setStatus keeps in a comment any status that stint cannot carry over.
func (it *item) setStatus(word string) {
	switch squeeze(word) {
	case "", "open", "todo", "pending", "backlog", "new", "ready":
		return
	case "done", "closed", "complete", "completed", "resolved":
		it.Status = record.Done
		return
	case "cancelled", "canceled", "abandoned", "wontdo", "wontfix", "notplanned", "duplicate":
		it.Status = record.Abandoned
		return
	case "blocked":
		it.Status = record.Blocked
		return
	case "deferred", "draft", "onhold", "pinned":
		if it.DeferUntil == nil {
			it.Status = record.Blocked
		}
	case "inprogress", "doing", "hooked":
		it.Status = record.InProgress
		return
	case "review", "inreview":
		it.Status = record.InReview
		return
	default:
		it.Warn("its status %.40q is unknown, so it is todo", word)
	}
	it.comment("Status before the import", word)
}

// priority reads the names and the numbers that trackers use, where 0 is the most urgent.
func priority(word string) (_ record.Priority, known bool) {
	switch squeeze(word) {
	case "0", "p0", "critical", "urgent", "highest":
		return record.Urgent, true
	case "1", "p1", "high":
		return record.High, true
	case "", "2", "p2", "medium", "normal":
		return record.Normal, true
	case "3", "p3", "4", "p4", "low", "lowest":
		return record.Low, true
	}
	return 0, false
}

func (it *item) setPriority(word string) {
	var known bool
	it.Priority, known = priority(word)
	if !known {
		it.Warn("its priority %.40q is unknown, so it is normal", word)
	}
}

// time takes a time that names no zone as UTC, since a program wrote it.
func (it *item) time(value string) time.Time {
	value = strings.TrimSpace(value)
	if value == "" {
		return time.Time{}
	}
	if t, ok := when.In(time.UTC, value); ok {
		return t.Truncate(time.Millisecond)
	}
	it.Warn("the time %.40q is not in ISO 8601, and was left out", value)
	return time.Time{}
}

// assign keeps all but the first of several names in a comment.
func (it *item) assign(names []string) {
	for i, name := range names {
		names[i] = strings.TrimPrefix(strings.TrimSpace(name), "@")
	}
	if len(names) > 0 {
		it.Assignee = names[0]
		it.comment("Also assigned to", strings.Join(names[1:], ", "))
	}
}

func (it *item) comment(heading, body string) {
	if strings.TrimSpace(body) != "" {
		it.Comments = append(it.Comments, transfer.Comment{Body: heading + ": " + body})
	}
}

// describe adds a section to the description.
func (it *item) describe(heading, body string) {
	if strings.TrimSpace(body) == "" {
		return
	}
	if heading != "" {
		body = "## " + heading + "\n\n" + body
	}
	it.Description = paragraphs(it.Description, body)
}

func paragraphs(first, second string) string {
	if first == "" || second == "" {
		return cmp.Or(first, second)
	}
	return first + "\n\n" + second
}

// link keeps a reference, which never becomes a file that a phase would land.
func (it *item) link(value string) {
	kind := record.LinkKind("doc")
	if strings.Contains(value, "://") {
		kind = "url"
	}
	if value != "" {
		it.Links = append(it.Links, record.Link{Kind: kind, Value: value})
	}
}

// setKind keeps a record's type as its type, and also as a label unless it is a plain task.
func (it *item) setKind(kind string) {
	it.Type = kind
	if kind != "" && squeeze(kind) != "task" {
		it.Labels = append(it.Labels, "type:"+record.Normalize(kind))
	}
}

// setDue takes the day as the source wrote it, in whatever zone. It keeps in a comment what is no date.
func (it *item) setDue(value string) {
	value = strings.TrimSpace(value)
	if value == "" {
		return
	}
	if _, ok := when.In(time.UTC, value); ok {
		it.Due = record.Date(value[:len(time.DateOnly)])
	} else {
		it.comment("Due", value)
	}
}

// setMinutes sets the estimate, in hours if they are whole.
func (it *item) setMinutes(minutes int64) {
	if minutes == 0 {
		return
	}
	estimate := record.Estimate(fmt.Sprintf("%dm", minutes))
	if minutes%60 == 0 {
		estimate = record.Estimate(fmt.Sprintf("%dh", minutes/60))
	}
	if _, ok := estimate.Hours(); ok {
		it.Estimate = estimate
	} else {
		it.Warn("its estimate of %d minutes is out of range, and was left out", minutes)
	}
}

func (it *item) setCreator(name string) { it.Creator = it.person("creator", name) }

// person returns a name, or warns and returns "" if it cannot be one.
func (it *item) person(field, name string) string {
	name = strings.TrimPrefix(strings.TrimSpace(name), "@")
	var faults record.Faults
	faults.Name(field, name)
	if faults != nil {
		it.Warn("its %s %.40q is not a name, and was left out", field, name)
		return ""
	}
	return name
}

// originalIn returns the id in a text that starts "Duplicate of ID", or "".
func originalIn(text string) string {
	const start = "duplicate of "
	if len(text) < len(start) || !strings.EqualFold(text[:len(start)], start) {
		return ""
	}
	for id := range strings.FieldsSeq(text[len(start):]) {
		return strings.TrimRight(id, ".,;:")
	}
	return ""
}
