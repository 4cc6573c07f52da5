package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/all"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

func completeFlags(node *cobra.Command, params []command.Param) {
	for _, p := range params {
		if complete := completion(p, ""); p.Flag && complete != nil {
			_ = node.RegisterFlagCompletionFunc(p.Name, complete) // the flag was just declared
		}
	}
}

// completion offers a parameter's choices, or the records that it can name. noun
// says what an id is the id of.
func completion(p command.Param, noun string) cobra.CompletionFunc {
	if p.Choices != nil {
		return cobra.FixedCompletions(p.Choices, cobra.ShellCompDirectiveNoFileComp)
	}
	if p.Name != "id" {
		noun = p.Name
	}
	if noun != "plan" && noun != "phase" && noun != "task" {
		return nil
	}
	return func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		call := command.Call{Context: context.Background(), Dir: "."}
		reply := call.Run(command.Find(all.Commands(), noun+" list"), command.Args{"limit": {"2000"}})
		return offers(reply.Data), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

func offers(list any) (offers []cobra.Completion) {
	offer := func(value any, title string) {
		offers = append(offers, cobra.CompletionWithDesc(fmt.Sprint(value), text.Cut(text.Line(title), 60)))
	}
	switch rows := list.(type) {
	case []insight.PlanSummary:
		for _, row := range rows {
			offer(row.Slug, row.Title)
		}
	case []insight.PhaseSummary:
		for _, row := range rows {
			offer(row.ID, row.Title)
		}
	case []record.TaskLine:
		for _, row := range rows {
			offer(row.ID, row.Title)
		}
	}
	return offers
}
