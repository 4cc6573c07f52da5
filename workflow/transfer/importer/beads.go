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
	return backlog("beads", "give .beads/issues.jsonl, or the output of bd export", items)
}

func bead(r object, n int) *item {
	it := newItem(r.word("id"), r["title"].String(), n)
	it.Skip = cmp.Or(notWork(r), it.Skip)
	it.CreatedAt = it.time(r.word("created_at"))
	it.UpdatedAt = it.time(cmp.Or(r.word("updated_at"), r.word("closed_at")))
	it.ClosedAt = it.time(r.word("closed_at"))
	it.setCreator(r.word("created_by"))
	it.setDue(r.word("due_at"))
	it.setMinutes(r["estimated_minutes"].Int())
	if until := it.time(r.word("defer_until")); !until.IsZero() {
		it.DeferUntil = new(when.Written(until))
	}
	it.describe("", r["description"].String())
	it.describe("Design", r["design"].String())
	it.Acceptance = r["acceptance_criteria"].String()
	it.Assignee = r.word("assignee")
	it.Labels = names(r["labels"], "name")
	it.setKind(r.word("issue_type"))
	it.setPriority(r.word("priority"))
	it.link(r.word("external_ref"))
	for _, c := range r["comments"].Array() {
		it.Comments = append(it.Comments, transfer.Comment{
			Author: c.Get("author").String(), Body: c.Get("text").String(), At: it.time(c.Get("created_at").String()),
		})
	}
	it.comment("Notes", r["notes"].String())
	it.comment("Closed", r["close_reason"].String())
	it.setStatus(r.word("status"))
	for _, edge := range r["dependencies"].Array() {
		e := edge.Map() // bd show names the other end, where bd export names the edge
		it.relate(cmp.Or(e.word("type"), e.word("dependency_type")),
			cmp.Or(e.word("depends_on_id"), e.word("id"), edge.String()))
	}
	// Without an edge, the close reason may name the original. Every id of beads has a hyphen.
	if id := originalIn(r.word("close_reason")); it.DuplicateOf == "" && it.Status.Finished() && strings.Contains(id, "-") {
		it.DuplicateOf = id
	}
	return it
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
	case word == "" || word == "blocks" || word == "waitsfor" || word == "conditionalblocks":
		it.Deps = append(it.Deps, other)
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
