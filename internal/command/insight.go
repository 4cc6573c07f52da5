package command

import (
	"cmp"
	"slices"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/diagram"
	"github.com/stint/stint/workflow"
)

func insightCommands() []*Command {
	return slices.Concat(overviewCommands(), revisionCommands(), []*Command{doctorCommand()})
}

func overviewCommands() []*Command {
	return []*Command{
		Define(Spec{
			Path: "board", Effect: Stream, Summary: "Draw the tasks by where they stand",
			Help:    "It fits the terminal. --format json gives its data, and with --watch one line for each change.",
			Example: "stint board --plan mvp\nstint board --watch",
		}, showBoard),
		query(Spec{
			Path: "graph", Summary: "Draw what waits for what, with the critical path",
			Help:    "The critical path is the longest chain of unfinished tasks of which each waits for the one before.",
			Example: "stint graph --plan mvp --as mermaid\nstint graph --open --as dot",
		}, showGraph),
		query(Spec{
			Path: "task why", Summary: "Tell what stands between a task and done",
			Help:    "Each obstacle has the command that removes it. start_with lists the far ends of the task's chains of dependencies.",
			Example: "stint task why 2",
		}, func(_ *Call, v *workflow.View, in *taskArg) (workflow.Why, error) { return v.Why(in.ID) }),
		query(Spec{
			Path: "search", Summary: "Find text in plans, phases, tasks, notes and artifacts",
			Help:    "It looks in every plan, finished work included. Each record is listed once, those whose title matches first.",
			Example: "stint search -i 'rate.?limit' --limit 20\nstint search --literal 'a[0]' --kind note\nstint search dev-7 --history",
		}, search),
	}
}

type boardInput struct {
	workFilter
	Limit      *Limit        `in:"limit" help:"the most tasks in a column; the default is 10, or with --watch 100 or as many as fit"`
	Watch      bool          `in:"watch" help:"keep it up to date until interrupted"`
	Interval   time.Duration `in:"interval" default:"500ms" help:"how often --watch looks"`
	MaxRuntime time.Duration `in:"max-runtime" help:"stop watching after this long"`
}

// showBoard returns a board, or streams them.
func showBoard(c *Call, in *boardInput) (any, error) {
	if !in.Watch {
		return view(c, func(v *workflow.View) (workflow.Board, error) { return in.board(c, v, 10) })
	}
	if c.Emit == nil || c.At != "" {
		return nil, workflow.Usage.Errorf("--watch needs a stream of the present").WithHint("drop --watch")
	}
	return Streamed{}, in.watch(c)
}

func (in *boardInput) board(c *Call, v *workflow.View, usual Limit) (workflow.Board, error) {
	f, err := c.filter(v, in.workFilter)
	if err != nil {
		return workflow.Board{}, err
	}
	return v.Board(f, int(*cmp.Or(in.Limit, &usual)))
}

// watch emits the board at every look, since the terminal may have been resized.
// It sorts the tasks again only after a write, or once claims may have gone stale.
func (in *boardInput) watch(c *Call) error {
	const keep = 15 * time.Second
	var board workflow.Board
	var commit gitstore.ID
	var sorted time.Time
	_, err := c.poll(in.Interval, in.MaxRuntime, func() (_ bool, err error) {
		board, err = view(c, func(v *workflow.View) (workflow.Board, error) {
			if v.Commit() == commit && v.Now().Sub(sorted) < keep {
				return board, nil
			}
			next, err := in.board(c, v, 100)
			commit, sorted = v.Commit(), v.Now()
			return next, err
		})
		if err != nil {
			return false, err
		}
		return false, c.Emit(board)
	})
	return err
}

type graphLanguage string

func (graphLanguage) Choices() []string { return []string{"mermaid", "dot", "json"} }

type graphInput struct {
	planFlag
	Phase workflow.PhaseID `in:"phase" help:"only tasks of this phase"`
	Open  bool             `in:"open" help:"leave out the finished tasks"`
	As    graphLanguage    `in:"as" default:"mermaid" help:"the language to draw it in"`
}

// showGraph returns a text or a graph.
func showGraph(c *Call, v *workflow.View, in *graphInput) (_ any, err error) {
	q := workflow.GraphQuery{Phase: in.Phase, Open: in.Open}
	if in.Phase != 0 {
		_, err = v.PhaseRow(in.Phase)
	}
	if err == nil && (in.Phase == 0 || in.Plan != "") {
		q.Plan, err = c.plan(v, in.Plan)
	}
	switch {
	case err != nil:
		return nil, err
	case in.As == "mermaid":
		return Text(diagram.Mermaid(v.Graph(q))), nil
	case in.As == "dot":
		return Text(diagram.Dot(v.Graph(q))), nil
	}
	return v.Graph(q), nil
}

type searchInput struct {
	Pattern    string                `in:"pattern,arg,required" help:"a regular expression in Go's syntax; ^ and $ match at each line"`
	IgnoreCase bool                  `in:"ignore-case" short:"i" help:"match either letter case"`
	Literal    bool                  `in:"literal" short:"F" help:"take the pattern as plain text"`
	Plan       string                `in:"plan" help:"only in the plan with this id or slug"`
	Kinds      []workflow.RecordKind `in:"kind" help:"only records of these kinds"`
	History    bool                  `in:"history" help:"also search the events of the audit log"`
	limitFlag
}

func search(c *Call, v *workflow.View, in *searchInput) (_ []workflow.Hit, err error) {
	if in.Pattern == "" {
		return nil, errRequired("PATTERN")
	}
	q := workflow.SearchQuery{Pattern: in.Pattern, IgnoreCase: in.IgnoreCase, Literal: in.Literal, Kinds: in.Kinds, History: in.History}
	if in.Plan != "" {
		if q.Plan, err = c.plan(v, in.Plan); err != nil {
			return nil, err
		}
	}
	hits, err := v.Search(q)
	return take(c, in.Limit, slices.Values(hits)), err
}
