package tasks

import (
	"slices"

	"github.com/stint/stint/internal/command"
	"github.com/stint/stint/internal/command/input"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

func issueCommands() []*command.Command {
	return []*command.Command{
		command.Change(command.Spec{
			Path: "issue open", Effect: command.Write, Summary: "Report something that must be resolved",
			Help:      "A severity is mandatory. A major issue holds up the task's approval, and a blocker the phase's rollup.",
			Example:   `stint issue open --task 1 --kind review --severity major --body "no index on user_id"`,
			ForAgents: []string{"task", "body", "kind", "severity", "file", "line", "side", "commit"},
		}, func(c *command.Call, tx *workflow.Tx, in *issueOpenInput) (*record.Note, error) {
			place, err := in.locate(c, tx.View, in.Task)
			if err != nil {
				return nil, err
			}
			return tx.OpenIssue(record.NewNote{
				Task:     in.Task,
				Author:   in.Author,
				Kind:     record.NoteKind(in.Kind),
				Severity: in.Severity,
				Body:     in.Body,
				Place:    place,
			})
		}),
		command.Query(command.Spec{
			Path:    "issue list",
			Summary: "List issues",
			Example: "stint issue list --open --severity blocker",
		}, listIssues),
		command.Change(command.Spec{
			Path: "issue resolve", Effect: command.Decide, Summary: "Close an issue",
			Help: "Deferring or rejecting it needs a --body. A deferred finding comes back in the brief of later " +
				"tasks whose scope overlaps.",
			Example: `stint issue resolve 1 --body "added the index"`,
		}, func(_ *command.Call, tx *workflow.Tx, in *issueResolveInput) (*record.Note, error) {
			return tx.ResolveIssue(in.ID, in.As, in.Body)
		}),
		command.Change(command.Spec{
			Path:    "issue link",
			Effect:  command.Write,
			Summary: "Point from another task at an issue",
			Example: "stint issue link 1 --to-task 2",
		}, func(_ *command.Call, tx *workflow.Tx, in *issueLinkInput) (record.TaskLink, error) {
			return tx.LinkIssue(in.ID, in.To)
		}),
	}
}

type issueOpenInput struct {
	Task     record.TaskID    `in:"task,arg,flag,required" help:"the task"`
	Kind     record.IssueKind `in:"kind" default:"review" help:"where it came up"`
	Severity record.Severity  `in:"severity" help:"how much it matters"`
	noteBody
	placeFlags
}

type issueListInput struct {
	Open     bool            `in:"open" help:"only open issues"`
	Closed   bool            `in:"closed" help:"only resolved issues"`
	Task     record.TaskID   `in:"task" help:"only issues of this task"`
	Severity record.Severity `in:"severity" help:"only issues of this severity"`
	input.PlanFlag
	input.LimitFlag
}

func listIssues(c *command.Call, v *workflow.View, in *issueListInput) (issues []*record.Note, err error) {
	f := record.IssueFilter{Open: in.Open, Closed: in.Closed, Task: in.Task, Severity: in.Severity}
	if in.Task != 0 && in.Plan != "" && in.Plan != command.EveryPlan {
		return nil, record.Usage.Errorf("--plan has no effect with --task")
	}
	if in.Task != 0 {
		_, err = v.TaskRow(in.Task)
	} else {
		f.Plan, err = c.Plan(v, in.Plan)
	}
	if err != nil {
		return nil, err
	}
	for _, id := range command.Take(c, in.Limit, slices.Values(v.IssueIDs(f))) {
		issue, err := v.Note(id)
		if err != nil {
			return nil, err
		}
		issues = append(issues, issue)
	}
	if open := v.TaskCounts().Unfinished(); len(issues) == 0 && in.Task == 0 && open > 0 {
		c.Notice("an issue here is a finding on a task; stint task list shows the %s", text.Count(open, "open task"))
	}
	return issues, nil
}

type issueResolveInput struct {
	noteArg
	Body string            `in:"body,file" help:"how it was resolved, or why not"`
	As   record.Resolution `in:"as" default:"fixed" help:"how it ends"`
}

type issueLinkInput struct {
	noteArg
	To record.TaskID `in:"to-task,required" help:"the other task"`
}
