package table

import (
	"fmt"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/land"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/record"
)

// synced shows a line for each task that a sync found commits for, and then what it exchanged.
func (p *page) synced(r Reply, synced land.Synced) {
	for _, task := range synced.Tasks {
		action := map[workflow.Outcome]string{
			workflow.Linked:    r.did("link", "Linked"),
			workflow.Landed:    r.did("record the landing of", "Recorded the landing of"),
			workflow.HandedOff: r.did("hand off", "Handed off"),
			workflow.Finished:  r.did("finish", "Finished"),
			workflow.Reverted:  r.did("record the revert of", "Recorded the revert of"),
		}[task.Outcome]
		if task.Outcome == workflow.Reverted && task.Status == record.Todo {
			action = r.did("reopen the reverted", "Reopened the reverted")
		}
		commits := lists.Map(task.Commits, func(commit string) string { return fmt.Sprintf("%.7s", commit) })
		p.line(p.clip(text.Line(fmt.Sprintf("%s task %d (%s): %s", action, task.TaskID, few(commits), task.Title))))
		for _, obstacle := range task.Obstacles {
			p.line("  " + text.Line(obstacle.Reason))
			if fix := obstacle.Fix.String(); fix != "" {
				p.line("  " + p.paint(dim, "next:") + " " + text.Line(fix))
			}
		}
	}
	if synced.Pulled+synced.Pushed > 0 {
		p.say("", fmt.Sprintf("%s %s and %s %d", r.did("pull", "Pulled"), text.Count(synced.Pulled, "change"),
			strings.ToLower(r.did("push", "Pushed")), synced.Pushed))
	} else if len(synced.Tasks) == 0 {
		p.say("", "Nothing to pull or push")
	}
	p.besides(synced, "tasks", "pulled", "pushed")
}
