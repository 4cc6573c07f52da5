package web

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow/record"
)

const (
	commandsPath = "/api/commands/"
	// longestRequest leaves room for the longest text, as JSON escapes it.
	longestRequest = 8 * record.MaxText
)

// withheld says why the page may not run a command, or returns "".
func withheld(cmd *command.Command) string {
	switch noun, _, _ := strings.Cut(cmd.Path, " "); {
	case !cmd.Effect.Changes():
		return "it changes nothing, and reads are GET requests"
	case cmd.Path == "run":
		return "it outlasts a request"
	case cmd.Path == "start":
		return "it switches the checkout that the server runs in"
	case noun == "import" || noun == "export" || cmd.Path == "plan import":
		return "it names files on the server's machine"
	case slices.Contains([]string{"init", "upgrade", "uninstall", "trust", "config", "history"}, noun):
		return "what is installed, trusted, published or erased is decided at a terminal"
	}
	return ""
}

// runCommand answers POST /api/commands/NOUN/VERB.
func (a *api) runCommand(w http.ResponseWriter, r *http.Request) {
	// A closed tab must not end a landing half way.
	call := a.call(context.WithoutCancel(r.Context()))
	answer := a.withCalls(a.write(call, w, r))
	answer.Commit = call.Wrote.String()
	writeJSON(w, statusOf(answer.Code), answer)
}

func (a *api) write(call *command.Call, w http.ResponseWriter, r *http.Request) command.Envelope {
	path := strings.ReplaceAll(r.PathValue("path"), "/", " ")
	cmd := command.Find(a.table, path)
	if cmd == nil {
		return command.Failure(record.NotFound.Errorf("there is no command %.80q", path), nil)
	}
	if why := withheld(cmd); why != "" {
		return command.Failure(record.Invalid.Errorf("%s is not for the dashboard: %s", path, why), cmd)
	}
	args, err := readArgs(cmd, http.MaxBytesReader(w, r.Body, longestRequest))
	if err != nil {
		return command.Failure(err, cmd)
	}
	call.ReadOnly = false
	call.Offline = a.offline
	return call.Run(cmd, args)
}

// readArgs takes a command's own parameters, but for those that would name another actor or read a file.
func readArgs(cmd *command.Command, body io.Reader) (command.Args, error) {
	data, err := io.ReadAll(body)
	if err != nil {
		return nil, record.Invalid.Errorf("the request cannot be read: %w", err)
	}
	var members map[string]json.RawMessage
	if len(data) > 0 && json.Unmarshal(data, &members) != nil {
		return nil, record.Usage.Errorf(`the body must be a JSON object, such as {"id":1}`)
	}
	args, params := command.Args{}, cmd.Params()
	for key, value := range members {
		name := command.ParamName(key)
		switch at := slices.IndexFunc(params, func(p command.Param) bool { return p.Name == name }); {
		case at < 0:
			return nil, record.Usage.Errorf("%s has no argument %.80q here", cmd.Path, key)
		case params[at].NamesActor:
			return nil, record.Usage.Errorf("the dashboard acts as whoever started it, so it takes no %q", name)
		default:
			args.AddJSON(params[at], value)
		}
	}
	return args, nil
}
