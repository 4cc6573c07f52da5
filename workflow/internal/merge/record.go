package merge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/merge3"
	"github.com/stint/stint/workflow/record"
)

// How the fields of a record merge, by their JSON names. Any other list is a
// set, and any other text, a command above all, is one value.
var (
	proseFields = append([]string{"description", "acceptance", "perspective", "body"}, record.TaskProseFields...)
	// In these the published value stays, and nobody needs to be told.
	quietFields = []string{
		"uid", "creator", "created_at", "updated_at", "closed_at", "seq", "version", "author", "heartbeat_at", "linked_in",
		"origin",
	}

	// Each unit comes whole from one side.
	taskState = []string{
		"status", "claimed_by", "claimed_by_agent", "claim_token", "claimed_at",
		"reviewed_by", "review_round", "capped", "hand_off",
		"handed_off_by", "work", "question", "ticked",
	}
	taskPlace  = []string{"plan_id", "phase_id"}
	phaseState = []string{"status", "review_round", "reviewed_by"}
	planState  = []string{"status", "outcome", "outcome_reason", "closure", "review_round", "approved_at"}
	issueState = []string{"resolved_at", "resolved_by", "resolved_as", "resolution"}
)

// A recordMerge joins two versions of one record.
type recordMerge struct {
	*merge3.Merge
	now     time.Time
	clashes []record.Clash
}

func (m *merger) mergeVersions(path string, base, ours, theirs record.Record) error {
	r := recordMerge{
		Merge: merge3.Fields(Object(m.base, base), Object(m.ours, ours), Object(m.theirs, theirs), proseFields), now: m.Now(),
	}
	if slices.EqualFunc(r.Base, r.Theirs, sameMember) {
		m.copyFrom(m.ours, ours)
		return nil
	}
	r.Settle(quietFields...)
	merged, err := r.join(base, ours, theirs)
	if err == nil {
		err = merged.Faults().Err()
	}
	if err != nil { // each change was sound alone
		m.clash(path, record.Clash{
			Kind:    record.FieldClash,
			Message: "the two changes do not fit together (" + err.Error() + "), so the published version stays",
			Lost:    string(r.Ours.Raw()),
		})
		return nil
	}
	for _, field := range r.Lost {
		r.loseField(field.Name, asText(field.Value))
	}
	for _, clash := range r.clashes {
		m.clash(path, clash)
	}
	m.keep(merged, r.Result.Raw())
	return nil
}

func (r *recordMerge) join(base, ours, theirs record.Record) (record.Record, error) {
	switch ours := ours.(type) {
	case *record.Task:
		return r.task(orZero[record.Task](base), ours, theirs.(*record.Task))
	case *record.Phase:
		return r.phase(orZero[record.Phase](base), ours, theirs.(*record.Phase))
	case *record.Plan:
		return r.plan(orZero[record.Plan](base), ours, theirs.(*record.Plan))
	case *record.Note:
		return r.note(ours, theirs.(*record.Note))
	case *record.Artifact:
		return r.artifact(ours, theirs.(*record.Artifact))
	case *record.Agent:
		return r.agent(orZero[record.Agent](base), ours, theirs.(*record.Agent))
	case *record.Clone:
		r.Settle("ids")
		return joined(theirs.(*record.Clone), ours), nil
	}
	merged := record.New(ours.StorePath())
	return merged, json.Unmarshal(r.Result.Raw(), merged)
}

func orZero[R any](r any) *R {
	typed, _ := r.(*R)
	return cmp.Or(typed, new(R))
}

func result[R any](r *recordMerge) (*R, error) {
	merged := new(R)
	return merged, json.Unmarshal(r.Result.Raw(), merged)
}

// lose notes that a field's value gave way.
func (r *recordMerge) lose(kind record.ClashKind, field, value, format string, args ...any) {
	clash := clashf(kind, format, args...)
	clash.Field = field
	clash.Lost = value
	r.clashes = append(r.clashes, clash)
}

func (r *recordMerge) loseField(name, value string) {
	r.lose(record.FieldClash, name, value, "both changed %s, and the published version stays", name)
}

// asText returns a string without its quotes, and any other value as it is.
func asText(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// mergeStatus merges the unit that holds a status. The winner's verdicts come last,
// since the last is the one that stands.
func (r *recordMerge) mergeStatus(unit []string, oursWins bool) (ours, contested bool) {
	ours, contested = r.Unit(unit, oursWins)
	if !ours && r.Ours.Get("reviews") != nil {
		r.Set("reviews", merge3.Set(r.Base.Get("reviews"), r.Theirs.Get("reviews"), r.Ours.Get("reviews")))
	}
	return ours, contested
}

func winnerFirst[R any](oursWon bool, ours, theirs R) (winner, loser R) {
	if oursWon {
		return ours, theirs
	}
	return theirs, ours
}

func (r *recordMerge) note(ours, theirs *record.Note) (*record.Note, error) {
	if r.Base == nil && (ours.ResolvedAt == nil || theirs.ResolvedAt == nil) { // twins, of which one may be resolved
		r.Unit(issueState, ours.ResolvedAt != nil)
	} else if _, contested := r.Unit(issueState, false); contested &&
		(ours.ResolvedAs != theirs.ResolvedAs || ours.Resolution != theirs.Resolution && ours.Resolution != "") {
		r.lose(record.FieldClash, "resolution", ours.Resolution, "it was resolved as %s by %s, and also as %s by %s",
			theirs.ResolvedAs, theirs.ResolvedBy, ours.ResolvedAs, ours.ResolvedBy)
	}
	return result[record.Note](r)
}

func (r *recordMerge) artifact(ours, theirs *record.Artifact) (*record.Artifact, error) {
	if (ours.Path == "") != (theirs.Path == "") { // it is a path or a text, never a blend
		if _, contested := r.Unit([]string{"path", "body"}, false); contested {
			r.lose(record.FieldClash, "body", ours.Path+ours.Body, "both changed its content, and the published version stays")
		}
	}
	a, err := result[record.Artifact](r)
	a.Version = max(ours.Version, theirs.Version)
	if a.Body != ours.Body && a.Body != theirs.Body {
		a.Version++
	}
	return a, err
}

// agent lets two clones add one person: a label that only one gave holds, and an email is the same in any letter case.
func (r *recordMerge) agent(base, ours, theirs *record.Agent) (*record.Agent, error) {
	if strings.EqualFold(ours.Email, theirs.Email) {
		r.Settle("email")
	}
	switch base.Label {
	case ours.Label:
		r.Take(r.Theirs, "label")
	case theirs.Label:
		r.Take(r.Ours, "label")
	}
	return result[record.Agent](r)
}

// later returns the later of two times. Use it only for times that are displayed:
// clocks differ between clones, so they must not decide which side wins.
func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func sameMember(a, b jsonx.Member) bool { return a.Name == b.Name && bytes.Equal(a.Value, b.Value) }
