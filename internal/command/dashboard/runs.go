package dashboard

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/run"
	"github.com/stint/stint/internal/run/presence"
	"github.com/stint/stint/internal/run/survey"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func runCommands() []*command.Command {
	return []*command.Command{
		command.Query(command.Spec{Path: "dashboard runs"}, showRuns),
		command.Define(command.Spec{Path: "dashboard transcript", Effect: command.Read}, showTranscript),
	}
}

type runsInput struct {
	Limit command.Limit `in:"limit" default:"8"`
	// The attempt that is being read, and its task.
	Attempt string        `in:"attempt"`
	Task    record.TaskID `in:"task"`
}

func showRuns(c *command.Call, v *workflow.View, in *runsInput) ([]survey.Run, error) {
	repo, err := c.StoreRepo()
	if err != nil {
		return nil, err
	}
	return survey.Runs(v, presence.In(repo), survey.Options{Limit: int(in.Limit), Attempt: in.Attempt, Task: in.Task})
}

type transcriptInput struct {
	Attempt string `in:"attempt"`
	From    int    `in:"from"`
}

func showTranscript(c *command.Call, in *transcriptInput) (run.Excerpt, error) {
	repo, err := c.StoreRepo()
	if err != nil {
		return run.Excerpt{}, err
	}
	return run.ReadExcerpt(repo, in.Attempt, int64(in.From))
}
