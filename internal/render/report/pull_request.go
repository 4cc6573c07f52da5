package report

import (
	"slices"

	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/judge"
	"github.com/stint/stint/workflow/record"
)

// PullRequestBody renders a plan's proof for the reviewers of its pull request, whose own next step is the merge.
func PullRequestBody(v *workflow.View, plan record.PlanID) (string, error) {
	proof, err := insight.ProofOf(v, plan)
	if err != nil {
		return "", err
	}
	proof.NotDone = slices.DeleteFunc(proof.NotDone, func(o judge.PlanObstacle) bool {
		return o.Kind == judge.UnmergedPull
	})
	return Proof{proof}.evidence().String(), nil
}
