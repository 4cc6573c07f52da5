package dashboard

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/query"
	"github.com/stint/stint/workflow/record"
)

func boardCommands() []*command.Command {
	return []*command.Command{
		command.Query(command.Spec{Path: "dashboard board"}, showColumns),
		command.Query(command.Spec{Path: "dashboard list"}, showList),
	}
}

type columnsInput struct {
	input.QueryFilter
	Phase record.PhaseID `in:"phase"`
	Agent string         `in:"agent" help:"only tasks that this agent holds, did or is assigned"`
	dashboardLimit
}

func (in *columnsInput) query(c *command.Call, v *workflow.View) (*query.Query, error) {
	q, err := in.Compile(c, v, record.TaskFilter{Phase: in.Phase})
	if err == nil && in.Agent != "" {
		q.OnlyOf(in.Agent)
	}
	return q, err
}

func showColumns(c *command.Call, v *workflow.View, in *columnsInput) ([]insight.BoardColumn, error) {
	q, err := in.query(c, v)
	if err != nil {
		return nil, err
	}
	board, err := insight.BoardFor(v, q, int(in.Limit))
	return board.Columns, err
}

func showList(c *command.Call, v *workflow.View, in *columnsInput) (insight.CardList, error) {
	q, err := in.query(c, v)
	if err != nil {
		return insight.CardList{}, err
	}
	return insight.ListFor(v, q, int(in.Limit)), nil
}
