package mcpserver

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/lib/jsonx"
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
	object := jsonValue{raw: raw}
	if !object.isObject() && !object.isNull() {
		return nil, nil, record.Usage.Errorf(`args must be an object, such as {"id":1}`)
	}
	args, globals = command.Args{}, command.Args{}
	own := t.params(cmd)
	params := slices.Concat(own, callGlobals())
	for _, value := range object.children() {
		name := strings.ReplaceAll(strings.TrimPrefix(value.name, "--"), "_", "-")
		switch at := slices.IndexFunc(params, func(p command.Param) bool { return p.Name == name }); {
		case value.isNull():
		case at < 0:
			return nil, nil, errNoArg(cmd, name, params)
		case at < len(own):
			args[name] = append(args[name], values(params[at], value)...)
		default:
			globals[name] = append(globals[name], values(params[at], value)...)
		}
	}
	return args, globals, nil
}

// values keeps each item of an array whole, commas and all. An object, such as a plan, is given as its JSON.
func values(p command.Param, value *jsonValue) []string {
	if !value.isArray() {
		return []string{flagText(value)}
	}
	var items []string
	for _, item := range value.children() {
		items = append(items, flagText(item))
	}
	switch {
	case len(items) == 0:
		return []string{""}
	case p.Kind() == "list":
		array, _ := jsonx.Marshal(items) // strings always encode
		return []string{string(array)}
	}
	return items
}

// flagText returns a value as it would be typed after a flag.
func flagText(value *jsonValue) string {
	switch {
	case value.isNull():
		return ""
	case value.isString():
		return value.content()
	}
	raw := string(value.raw)
	// Some clients write every number as a float, so 1.0 and 1e0 must mean 1.
	if number, err := strconv.ParseFloat(raw, 64); err == nil && strings.ContainsAny(raw, ".eE") {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return raw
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
