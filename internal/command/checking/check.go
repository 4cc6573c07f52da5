// Package checking declares check, the command for CI.
package checking

import (
	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/land/audit"
	"github.com/stint/stint/land/checkout"
	"github.com/stint/stint/workflow"
)

// Commands declares check.
func Commands() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Path:    "check",
			Effect:  command.Read,
			Summary: "Check that a range of commits holds only approved changes",
			Help: "It is for CI. It compares content, believes no commit message, and runs no gate. " +
				"It fails with invalid unless each change is whole and was approved with passing gates, " +
				"and names the commits and the files that are not.",
			Example: "stint check\nstint check origin/main..HEAD --format table",
		}, check),
	}
}

type checkInput struct {
	Range           string `in:"range,arg" help:"BASE..TIP, or BASE for BASE..HEAD; by default origin's default branch"`
	AllowUnreviewed bool   `in:"allow-unreviewed" help:"also accept changes that are done, and needed no review"`
}

func check(c *command.Call, in *checkInput) (audit.Report, error) {
	return command.ViewCurrent(c, func(v *workflow.View) (audit.Report, error) {
		repo, err := c.CodeRepo()
		if err != nil {
			return audit.Report{}, err
		}
		return audit.Check(v, checkout.Open(repo), audit.Request{Range: in.Range, AllowUnreviewed: in.AllowUnreviewed})
	})
}
