package mcpserver

import (
	"encoding/json"
	"slices"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// callGlobals lists the global flags that one call may set. Which store it uses is the server's to say.
func callGlobals() []command.Param {
	return slices.DeleteFunc(command.GlobalParams(), func(p command.Param) bool {
		return p.Name == "db" || p.Name == "format"
	})
}

// readArgs turns a JSON object into the text that the command line would have given.
func (t tool) readArgs(cmd *command.Command, raw json.RawMessage) (args, globals command.Args, err error) {
	object := jsonValue{raw: unquoted(raw, "{")}
	if !object.isObject() && !object.isNull() {
		return nil, nil, record.Usage.Errorf(`args must be an object, such as {"id":1}`)
	}
	args, globals = command.Args{}, command.Args{}
	own := t.params(cmd)
	params := slices.Concat(own, callGlobals())
	for _, value := range object.children() {
		name := command.ParamName(value.name)
		switch at := slices.IndexFunc(params, func(p command.Param) bool { return p.Name == name }); {
		case value.isNull():
		case at < 0:
			return nil, nil, errNoArg(cmd, name, params)
		case at < len(own):
			args.AddJSON(params[at], asDeclared(params[at], value.raw))
		default:
			globals.AddJSON(params[at], asDeclared(params[at], value.raw))
		}
	}
	return args, globals, nil
}

func errNoArg(cmd *command.Command, name string, known []command.Param) error {
	if withheldParam(cmd.Path, name) {
		return errWithheld(cmd.Path+" --"+name, "a person decides that")
	}
	if other, found := toolTaking(cmd, name); found {
		return record.Usage.Errorf("in this tool %s does not take %s", cmd.Path, name).WithHint("call the %s tool", other)
	}
	var names []string
	for _, p := range known {
		names = append(names, p.Name)
	}
	return record.Usage.Errorf("%s has no arg %q; the nearest is %q",
		cmd.Path, text.Cut(name, 80), text.Nearest(name, names))
}

// limitByDefault keeps a list of 100,000 from being built only to be cut. A batch edit is never cut.
func limitByDefault(cmd *command.Command, args command.Args) {
	isOpenLimit := func(p command.Param) bool { return p.Name == "limit" && p.Default == "" }
	if !cmd.Effect.Changes() && args["limit"] == nil && slices.ContainsFunc(cmd.Params(), isOpenLimit) {
		args["limit"] = []string{defaultLimit}
	}
}
