package run

import (
	"bytes"
	"strings"

	"github.com/stint/stint/internal/run/client"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
	"github.com/stint/stint/workflow/transfer/planfile"
)

// readPlan makes a turn wanted for as long as its plan keeps its status and its round.
func readPlan(t *turn, v *workflow.View) error {
	plan, err := v.Plan(t.job.PlanID)
	t.wanted = func(v *workflow.View) error {
		now, err := v.Plan(plan.ID)
		if err == nil && (now.Status != plan.Status || now.ReviewRound != plan.ReviewRound) {
			return record.Conflict.Errorf("plan %s changed meanwhile, and is now %s", now.Slug, now.Status)
		}
		return err
	}
	return err
}

func (s *session) reviewPlan(c crew, j *job) error {
	return s.inScratch(c, j, readPlan, func(t *turn) conclusion {
		r := replyOf(t.out.Message)
		return verdict(r,
			func(tx *workflow.Tx) error { return errOf(tx.ApprovePlan(j.PlanID, j.Perspective, r.Body)) },
			func(tx *workflow.Tx) error { return errOf(tx.RejectPlan(j.PlanID, j.Perspective, r.reason())) })
	})
}

// draft has a planner write the plan of a goal: as the last JSON object of its last message, or as Markdown.
func (s *session) draft(c crew, j *job) error {
	return s.inScratch(c, j, readPlan, func(t *turn) conclusion {
		if r := replyOf(t.out.Message); r.Question != "" {
			return conclusion{result: record.Asked, detail: r.Question}
		}
		content := []byte(strings.TrimSpace(t.out.Message))
		if object, found := client.LastObject(t.out.Message); found && !isMarkdownPlan(content, object) {
			content = object
		}
		file, err := planfile.Parse("", content, planfile.NoProject)
		if err != nil {
			return conclusion{result: record.Unfit, detail: err.Error()}
		}
		if file.Spec.Stamp != "" || len(file.Spec.Reads) > 0 { // whatever it names, this is what the planner read
			file.Spec.Stamp = t.commit
		}
		return conclusion{result: record.Planned, refused: record.Unfit, rule: func(tx *workflow.Tx) error {
			return file.Locate(errOf(transfer.Redraft(tx, j.PlanID, *file.Spec)))
		}}
	})
}

// isMarkdownPlan tells a plan in Markdown that only quotes some JSON from a message that ends with a plan in JSON.
func isMarkdownPlan(message, lastObject []byte) bool {
	return bytes.HasPrefix(message, []byte("# ")) && !bytes.Contains(lastObject, []byte(`"phases"`))
}
