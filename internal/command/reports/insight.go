package reports

import (
	"slices"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/render/diagram"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// InsightCommands declares board, graph, task why, search and the commands for saved queries.
func InsightCommands() []*command.Command {
	return append([]*command.Command{
		command.Define(command.Spec{
			Path: "board", Effect: command.Stream, Summary: "Draw the tasks by where they stand",
			Help:    "It fits the terminal. --format json gives its data, and with --watch one line for each change.",
			Example: "stint board --plan mvp\nstint board --watch -q assignee:@me",
		}, showBoard),
		command.Query(command.Spec{
			Path: "graph", Summary: "Draw what waits for what, with the critical path",
			Help: "The critical path is the longest chain of unfinished tasks of which each waits for the one before. " +
				"Where tasks have estimates, it is the longest by those.",
			Example: "stint graph --plan mvp --as mermaid\nstint graph --open --as dot",
		}, showGraph),
		command.Query(command.Spec{
			Path: "task why", Summary: "Tell what stands between a task and done",
			Help: "Each obstacle has the command that removes it. " +
				"start_with lists the far ends of the task's chains of dependencies.",
			Example: "stint task why 2",
		}, func(_ *command.Call, v *workflow.View, in *input.TaskArg) (insight.Why, error) {
			return insight.Explain(v, in.ID)
		}),
		command.Query(command.Spec{
			Path: "search", Summary: "Find text anywhere in the store",
			Help: "It reads every text field of every record, finished work included, " +
				"and leaves out only stint's own hashes, uids, times and statuses. " +
				"Each record is listed once, those whose title matches first.",
			Example: "stint search -i 'rate.?limit' --limit 20\nstint search --literal 'a[0]' --kind note\n" +
				"stint search dev-7 --history",
		}, search),
	}, queryCommands()...)
}

type graphLanguage string

func (graphLanguage) Choices() []string { return []string{"mermaid", "dot", "json"} }

type graphInput struct {
	input.PlanFlag
	Phase record.PhaseID `in:"phase" help:"only tasks of this phase"`
	Open  bool           `in:"open" help:"leave out the finished tasks"`
	As    graphLanguage  `in:"as" default:"mermaid" help:"the language to draw it in"`
}

// showGraph returns a text or a graph.
func showGraph(c *command.Call, v *workflow.View, in *graphInput) (any, error) {
	q := insight.GraphQuery{Phase: in.Phase, Open: in.Open}
	if in.Phase != 0 {
		if _, err := v.PhaseRow(in.Phase); err != nil {
			return nil, err
		}
	}
	if in.Phase == 0 || in.Plan != "" {
		plan, err := c.Plan(v, in.Plan)
		if err != nil {
			return nil, err
		}
		q.Plan = plan
	}
	graph := insight.GraphOf(v, q)
	switch in.As {
	case "mermaid":
		return command.Text(diagram.Mermaid(graph)), nil
	case "dot":
		return command.Text(diagram.Dot(graph)), nil
	}
	return graph, nil
}

type searchInput struct {
	Pattern    string        `in:"pattern,arg,required" help:"a regular expression in Go's syntax; ^ and $ match at each line"`
	IgnoreCase bool          `in:"ignore-case" short:"i" help:"match either letter case"`
	Literal    bool          `in:"literal" short:"F" help:"take the pattern as plain text"`
	Plan       string        `in:"plan" help:"only in the plan with this id or slug"`
	Kinds      []record.Kind `in:"kind" help:"only records of these kinds"`
	History    bool          `in:"history" help:"also search the events of the audit log"`
	input.LimitFlag
}

func search(c *command.Call, v *workflow.View, in *searchInput) (_ []insight.Hit, err error) {
	if in.Pattern == "" {
		return nil, command.MissingParam("PATTERN")
	}
	q := insight.SearchQuery{
		Pattern:    in.Pattern,
		IgnoreCase: in.IgnoreCase,
		Literal:    in.Literal,
		Kinds:      in.Kinds,
		History:    in.History,
	}
	if in.Plan != "" {
		q.Plan, err = c.Plan(v, in.Plan)
		if err != nil {
			return nil, err
		}
	}
	hits, err := insight.Search(v, q)
	return command.Take(c, in.Limit, slices.Values(hits)), err
}
