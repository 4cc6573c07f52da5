package transfer

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// The fields that hold several values, each of which is a fact of its own.
const (
	LabelsField  = "labels"
	DepsField    = "depends_on"
	RelatedField = "related"
	LinksField   = "links"
	NotesField   = "notes"
)

// These facts are no field of a task.
const (
	commentField  = "comment"
	identityField = "identity"
)

// A fact is one value of one field of a task. Another task is named by its key.
type fact struct{ field, value string }

func noteFact(body string) fact { return fact{NotesField, body} }

func commentFact(id, body string) fact { return fact{commentField, id + " " + body} }

// Digest stands for a text where it only has to be recognized, among the few others of one field of one task.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:6])
}

func (f fact) digest() string { return f.field + ":" + Digest(f.value) }

// A fingerprint is the sorted digests of some facts. Empty values are left out.
type fingerprint []string

func fingerprintOf(facts []fact) (p fingerprint) {
	for _, f := range facts {
		if f.value != "" {
			p = append(p, f.digest())
		}
	}
	slices.Sort(p)
	return p
}

func fingerprintIn(o record.Origin) fingerprint { return strings.Fields(o.Said) }

func (p fingerprint) has(f fact) bool {
	if f.value == "" {
		return len(p.only(f.field)) == 0
	}
	return lists.HasSorted(p, f.digest())
}

func (p fingerprint) hasAll(facts []fact) bool {
	return !slices.ContainsFunc(facts, func(f fact) bool { return !p.has(f) })
}

func (p fingerprint) count(f fact) int { return len(p) - len(lists.Without(p, f.digest())) }

func (p fingerprint) only(field string) fingerprint {
	return slices.DeleteFunc(slices.Clone(p), func(digest string) bool { return !strings.HasPrefix(digest, field+":") })
}

// with returns a copy in which a field is as in another fingerprint.
func (p fingerprint) with(field string, other fingerprint) fingerprint {
	rest := slices.DeleteFunc(slices.Clone(p), func(digest string) bool { return strings.HasPrefix(digest, field+":") })
	return slices.Sorted(slices.Values(append(rest, other.only(field)...)))
}

// A scalar is a field that has one value, with the means to give it another task's.
type scalar struct {
	fact
	take func(from *record.Task)
}

// scalarsOf lists the same fields, in the same order, for any task.
func scalarsOf(v *workflow.View, t *record.Task) []scalar {
	return []scalar{
		{fact{"title", t.Title}, func(from *record.Task) { t.Title = from.Title }},
		{fact{"description", t.Description}, func(from *record.Task) { t.Description = from.Description }},
		{fact{"acceptance", t.Acceptance}, func(from *record.Task) { t.Acceptance = from.Acceptance }},
		{fact{"status", statusOf(v, t)}, func(from *record.Task) { copyStatus(t, from) }},
		{fact{"type", t.Type}, func(from *record.Task) { t.Type = from.Type }},
		{fact{"priority", strconv.Itoa(int(t.Priority))}, func(from *record.Task) { t.Priority = from.Priority }},
		{fact{"assignee", t.Assignee}, func(from *record.Task) { t.Assignee = from.Assignee }},
		{fact{"due", string(t.Due)}, func(from *record.Task) { t.Due = from.Due }},
		{fact{"estimate", string(t.Estimate)}, func(from *record.Task) { t.Estimate = from.Estimate }},
		{fact{"defer_until", instant(t.DeferUntil)}, func(from *record.Task) { t.DeferUntil = from.DeferUntil }},
		{fact{"parent", keyOf(v, t.Parent)}, func(from *record.Task) { t.Parent = from.Parent }},
		{fact{"found_in", keyOf(v, t.FoundIn)}, func(from *record.Task) { t.FoundIn = from.FoundIn }},
	}
}

// factsOf lists what an import can change in a task.
func factsOf(v *workflow.View, t *record.Task) []fact {
	facts := lists.Map(scalarsOf(v, t), func(s scalar) fact { return s.fact })
	for _, label := range t.Labels {
		facts = append(facts, fact{LabelsField, label})
	}
	for _, id := range t.DependsOn {
		facts = append(facts, fact{DepsField, keyOf(v, id)})
	}
	for _, id := range t.Related {
		facts = append(facts, fact{RelatedField, keyOf(v, id)})
	}
	for _, link := range t.Links {
		facts = append(facts, fact{LinksField, link.Value})
	}
	return facts
}

// statusOf includes the holder and the original, which change with the status.
func statusOf(v *workflow.View, t *record.Task) string {
	switch {
	case t.Held():
		return fmt.Sprintf("%s with %s", t.Status, t.ClaimedBy)
	case t.DuplicateOf != 0:
		return "a duplicate of " + keyOf(v, t.DuplicateOf)
	}
	return string(t.Status)
}

// copyStatus gives a task the status of another. A former holder is fenced.
func copyStatus(t, from *record.Task) {
	t.DropClaim()
	t.Status = from.Status
	t.ClosedAt = from.ClosedAt
	t.DuplicateOf = from.DuplicateOf
	t.ReviewedBy = from.ReviewedBy
	t.ClaimedBy = from.ClaimedBy
	t.ClaimedByAgent = from.ClaimedByAgent
	t.ClaimToken = from.ClaimToken
	t.ClaimedAt = from.ClaimedAt
	t.HeartbeatAt = from.HeartbeatAt
	t.Fenced = lists.Without(t.Fenced, t.ClaimedBy)
}

// keyOf returns a task's key, or #ID if it has none, or "" if there is no such task.
func keyOf(v *workflow.View, id record.TaskID) string {
	row, exists := v.LookupTask(id)
	if exists && row.Key == "" {
		return fmt.Sprintf("#%d", id)
	}
	return row.Key
}

func instant(t *time.Time) string {
	if t == nil || t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
