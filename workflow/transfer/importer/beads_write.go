package importer

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/when"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// withoutTexts returns a record with a digest in place of each text that its task and the notes hold.
func withoutTexts(r object) object {
	rest := maps.Clone(r)
	for _, name := range []string{"title", "description", "design", "acceptance_criteria", "notes", "close_reason"} {
		if r.word(name) != "" {
			rest[name] = quoted(transfer.Digest(r[name].String()))
		}
	}
	var comments []object
	for _, value := range r["comments"].Array() {
		if c := value.Map(); c != nil {
			c["text"] = quoted(transfer.Digest(c["text"].String()))
			comments = append(comments, c)
		}
	}
	if comments != nil {
		rest["comments"] = arrayOf(comments)
	}
	return rest
}

// WriteBeads writes the JSON Lines that bd imports. A task that came from beads
// goes back as the record that it was, with what has changed since.
func WriteBeads(out *transfer.Outgoing) ([]byte, error) {
	var lines bytes.Buffer
	written := map[string]bool{}
	write := func(r object) {
		if id := r.word("id"); id == "" || !written[id] {
			written[id] = true
			lines.Write(append(r.encode(), '\n'))
		}
	}
	for _, d := range out.Tasks {
		r, err := beadOf(d)
		if err != nil {
			return nil, err
		}
		write(r)
	}
	for _, kept := range out.Skipped {
		records, err := objects([]byte(kept))
		if err != nil {
			return nil, err
		}
		for _, r := range records {
			write(r)
		}
	}
	return lines.Bytes(), nil
}

// A beadWriter turns a task into a record, starting from what is left of the one that it came from.
type beadWriter struct {
	*transfer.Departure
	r object
}

func beadOf(d *transfer.Departure) (object, error) {
	rest, err := objects([]byte(cmp.Or(d.Rest, "{}")))
	if err != nil || len(rest) != 1 {
		return nil, record.Invalid.Errorf("the origin of task %d is malformed", d.ID)
	}
	w := beadWriter{d, rest[0]}
	w.set("id", d.Name(d.ID))
	w.writeTexts()
	w.writeNotes()
	w.writeStatus()
	w.writeFields()
	w.writeLabels()
	w.writeEdges()
	w.writeTimes()
	if d.Rest == "" || w.hasStintFields() {
		err = w.writeMetadata()
	}
	return w.r, err
}

// set writes a text. An empty one removes the member, unless that is empty already.
func (w beadWriter) set(name, text string) {
	if text != "" {
		w.r[name] = quoted(text)
	} else if w.r.word(name) != "" {
		delete(w.r, name)
	}
}

func (w beadWriter) setList(name string, items []object) {
	if len(items) > 0 {
		w.r[name] = arrayOf(items)
	} else if len(w.r[name].Array()) > 0 {
		delete(w.r, name)
	}
}

func stamp(t *time.Time) string {
	if t == nil {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

func (w beadWriter) writeTexts() {
	description, design := w.splitDesign()
	w.set("title", w.Title)
	w.set("description", description)
	w.set("design", design)
	w.set("acceptance_criteria", w.Acceptance)
}

// splitDesign takes the design out of the description again. If several headings
// could start it, the one counts after which the text is still the record's.
func (w beadWriter) splitDesign() (description, design string) {
	const heading = "\n\n## " + designHeading + "\n\n"
	description = w.Description
	if w.r.word("design") == "" {
		return description, ""
	}
	parts := strings.Split("\n\n"+w.Description, heading)
	for i := 1; i < len(parts) && transfer.Digest(design) != w.r.word("design"); i++ {
		description = strings.TrimPrefix(strings.Join(parts[:i], heading), "\n\n")
		design = strings.Join(parts[i:], heading)
	}
	return description, design
}

// writeNotes gives each note that came from the record its old place, and makes a comment of any other.
func (w beadWriter) writeNotes() {
	old := lists.Map(w.r["comments"].Array(), jsonValue.Map)
	var comments []object
	var notes, reason string
	for _, n := range w.Notes {
		at := slices.IndexFunc(old, func(c object) bool { return c.word("text") == transfer.Digest(n.Body) })
		switch {
		case at >= 0:
			old[at]["text"] = quoted(n.Body)
			comments = append(comments, old[at])
			old = slices.Delete(old, at, at+1)
		case n.Author != BeadsSource || !w.Said(transfer.NotesField, n.Body):
			comments = append(comments, object{
				"issue_id": w.r["id"], "author": quoted(n.Author), "text": quoted(n.Remark()),
				"created_at": quoted(stamp(&n.CreatedAt)),
			})
		case strings.HasPrefix(n.Body, notesHeading+": "):
			notes = strings.TrimPrefix(n.Body, notesHeading+": ")
		case strings.HasPrefix(n.Body, closedHeading+": "):
			reason = strings.TrimPrefix(n.Body, closedHeading+": ")
		}
	}
	w.setList("comments", comments)
	w.set("notes", notes)
	w.set("close_reason", reason)
}

func (w beadWriter) writeStatus() {
	was, known := when.In(time.UTC, w.r.word("closed_at"))
	closedAgain := known && w.Status.Finished() && w.Closed().After(was)
	if !w.Changed("status") && !closedAgain {
		return
	}
	status, reason := string(w.Status), ""
	switch w.Status {
	case record.Todo:
		status = "open"
	case record.InReview:
		status = "in_progress"
	case record.Done:
		status = "closed"
	case record.Abandoned:
		status = "closed"
		reason = "Abandoned"
	case record.InProgress, record.Blocked: // beads has the same names
	}
	if original := w.Name(w.DuplicateOf); original != "" {
		reason = "Duplicate of " + original
	}
	w.set("status", status)
	w.set("closed_at", stamp(w.Closed()))
	w.set("close_reason", reason)
}

func (w beadWriter) writeFields() {
	if w.Changed("priority") {
		w.r["priority"] = jsonValue(strconv.Itoa(int(record.Urgent - w.Priority)))
	}
	if w.Changed("assignee") {
		w.set("assignee", w.Assignee)
	}
	if w.Held() && w.Changed("status") {
		w.set("assignee", w.ClaimedBy)
	}
	if w.Changed("type") {
		w.set("issue_type", w.beadType())
	}
	if w.Changed("defer_until") {
		w.set("defer_until", stamp(w.DeferUntil))
	}
	if w.Changed("due") {
		w.set("due_at", "")
		if w.Due != "" {
			w.set("due_at", string(w.Due)+"T12:00:00Z") // noon is the same day in nearly every zone
		}
	}
	if w.Changed("estimate") {
		delete(w.r, "estimated_minutes")
		if hours, ok := w.Estimate.Hours(); ok {
			w.r["estimated_minutes"] = jsonValue(strconv.Itoa(int(math.Round(hours * 60))))
		}
	}
	if ref := w.r.word("external_ref"); ref != "" && w.Lost(transfer.LinksField, ref) {
		w.set("external_ref", "")
	}
}

// beadType returns the task's type if bd knows it, since bd refuses any other.
func (w beadWriter) beadType() string {
	if bdKnows(w.Type) {
		return w.Type
	}
	return "task"
}

func (w beadWriter) writeLabels() {
	if !w.Changed(transfer.LabelsField) && !w.Changed("type") {
		return
	}
	lost := func(label string) bool {
		kind, namesType := strings.CutPrefix(label, "type:")
		return w.Lost(transfer.LabelsField, label) || namesType && w.Lost("type", kind)
	}
	labels := slices.DeleteFunc(names(w.r["labels"], "name"), lost)
	for _, label := range w.Labels {
		if !w.Said(transfer.LabelsField, label) {
			labels = append(labels, label)
		}
	}
	if w.Changed("type") && w.Type != "" && w.Type != w.beadType() {
		labels = append(labels, "type:"+w.Type)
	}
	delete(w.r, "labels")
	if len(labels) > 0 {
		list, _ := jsonx.Marshal(lists.Tokens(labels)) // stored texts are valid
		w.r["labels"] = jsonValue(list)
	}
}

// writeEdges keeps the record's edges unless they were removed here, and adds those that were made here.
func (w beadWriter) writeEdges() {
	var edges []object
	linked := map[string]bool{}
	add := func(kind string, others []string) {
		for _, other := range others {
			if other != "" && !linked[other] { // beads has one edge from a record to another
				linked[other] = true
				edges = append(edges, object{
					"issue_id": w.r["id"], "depends_on_id": quoted(other), "type": quoted(kind),
					"created_at": quoted(stamp(&w.UpdatedAt)),
				})
			}
		}
	}
	for _, e := range edgesOf(w.r) {
		switch {
		case w.removed(e):
		case e.members == nil:
			add("blocks", []string{e.to})
		default:
			linked[e.to] = true
			if e.members["issue_id"].Exists() {
				e.members["issue_id"] = w.r["id"]
			}
			edges = append(edges, e.members)
		}
	}
	add("parent-child", w.Gained("parent", w.Parent))
	add("blocks", w.Gained(transfer.DepsField, w.Awaited()...))
	add("discovered-from", w.Gained("found_in", w.FoundIn))
	add("related", w.Gained(transfer.RelatedField, w.Related...))
	if w.Changed("status") {
		add("duplicates", []string{w.Name(w.DuplicateOf)})
	}
	w.setList("dependencies", edges)
}

func (w beadWriter) removed(e beadEdge) bool {
	switch squeeze(e.kind) {
	case "", "blocks":
		return w.Lost(transfer.DepsField, e.to)
	case "parentchild":
		return w.Lost("parent", e.to)
	case "discoveredfrom":
		return w.Lost("found_in", e.to)
	case "related", "relatesto":
		return w.Lost(transfer.RelatedField, e.to)
	}
	return false
}

// writeTimes moves the time of the last change on if there was one here, since bd takes only a newer record.
func (w beadWriter) writeTimes() {
	if w.Rest == "" {
		w.set("created_at", stamp(&w.CreatedAt))
		w.set("created_by", w.Creator)
	}
	last := w.UpdatedAt
	for _, n := range w.Notes {
		if !w.Said(transfer.NotesField, n.Body) && n.CreatedAt.After(last) {
			last = n.CreatedAt
		}
	}
	if was, ok := when.In(time.UTC, w.r.word("updated_at")); !ok || last.After(was) {
		w.set("updated_at", stamp(&last))
	}
}

// stintFields is what a task has and beads has no field for.
type stintFields struct {
	Key             string        `json:"key,omitempty"`
	Plan            string        `json:"plan"`
	Phase           string        `json:"phase"`
	Role            record.Role   `json:"role"`
	Scope           []string      `json:"scope,omitempty"`
	Locks           []string      `json:"locks,omitempty"`
	AcceptanceCheck string        `json:"acceptance_check,omitempty"`
	Gates           []record.Gate `json:"gates,omitempty"`
	Changelog       string        `json:"changelog,omitempty"`
	Links           []string      `json:"links,omitempty"`
}

// hasStintFields reports whether a task from beads was given anything here that beads has no field for.
func (w beadWriter) hasStintFields() bool {
	gained := func(link record.Link) bool { return !w.Said(transfer.LinksField, link.Value) }
	return w.InSprint || w.Role != record.Developer || len(w.Scope) > 0 || len(w.Locks) > 0 || len(w.AllGates()) > 0 ||
		w.Changelog != "" || slices.ContainsFunc(w.Links, gained)
}

// writeMetadata keeps the record's own metadata beside stint's.
func (w beadWriter) writeMetadata() error {
	fields, err := jsonx.Marshal(stintFields{
		Key: w.Key, Plan: w.Plan, Phase: w.Phase, Role: w.Role, Scope: w.Scope, Locks: w.Locks,
		AcceptanceCheck: w.AcceptanceCheck, Gates: w.Gates, Changelog: w.Changelog,
		Links: lists.Map(w.Links, record.Link.String),
	})
	if err != nil {
		return err
	}
	metadata := object{}
	if own := w.r["metadata"]; own.IsObject() {
		metadata = own.Map()
	} else if own.String() != "" {
		metadata["value"] = own
	}
	metadata["stint"] = jsonValue(fields)
	w.r["metadata"] = metadata.encode()
	return nil
}
