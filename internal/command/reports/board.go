package reports

import (
	"cmp"
	"time"

	"github.com/stint/stint/gitstore"
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

type boardInput struct {
	input.QueryFilter
	Limit      *command.Limit `in:"limit" help:"the most tasks in a column; the default is 10, or with --watch 100 or as many as fit"`
	Watch      bool           `in:"watch" help:"keep it up to date until interrupted"`
	Interval   time.Duration  `in:"interval" needs:"watch" default:"500ms" help:"how often --watch looks"`
	MaxRuntime time.Duration  `in:"max-runtime" needs:"watch" help:"stop watching after this long"`
}

// showBoard returns a board, or streams them.
func showBoard(c *command.Call, in *boardInput) (any, error) {
	if !in.Watch {
		return command.View(c, func(v *workflow.View) (insight.Board, error) { return in.board(c, v, 10) })
	}
	if c.Emit == nil || c.At != "" {
		return nil, record.Usage.Errorf("--watch needs a stream of the present").WithHint("drop --watch")
	}
	return command.Streamed{}, in.watch(c)
}

func (in *boardInput) board(c *command.Call, v *workflow.View, defaultLimit command.Limit) (insight.Board, error) {
	q, err := in.Compile(c, v, record.TaskFilter{})
	if err != nil {
		return insight.Board{}, err
	}
	return insight.BoardFor(v, q, int(*cmp.Or(in.Limit, &defaultLimit)))
}

// watch emits the board at every look, since the terminal may have been resized.
// It sorts the tasks again only after a write, or once claims may have gone stale.
func (in *boardInput) watch(c *command.Call) error {
	const keep = 15 * time.Second
	var board insight.Board
	var commit gitstore.ID
	var sorted time.Time
	_, err := c.Poll(in.Interval, in.MaxRuntime, func() (_ bool, err error) {
		board, err = command.View(c, func(v *workflow.View) (insight.Board, error) {
			if v.Commit() == commit && v.Now().Sub(sorted) < keep {
				return board, nil
			}
			next, err := in.board(c, v, 100)
			commit = v.Commit()
			sorted = v.Now()
			return next, err
		})
		if err != nil {
			return false, err
		}
		return false, c.Emit(board)
	})
	return err
}
