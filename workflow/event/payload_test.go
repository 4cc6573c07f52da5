package event

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/workflow/record"
)

func TestPayloadsAreStoredAsDocumentedAndReadBack(t *testing.T) {
	hex := strings.Repeat("ab", 20)
	commit, _ := gitstore.ParseID(hex)
	for _, c := range []struct {
		kind    Kind
		payload Payload
		text    string
	}{
		{Created, nil, ""},
		{Created, Split{From: 4}, "split:4"},
		{Claimed, Name("undo"), "undo"},
		{StatusChanged, Moved(record.Todo, record.Blocked), "todo->blocked"},
		{StatusChanged, NoteChange{TaskReopened, 7}, "reopen:7"},
		{StatusChanged, NoteChange{RequirementChanged, 7}, "requirement:7"},
		{Updated, Edited("title", "scope"), "title,scope"},
		{Updated, Edit{[]string{"gates"}, "the phase_id: a->b"}, "gates:the phase_id: a->b"},
		{Updated, Amendment{"note_deleted:3"}, "amend:note_deleted:3"},
		{Updated, NoteChange{NoteAdded, 1}, "note:1"},
		{Updated, NoteChange{IssueOpened, 2}, "issue:2"},
		{Updated, NoteChange{IssueResolved, 2}, "resolve:2"},
		{MemoryChanged, NoteChange{NoteDeleted, 2}, "note_deleted:2"},
		{Updated, Heartbeat{}, "heartbeat"},
		{Updated, Reversal{}, "undo"},
		{Updated, TaskRuns{[]record.NoteID{3, 4}}, "verify:3,4"},
		{PhaseUpdated, PhaseRuns{}, "verify"},
		{Updated, Attestation{2}, "attest:2"},
		{Updated, RollupBlocked{[]record.NoteID{5, 6}}, "rollup_blocked:5,6"},
		{DepAdded, Dependency{9}, "9"},
		{LinkAdded, Link{record.FileLink, "a:b.go"}, "file:a:b.go"},
		{ArtifactAdded, Artifact{3}, "3"},
		{Renumbered, Renumbering{Kind: "task", From: 1, To: 1001}, "task:1->1001"},
		{Undone, TakenBack{commit}, hex},
		{PlanSubmitted, Perspectives{"a", "b"}, "a,b"},
		{PlanAmended, Reason("note:1"), "note:1"},
	} {
		e := New(c.kind, record.Owner{}, c.payload)
		if e.Text != c.text {
			t.Errorf("%#v is stored as %q, want %q", c.payload, e.Text, c.text)
		}
		if got := e.Payload(); !reflect.DeepEqual(got, c.payload) {
			t.Errorf("%s %q is read as %#v, want %#v", c.kind, c.text, got, c.payload)
		}
	}
}
