package running

import (
	"time"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/run"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

const followInterval = 200 * time.Millisecond

type logInput struct {
	Task    record.TaskID  `in:"task" help:"all the attempts on this task"`
	Phase   record.PhaseID `in:"phase" help:"all the attempts of this phase's reviewers"`
	Plan    string         `in:"plan" help:"all the attempts of this plan's planner and reviewers"`
	Prompts bool           `in:"prompts" help:"also show what each agent was told"`
	Follow  bool           `in:"follow" short:"f" help:"go on with what is written, until an interrupt"`
}

func (in *logInput) owner(v *workflow.View) (of record.Owner, err error) {
	of = record.Owner{Task: in.Task, Phase: in.Phase}
	if in.Task != 0 && in.Phase != 0 || in.Plan != "" && of != (record.Owner{}) {
		return of, record.Usage.Errorf("give one of --task, --phase and --plan")
	}
	if in.Plan != "" {
		of.Plan, err = v.FindPlan(in.Plan)
		return of, err
	}
	return of, v.CheckOwner(of)
}

func showLog(c *command.Call, in *logInput) (command.Streamed, error) {
	of, err := command.View(c, in.owner)
	if err != nil {
		return command.Streamed{}, err
	}
	repo, err := c.StoreRepo()
	if err != nil {
		return command.Streamed{}, err
	}
	reader, found := run.ReadTranscripts(repo, of), false
	reader.Prompts = in.Prompts
	_, err = c.Poll(followInterval, 0, func() (bool, error) {
		return !in.Follow, reader.Next(func(text string) error {
			found = true
			return c.Emit(command.Text(text))
		})
	})
	if err == nil && !found && !in.Follow {
		err = record.NotFound.Errorf("this clone has no such transcript").WithHint("add --follow to wait for one")
	}
	return command.Streamed{}, err
}
