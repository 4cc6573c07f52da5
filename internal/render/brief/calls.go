package brief

import (
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
)

// Footer is how an agent ends its report to a project manager, who reads all else from the store.
const Footer = "Reply with only:\nSTATUS: <review | approved | rejected | blocked>\nSUMMARY: <one sentence>"

// call spells out a command that writes, under the agent's name. fields are all that its reply will have.
func (p *page) call(fields, format string, args ...any) string {
	command := "stint " + fmt.Sprintf(format, args...) + " --actor " + word(p.Actor)
	if fields != "" {
		command += " --fields " + fields
	}
	return "`" + command + "`"
}

// word quotes a name for a shell.
func word(s string) string { return plain(shellquote.Join(text.Line(s))) }

func (p *page) introduce() { p.line("Give every stint call `--actor %s`.", word(p.Actor)) }

func (b *taskBrief) calls(p *page) {
	p.introduce()
	switch {
	case !p.Holder:
		b.verdictCalls(p)
	case b.task.Role == record.Committer:
		p.line("Landing the phase finishes this task: %s", p.call("commit", "phase land %d", b.task.PhaseID))
	default:
		b.startCalls(p)
		b.handOffCalls(p)
	}
}

func (b *taskBrief) startCalls(p *page) {
	t := b.task
	switch {
	case !t.Held():
		p.line("First claim it: %s", p.call("status", "task claim %d", t.ID))
	case t.ClaimedBy == p.Actor && t.ClaimToken != "" && !t.Frozen():
		p.line("A call with STINT_CLAIM=%s set is stopped if the task is claimed anew.", word(t.ClaimToken))
	}
	if p.Worktree != "" {
		p.line("Work in %s.", plain(text.Line(p.Worktree)))
	} else if !p.advises() {
		p.line("Work in the tree that this makes: %s", p.call("path", "worktree setup --task %d", t.ID))
	}
}

func (b *taskBrief) handOffCalls(p *page) {
	t := b.task
	var flags string
	if t.Changelog == "" && p.Role == record.DeveloperAgent {
		flags += ` --changelog "added: TEXT"`
	}
	if ids := b.issuesToFix(); len(ids) > 0 {
		flags += " --fixed " + strings.Join(ids[:min(len(ids), mostRows)], ",")
	}
	if p.advises() {
		p.line("Record your result: %s", p.call("id", `artifact add --task %d --type review --body "TEXT"`, t.ID))
	}
	p.line("To run the gates and hand off: %s", p.call("", "task submit %d%s", t.ID, flags))
	if p.Role == record.TesterAgent && len(b.builtOn) > 0 {
		tested := "TASK"
		if len(b.builtOn) == 1 {
			tested = fmt.Sprint(b.builtOn[0].ID)
		}
		p.line("If the tested work is wrong, keep the failing test, report it and stop: %s",
			p.call("id", `issue open --task %s --kind test --severity major --body "TEXT"`, tested))
	}
	p.line("If you need a person, ask and stop: %s",
		p.call("id", `issue open --task %d --kind blocker --severity blocker --body "TEXT"`, t.ID))
}

// issuesToFix lists the open issues that would stop a hand-off.
func (b *taskBrief) issuesToFix() []string {
	var major []*record.Note
	for _, issue := range b.issues {
		if issue.Severity == record.Major {
			major = append(major, issue)
		}
	}
	return lists.Map(major, func(n *record.Note) string { return fmt.Sprint(n.ID) })
}

func (b *taskBrief) verdictCalls(p *page) {
	t := b.task
	var commit string
	if t.Work != nil && t.Frozen() {
		id := word(fmt.Sprintf("%.12s", t.Work.Commit))
		commit = " --commit " + id
		p.line("Your checkout may lack the change. For a whole file: `git show %s:PATH`", id)
	}
	if b.unproven() {
		p.line("Run the gates first: %s", p.call("results", "task verify %d", t.ID))
	}
	p.line("Approve with what you checked: %s", p.call("status", `task approve %d%s --body "TEXT"`, t.ID, commit))
	p.line("Or reject with every finding: %s", p.call("status", `task reject %d --body "TEXT"`, t.ID))
}

func (b *phaseBrief) calls(p *page) {
	p.introduce()
	p.line("Approve with what you checked: %s", p.call("status", `phase approve %d --body "TEXT"`, b.phase.ID))
	p.line("Or reject, naming each unmet criterion: %s", p.call("status", `phase reject %d --body "TEXT"`, b.phase.ID))
}

func (b *planBrief) calls(p *page) {
	p.introduce()
	id := b.plan.ID
	if p.Role == record.PlanReviewerAgent {
		var lens string
		if p.Perspective != "" {
			lens = " --perspective " + word(p.Perspective)
		}
		p.line("Approve with what you checked: %s", p.call("status", `plan approve %d%s --body "TEXT"`, id, lens))
		p.line("Or reject with every defect: %s", p.call("status", `plan reject %d%s --reason "TEXT"`, id, lens))
		return
	}
	if b.plan.Status != record.PlanDraft {
		p.line("First make it a draft again: %s", p.call("status", `plan amend %d --reason "TEXT"`, id))
	}
	p.line("To change a task: %s", p.call("id", `task amend TASK --description "TEXT" --reason "TEXT"`))
	p.line("To add tasks, from a plan file with the slug %s: %s", word(b.plan.Slug),
		p.call("", "plan import --file FILE --merge"))
	p.line("Do not submit or approve it.")
}
