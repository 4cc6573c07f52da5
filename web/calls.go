package web

import (
	"reflect"
	"slices"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow/remedy"
)

// A reply is an envelope as the API sends it.
type reply struct {
	command.Envelope
	// Commit is the commit of the store that a read shows, or the one that a write has made.
	Commit string `json:"commit,omitempty"`
	// Calls has the next steps that the envelope names, by their command lines, so that the page can make buttons of them.
	Calls map[string]stepCall `json:"calls,omitempty"`
}

// A stepCall is a next step, as the request that takes it.
type stepCall struct {
	Path    string       `json:"path"`
	Summary string       `json:"summary"`
	Args    command.Args `json:"args"`
	Blanks  []blank      `json:"blanks,omitempty"`
	// Changes is set if it changes something, and the page may send it.
	Changes bool `json:"changes"`
}

// A blank is an argument that a person must fill in.
type blank struct {
	Name    string   `json:"name"`
	Help    string   `json:"help"`
	Long    bool     `json:"long,omitempty"`
	Choices []string `json:"choices,omitempty"`
}

func (a *api) withCalls(e command.Envelope) reply {
	r := reply{Envelope: e, Calls: map[string]stepCall{}}
	eachRemedy(reflect.ValueOf(e), func(step remedy.Remedy) {
		if call, ok := a.callFor(step); ok {
			r.Calls[step.String()] = call
		}
	})
	return r
}

func (a *api) callFor(step remedy.Remedy) (stepCall, bool) {
	named, _ := step.Call()
	cmd := command.Find(a.table, named.Path)
	if cmd == nil {
		return stepCall{}, false
	}
	call := stepCall{Path: cmd.Path, Summary: cmd.Summary, Args: command.Args{}, Changes: withheld(cmd) == ""}
	params := cmd.Params()
	for _, arg := range named.Args {
		switch at := slices.IndexFunc(params, func(p command.Param) bool { return p.Name == arg.Name }); {
		case at < 0 || params[at].NamesActor, arg.Name == "changed": // the files of the server's checkout are not the task's
			call.Changes = false
		case arg.Placeholder:
			p := params[at]
			call.Blanks = append(call.Blanks, blank{Name: p.Name, Help: p.Help, Long: p.HasFile, Choices: p.Choices})
		case arg.Switch:
			call.Args[arg.Name] = []string{"true"}
		default:
			call.Args[arg.Name] = append(call.Args[arg.Name], arg.Value)
		}
	}
	return call, true
}

// eachRemedy finds the remedies in a value by their type, so a new reply needs nothing here.
func eachRemedy(value reflect.Value, visit func(remedy.Remedy)) {
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		eachRemedy(value.Elem(), visit)
	case reflect.Slice:
		if value.Type().Elem().Kind() == reflect.Uint8 { // JSON that is encoded already
			return
		}
		for i := range value.Len() {
			eachRemedy(value.Index(i), visit)
		}
	case reflect.Struct:
		if value.Type() == reflect.TypeFor[remedy.Remedy]() {
			visit(value.Interface().(remedy.Remedy))
			return
		}
		for field, member := range value.Fields() {
			if field.IsExported() || field.Anonymous {
				eachRemedy(member, visit)
			}
		}
	default:
	}
}
