package dashboard

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
)

func attentionCommands() []*command.Command {
	return []*command.Command{
		command.Query(command.Spec{
			Path: "dashboard attention",
		}, func(_ *command.Call, v *workflow.View, in *dashboardLimit) ([]insight.ConcernGroup, error) {
			return insight.Attention(v, int(in.Limit))
		}),
	}
}
