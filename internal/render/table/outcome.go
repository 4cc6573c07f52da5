package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/land/pull"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/replica"
)

// A Teller is the reply to a change that words itself, in a sentence or a few.
type Teller interface{ Tell() []string }

// besides shows the fields of a reply that its sentence has not told.
func (p *page) besides(reply any, told ...string) {
	p.record(slices.DeleteFunc(jsonx.ObjectOf(reply), func(m jsonx.Member) bool { return slices.Contains(told, m.Name) }))
}

func (p *page) landed(r Reply, landed pull.Landed) {
	if landed.Landed == nil {
		return
	}
	sentence := fmt.Sprintf("%s phase %d", r.did("land", "Landed"), landed.PhaseID)
	if landed.Branch != "" {
		sentence += " on " + strings.TrimPrefix(landed.Branch, "refs/heads/")
	}
	if landed.Commit != "" {
		sentence += fmt.Sprintf(" as %.12s", landed.Commit)
	}
	p.say("", sentence+": "+text.Count(len(landed.Tasks), "task")+", "+text.Count(len(landed.Files), "file"))
	if pr := landed.PullRequest; pr != nil {
		p.line(text.Line(fmt.Sprintf("Pull request %d is %s: %s", pr.Number, pr.State, pr.URL)))
	}
	told := []string{"phase_id", "branch", "commit", "tasks", "pull_request", "resumed"}
	if !r.DryRun { // what passed needs no telling, and git shows the commit
		told = append(told, "message", "files", "gates", "check")
	}
	p.besides(landed, told...)
}

func (p *page) historyReset(reset replica.Reset) {
	if reset.Published {
		p.say("", "Reset the history, here and on the remote")
	} else {
		p.say("", "Reset the history of this clone")
	}
}

func (p *page) reclaimed(r Reply, losses []workflow.Loss) {
	for _, loss := range losses {
		p.line(p.clip(text.Line(fmt.Sprintf("%s task %d from %s, last heard %s: %s",
			r.did("reclaim", "Reclaimed"), loss.ID, loss.From, p.relative(loss.SilentSince), loss.Title))))
	}
}
