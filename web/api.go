package web

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/all"
	"github.com/stint/stint/internal/command/dashboard"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/workflow/record"
)

// An api runs commands for HTTP requests.
type api struct {
	// base is what every call starts from.
	base command.Call
	// offline keeps writes off the remote too. Reads never ask it.
	offline   bool
	token     token
	table     []*command.Command
	formatter formatter
	// watchers counts the pages that are open.
	watchers atomic.Int64
}

func newAPI(from *command.Call, t token) *api {
	return &api{
		offline: from.Offline, token: t,
		base: command.Call{
			Globals: command.Globals{DB: from.DB, Actor: from.Actor, Format: command.JSON, ReadOnly: true, Offline: true},
			Dir:     from.Dir, Getenv: from.Getenv, Now: from.Now,
		},
		table:     append(all.Commands(), dashboard.Commands()...),
		formatter: newFormatter(),
	}
}

func (a *api) call(ctx context.Context) *command.Call {
	call := a.base
	call.Context = ctx
	return &call
}

// check fails if there is no store to show.
func (a *api) check() error {
	if reply := a.call(context.Background()).Run(command.Find(a.table, "status"), nil); !reply.OK {
		return reply.Code.Errorf("%s", reply.Error).WithHint("%s", reply.Hint)
	}
	return nil
}

func (a *api) routes(readers readers) http.Handler {
	mux := http.NewServeMux()
	for _, e := range endpoints() {
		mux.Handle(e.path, readers.only(a.answer(command.Find(a.table, e.command))))
	}
	for _, e := range privateEndpoints() {
		mux.Handle(e.path, a.token.required(a.answer(command.Find(a.table, e.command))))
	}
	mux.Handle("POST "+commandsPath+"{path...}", a.token.required(http.HandlerFunc(a.runCommand)))
	mux.Handle("/api/session", readers.only(http.HandlerFunc(a.showSession)))
	mux.Handle("/api/stream", readers.only(http.HandlerFunc(a.streamEvents)))
	// A browser's EventSource cannot send a token, and this tells only that something has changed.
	mux.HandleFunc("/api/changes", a.streamChanges)
	mux.HandleFunc("/", serveAsset)
	return mux
}

func (a *api) answer(cmd *command.Command) http.HandlerFunc {
	params := cmd.Params()
	return func(w http.ResponseWriter, r *http.Request) {
		call := a.call(r.Context())
		args := argsOf(r, params)
		if at := take(args, "at"); at != nil {
			call.At = at[0]
		}
		for _, list := range take(args, "fields") {
			call.Fields = slices.AppendSeq(call.Fields, strings.SplitSeq(list, ","))
		}
		wantsHTML := take(args, "html") != nil
		wantsCalls := take(args, "calls") != nil
		answer := reply{Envelope: call.Run(cmd, args)}
		if wantsCalls {
			answer = a.withCalls(answer.Envelope)
			answer.Commit = call.Read.String()
		}
		if wantsHTML && answer.OK {
			answer.Envelope = a.withHTML(answer.Envelope)
		}
		writeJSON(w, statusOf(answer.Code), answer)
	}
}

func (a *api) withHTML(reply command.Envelope) command.Envelope {
	data, err := a.formatter.annotate(reply.Data)
	if err != nil {
		return command.Failure(err, nil)
	}
	reply.Data = data
	return reply
}

func argsOf(r *http.Request, params []command.Param) command.Args {
	args := command.Args(queryOf(r))
	for _, p := range params {
		if value := r.PathValue(p.Name); value != "" {
			args[p.Name] = []string{value}
		}
		if p.Name == "plan" && args[p.Name] == nil {
			args[p.Name] = []string{"*"} // the active plan belongs to one worktree, and the dashboard to all
		}
	}
	return args
}

// queryOf reads a request's query. In an address a plus stands for a space, but not where it starts a time's
// offset, as in at=2030-01-31T09:00:00+01:00.
func queryOf(r *http.Request) url.Values {
	query := r.URL.Query()
	for _, name := range []string{"at", "since", "until"} {
		for i, value := range query[name] {
			if space := strings.LastIndex(value, " "); space >= 0 && strings.Contains(value[:space], ":") {
				query[name][i] = value[:space] + "+" + value[space+1:]
			}
		}
	}
	return query
}

// take removes a parameter that is not the command's own.
func take(args command.Args, name string) []string {
	defer delete(args, name)
	return args[name]
}

func writeEnvelope(w http.ResponseWriter, e command.Envelope) {
	writeJSON(w, statusOf(e.Code), reply{Envelope: e})
}

func statusOf(code record.Code) int {
	switch code {
	case "":
		return http.StatusOK
	case record.NotFound:
		return http.StatusNotFound
	case record.Usage, record.Invalid:
		return http.StatusBadRequest
	case record.Conflict, record.PlanNotApproved:
		return http.StatusConflict
	case record.Unavailable:
		return http.StatusServiceUnavailable
	default:
		return http.StatusInternalServerError
	}
}

func writeJSON(w http.ResponseWriter, status int, r reply) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = jsonx.WriteLine(w, r) // it fails only if the client has gone
}
