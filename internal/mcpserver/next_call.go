package mcpserver

import (
	"slices"
	"strconv"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow/remedy"
)

// A nextCall is a failure's remedy, as a call of one of this server's tools.
type nextCall struct {
	Tool      toolName      `json:"tool"`
	Arguments nextArguments `json:"arguments"`
	// Fill names the args whose values are placeholders, which the caller must replace.
	Fill []string `json:"fill,omitempty"`
}

// nextArguments is the [request] to send. It keeps the actor and the worktree of the call that failed.
type nextArguments struct {
	Command  string         `json:"command"`
	Args     map[string]any `json:"args,omitempty"`
	Actor    string         `json:"actor,omitempty"`
	Worktree string         `json:"worktree,omitempty"`
}

// nextCallFor returns nil if the remedy is advice, or if no tool on offer takes its command and arguments.
func (s *server) nextCallFor(r remedy.Remedy, failed request) *nextCall {
	call, ok := r.Call()
	if !ok {
		return nil
	}
	cmd := command.Find(s.table, call.Path)
	if cmd == nil {
		return nil
	}
	for _, t := range catalog() {
		if !t.offers(cmd) || s.tools != nil && !slices.Contains(s.tools, t.name) {
			continue
		}
		if next := t.callFor(cmd, call.Args); next != nil {
			next.Arguments.Actor = failed.Actor
			next.Arguments.Worktree = failed.Worktree
			return next
		}
	}
	return nil
}

// callFor returns nil if this tool does not take one of the arguments.
func (t tool) callFor(cmd *command.Command, args []remedy.Arg) *nextCall {
	params := t.params(cmd)
	values := map[string]any{}
	var fill []string
	for _, arg := range args {
		at := slices.IndexFunc(params, func(p command.Param) bool { return p.Name == arg.Name })
		if at < 0 {
			return nil
		}
		value := argValue(params[at], arg)
		if earlier, repeated := values[arg.Name]; repeated {
			value = []any{earlier, value} // no remedy gives a name more than twice
		} else if arg.Placeholder {
			fill = append(fill, arg.Name)
		}
		values[arg.Name] = value
	}
	return &nextCall{Tool: t.name, Arguments: nextArguments{Command: cmd.Path, Args: values}, Fill: fill}
}

// argValue gives an argument the JSON type of its parameter.
func argValue(p command.Param, arg remedy.Arg) any {
	if arg.Switch {
		return true
	}
	if n, err := strconv.ParseInt(arg.Value, 10, 64); err == nil && p.Type == command.Integer {
		return n
	}
	return arg.Value
}
