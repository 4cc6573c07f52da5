package mcpserver

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// An echo is what the caller of a write knows already: the record as it was, and the arguments that it sent.
type echo struct {
	before jsonx.Object
	args   command.Args
}

// echoOf reads the record that a write is about. It returns nil if the reply is to stay whole: that of a
// read, of a call that chose its fields, and of task next, which tells the caller what its task is.
func echoOf(call *command.Call, cmd *command.Command, args command.Args) *echo {
	if !cmd.Effect.Changes() || len(call.Fields) > 0 || cmd.Path == "task next" {
		return nil
	}
	e := &echo{args: args}
	noun, _, _ := strings.Cut(cmd.Path, " ")
	ref := slices.Concat(args["id"], args[noun])
	if len(ref) == 0 {
		return e
	}
	// Whatever goes wrong here, the write itself will report.
	if tracker, err := call.Tracker(); err == nil {
		_ = tracker.View(func(v *workflow.View) error {
			e.before = lookUp(v, noun, ref[0])
			return nil
		})
	}
	return e
}

func lookUp(v *workflow.View, noun, ref string) jsonx.Object {
	id, _ := strconv.ParseInt(ref, 10, 64)
	switch noun {
	case "task":
		t, err := v.Task(record.TaskID(id))
		return objectOf(command.Detail(v, t, err))
	case "phase":
		return objectOf(v.Phase(record.PhaseID(id)))
	case "plan":
		plan, _ := v.FindPlan(ref)
		return objectOf(v.Plan(plan))
	case "note", "issue":
		return objectOf(v.Note(record.NoteID(id)))
	case "artifact":
		return objectOf(v.Artifact(record.ArtifactID(id)))
	}
	return nil
}

func objectOf[T any](found T, err error) jsonx.Object {
	if err != nil {
		return nil
	}
	return jsonx.ObjectOf(found)
}

// leaveOut cuts a reply whose data is one record down to its id, its status and what is news.
func (e *echo) leaveOut(envelope command.Envelope) command.Envelope {
	if e == nil || envelope.Data == nil {
		return envelope
	}
	var after jsonx.Object
	raw, err := jsonx.Marshal(envelope.Data)
	if err != nil || !bytes.HasPrefix(raw, []byte("{")) || after.UnmarshalJSON(raw) != nil || after.Get("uid") == nil {
		return envelope
	}
	before := e.before
	if !bytes.Equal(before.Get("uid"), after.Get("uid")) { // the write made the record
		before = nil
	}
	var news jsonx.Object
	for _, m := range after {
		if e.isNews(m, before, after) {
			news = append(news, m)
		}
	}
	for _, m := range before {
		if after.Get(m.Name) == nil && !isBookkeeping(m.Name) {
			news.Set(m.Name, json.RawMessage("null"))
		}
	}
	envelope.Data = news
	return envelope
}

func (e *echo) isNews(m jsonx.Member, before, after jsonx.Object) bool {
	switch {
	case m.Name == "id" || m.Name == "status":
		return true
	case isBookkeeping(m.Name) || e.sent(m):
		return false
	case m.Name == "evidence" && after.Get("results") != nil: // the same runs again
		return false
	case before.Get(m.Name) == nil:
		return !slices.Contains([]string{`""`, "0", "null", "[]"}, string(m.Value))
	}
	return !bytes.Equal(before.Get(m.Name), m.Value)
}

func isBookkeeping(name string) bool {
	return slices.Contains([]string{"uid", "created_at", "updated_at", "starts", "linked_in"}, name)
}

// sent reports whether a member only repeats a long text of the call.
func (e *echo) sent(m jsonx.Member) bool {
	const long = 80
	var value string
	return json.Unmarshal(m.Value, &value) == nil && len(value) > long &&
		slices.Contains(e.args[strings.ReplaceAll(m.Name, "_", "-")], value)
}
