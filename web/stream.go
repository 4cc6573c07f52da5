package web

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/dashboard"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/workflow/event"
)

// pollInterval is how often a stream looks at the store. It asks the store, and
// watches no file, since git gc moves the ref from one file to another.
const pollInterval = "100ms"

// streamEvents sends the audit log: after Last-Event-ID, else after ?since=, else from now on.
func (a *api) streamEvents(w http.ResponseWriter, r *http.Request) {
	since, failure := a.streamStart(r)
	if failure != nil {
		writeEnvelope(w, *failure)
		return
	}
	out := openStream(w, "id: "+since)
	a.follow(r, out, "events", command.Args{"follow": {"true"}, "since": {since}}, func(item any) error {
		return out.send(fmt.Sprint("id: ", item.(event.Event).ID), item)
	})
}

// streamStart returns the id of the event after which the stream starts.
// It is fixed before the reply starts, so that nothing written after that is missed.
func (a *api) streamStart(r *http.Request) (id string, failure *command.Envelope) {
	first := func(args command.Args) (found []event.Event) {
		args["limit"] = []string{"1"}
		reply := a.call(r.Context()).Run(command.Find(a.table, "events"), args)
		if !reply.OK {
			failure = &reply
		}
		found, _ = reply.Data.([]event.Event)
		return found
	}
	var seen uint64
	for _, latest := range first(command.Args{}) {
		seen = latest.ID
	}
	if since := cmp.Or(r.Header.Get("Last-Event-ID"), queryOf(r).Get("since")); since != "" {
		for _, next := range first(command.Args{"since": {since}}) {
			seen = next.ID - 1
		}
	}
	return strconv.FormatUint(seen, 10), failure
}

// streamChanges sends the store's latest commit, now and whenever it changes. The
// page needs no more, and would drown in the events of a large import. In between it sends signs of life.
func (a *api) streamChanges(w http.ResponseWriter, r *http.Request) {
	a.watchers.Add(1)
	defer a.watchers.Add(-1)
	out := openStream(w, ": commits")
	a.follow(r, out, "dashboard changes", command.Args{}, func(item any) error {
		if item == (dashboard.Alive{}) {
			return out.send("event: alive", item)
		}
		return out.send("event: message", item)
	})
}

// follow runs a streaming command until the client leaves.
func (a *api) follow(r *http.Request, out eventStream, path string, args command.Args, emit func(any) error) {
	call := a.call(r.Context())
	call.Emit = emit
	args["interval"] = []string{pollInterval}
	if reply := call.Run(command.Find(a.table, path), args); !reply.OK {
		_ = out.send("event: failure", reply) // the client may be the cause
	}
}

// An eventStream writes server-sent events.
type eventStream struct{ w http.ResponseWriter }

// openStream starts the reply with a field that dispatches no event.
func openStream(w http.ResponseWriter, field string) eventStream {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	fmt.Fprintf(w, "retry: 1000\n%s\n\n", field)
	_ = http.NewResponseController(w).Flush() // the next send reports a client that has gone
	return eventStream{w}
}

func (s eventStream) send(field string, data any) error {
	encoded, err := jsonx.Marshal(data)
	if err != nil {
		return err
	}
	fmt.Fprintf(s.w, "%s\ndata: %s\n\n", field, encoded)
	return http.NewResponseController(s.w).Flush()
}
