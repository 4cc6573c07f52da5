package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/when"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// BeadsSource is the name of beads as a source, and the author of the notes that are made of its fields.
const BeadsSource = "beads"

// Beads reads .beads/issues.jsonl, or the output of bd export.
func Beads(data []byte) (*transfer.Backlog, error) {
	records, err := objects(data)
	if err != nil {
		return nil, err
	}
	items := make([]*item, len(records))
	for i, r := range records {
		items[i] = bead(r, i+1)
	}
	applyBeadsGraph(records, items)
	return backlog(BeadsSource, "give .beads/issues.jsonl, or the output of bd export", items)
}

func bead(r object, n int) *item {
	it := newItem(r.word("id"), r["title"].String(), n)
	it.Skip = cmp.Or(notWork(r), it.Skip)
	if it.Skip != noID || r["_type"].Exists() {
		it.Raw = string(r.encode())
	}
	it.Rest = string(withoutTexts(r).encode())
	it.CreatedAt = it.time(r.word("created_at"))
	it.UpdatedAt = it.time(cmp.Or(r.word("updated_at"), r.word("closed_at")))
	it.ClosedAt = it.time(r.word("closed_at"))
	it.setCreator(cmp.Or(r.word("created_by"), r.word("owner")))
	it.setDue(r.word("due_at"))
	it.setMinutes(r["estimated_minutes"].Int())
	if until := it.time(r.word("defer_until")); !until.IsZero() {
		it.DeferUntil = new(when.Written(until))
	}
	it.describe("", r["description"].String())
	it.describe(designHeading, r["design"].String())
	it.Acceptance = r["acceptance_criteria"].String()
	it.Assignee = r.word("assignee")
	it.Labels = names(r["labels"], "name")
	it.setKind(beadKind(r))
	it.setPriority(r.word("priority"))
	it.link(r.word("external_ref"))
	for _, c := range r["comments"].Array() {
		it.Comments = append(it.Comments, transfer.Comment{
			ID:     c.Get("id").String(),
			Author: c.Get("author").String(), Body: c.Get("text").String(), At: it.time(c.Get("created_at").String()),
		})
	}
	written := len(it.Comments)
	it.comment(notesHeading, r["notes"].String())
	it.comment(closedHeading, r["close_reason"].String())
	it.keepFields(otherBeadFields(r))
	for i := written; i < len(it.Comments); i++ { // a field's heading lasts when its text is edited
		it.Comments[i].ID, _, _ = strings.Cut(it.Comments[i].Body, ":")
	}
	it.setBeadStatus(r)
	for _, e := range edgesOf(r) {
		it.relate(e.kind, e.to)
	}
	// Without an edge, the close reason may name the original. Every id of beads has a hyphen.
	if id := originalIn(r.word("close_reason")); it.DuplicateOf == "" && it.Status.Finished() && strings.Contains(id, "-") {
		it.DuplicateOf = id
	}
	return it
}

// beadKind returns a record's type. An export writes one that bd would refuse as a task with a label.
func beadKind(r object) string {
	kind := r.word("issue_type")
	if cmp.Or(kind, "task") != "task" {
		return kind
	}
	for _, label := range slices.Backward(names(r["labels"], "name")) {
		if named, ok := strings.CutPrefix(label, "type:"); ok && named != "" && !bdKnows(named) {
			return named
		}
	}
	return kind
}

func bdKnows(kind string) bool {
	return slices.Contains([]string{"task", "bug", "feature", "epic", "chore"}, kind)
}

// The headings under which the texts that stint has no field for are kept.
const (
	designHeading = "Design"
	notesHeading  = "Notes"
	closedHeading = "Closed"
)

// otherBeadFields lists the members that nothing reads, and that are set.
func otherBeadFields(r object) []field {
	read := []string{
		"_type", "id", "title", "description", "design", "acceptance_criteria", "notes", "status", "priority",
		"issue_type", "assignee", "estimated_minutes", "created_at", "created_by", "updated_at", "closed_at",
		"close_reason", "due_at", "defer_until", "external_ref", "labels", "dependencies", "comments",
		// These only repeat the others, or change by the minute.
		"heartbeat_at", "lease_expires_at",
		"content_hash", "dependency_count", "dependent_count", "comment_count", "dependents", "parent",
	}
	return r.fieldsExcept(func(name string) bool {
		return slices.Contains(read, name) || slices.Contains([]string{"0", "false"}, r.word(name))
	})
}

// setBeadStatus blocks what is open in beads and yet never offered as work there.
func (it *item) setBeadStatus(r object) {
	it.setStatus(r.word("status"))
	it.Standing = squeeze(r.word("status")) == "pinned"
	switch kind := record.Normalize(r.word("issue_type")); {
	case it.Status == record.Done && givenUp(r.word("close_reason")):
		it.Status = record.Abandoned
	case it.Standing || r["pinned"].Bool():
		it.holdBack("it is pinned, and beads never offers that as work")
	case kind == "gate" || kind == "molecule" || kind == "merge-request":
		it.holdBack("it is a " + kind + ", and beads never offers that as work")
	}
}

// holdBack blocks an item that would be ready, and says why.
func (it *item) holdBack(why string) {
	unheld := it.Status == record.InProgress && it.Assignee == ""
	if it.Status == record.Todo || unheld {
		it.Status = record.Blocked
		it.comment("Blocked", why)
	}
}

// givenUp reports whether a close reason says that the work was not done. Beads has one status for both.
func givenUp(reason string) bool {
	words := strings.FieldsFunc(reason, func(r rune) bool { return strings.ContainsRune(" \n:,.;()", r) })
	starts := []string{
		"duplicate", "dup", "dupe", "wontfix", "wontdo", "notplanned", "abandoned", "canceled", "cancelled",
	}
	var start string
	for _, word := range words[:min(2, len(words))] {
		start += squeeze(word)
		if slices.Contains(starts, start) {
			return true
		}
	}
	return false
}

// notWork says why a record is no task. Beads keeps its own machinery among the issues.
func notWork(r object) string {
	switch kind := record.Normalize(r.word("issue_type")); {
	case cmp.Or(r.word("_type"), "issue") != "issue":
		return fmt.Sprintf("its type is %.40s, which is not work", r.word("_type"))
	case squeeze(r.word("status")) == "tombstone":
		return "it was deleted"
	case r["ephemeral"].Bool() || r["wisp"].Bool():
		return "it is ephemeral"
	case r["is_template"].Bool():
		return "it is a template"
	case kind == "event" || kind == "message" || kind == "agent" || kind == "role" || kind == "rig":
		return fmt.Sprintf("its type is %s, which is not work", kind)
	}
	return ""
}

// relate keeps in a comment any edge that stint has no field for.
func (it *item) relate(kind, other string) {
	switch word := squeeze(kind); {
	case word == "" || word == "blocks":
		it.Deps = append(it.Deps, other)
	case word == "waitsfor" || word == "conditionalblocks": // what they mean depends on other records
		it.comment(kind, other)
	case word == "parentchild" && it.Parent == "":
		it.Parent = other
	case word == "discoveredfrom" && it.FoundIn == "":
		it.FoundIn = other
	case word == "related" || word == "relatesto":
		it.Related = append(it.Related, other)
	case word == "duplicates" && it.DuplicateOf == "":
		it.DuplicateOf = other
	default:
		known := []string{"parentchild", "discoveredfrom", "repliesto", "duplicates", "supersedes", "causedby", "tracks"}
		if !slices.Contains(known, word) {
			it.Warn("its edge to %.80s has the unknown type %.40q, and became a note", other, kind)
		}
		it.comment(kind, other)
	}
}
