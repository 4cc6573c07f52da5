package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// respellCompletion gives the line that a shell wants completed the names that the help tree knows,
// so that a short word or a synonym completes as what it stands for. It leaves other arguments alone.
func respellCompletion(table []*command.Command, args []string) []string {
	if len(args) < 2 || args[0] != cobra.ShellCompRequestCmd && args[0] != cobra.ShellCompNoDescRequestCmd {
		return args
	}
	last := len(args) - 1 // the word being typed
	line := readLine(table, args[1:last])
	if line.command == nil {
		return args
	}
	rest, _ := respell(line.command, line.command.Params(), line.rest) // running the line reports its faults
	return slices.Concat(args[:1], strings.Fields(line.command.Path), rest, args[last:])
}

// A completer offers values for parameters.
type completer struct {
	// globals are the global flags of the line, once cobra has read it.
	globals command.Args
}

func (c completer) flags(node *cobra.Command, params []command.Param) {
	for _, p := range params {
		if complete := c.values(p); p.Flag && complete != nil {
			_ = node.RegisterFlagCompletionFunc(p.Name, complete) // the flag was just declared
		}
	}
}

// arguments completes the positional parameter whose turn it is.
func (c completer) arguments(params []command.Param) cobra.CompletionFunc {
	params = slices.DeleteFunc(params, func(p command.Param) bool { return !p.Positional })
	if len(params) == 0 {
		return nil
	}
	return func(node *cobra.Command, before []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		p := params[min(len(before), len(params)-1)]
		complete := c.values(p)
		switch {
		case len(before) >= len(params) && !p.List, p.HasFile, p.Name == "title":
			return nil, cobra.ShellCompDirectiveNoFileComp
		case complete == nil:
			return nil, cobra.ShellCompDirectiveDefault
		}
		return complete(node, before, typed)
	}
}

// values offers a parameter's choices, or what it can name in the store. It returns nil for free text.
func (c completer) values(p command.Param) cobra.CompletionFunc {
	const directive = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	if p.Choices != nil {
		return cobra.FixedCompletions(p.Choices, directive)
	}
	if p.Name == "priority" {
		return cobra.FixedCompletions(record.PriorityNames(), directive)
	}
	source := sourceOf(p)
	if source == nil {
		return nil
	}
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		var earlier string // the items of a list that are already typed
		if p.List {
			earlier = typed[:strings.LastIndex(typed, ",")+1]
		}
		offers := c.read(source, typed[len(earlier):])
		for i := range offers {
			offers[i] = earlier + offers[i]
		}
		return offers, directive
	}
}

// read asks the store. Whatever goes wrong, such as there being none, only leaves nothing to offer.
func (c completer) read(source offerSource, typed string) []cobra.Completion {
	query := command.Query(command.Spec{Path: "completion"},
		func(call *command.Call, v *workflow.View, _ *command.NoInput) ([]cobra.Completion, error) {
			active, _ := call.Plan(v, "") // a bad STINT_PLAN is as good as none
			return source(v, active, typed), nil
		})
	call := command.Call{Context: context.Background(), Dir: "."}
	call.ReadOnly = true // which keeps it off the network
	if db := c.globals["db"]; len(db) > 0 {
		call.DB = db[0]
	}
	offers, _ := call.Run(query, nil).Data.([]cobra.Completion)
	return offers
}
