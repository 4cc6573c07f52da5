package table

import (
	"fmt"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/land/audit"
)

// check shows each commit of a range with what it holds, and ends with the verdict, where a CI log is read.
func (p *page) check(report audit.Report) {
	failed := 0
	for _, result := range report.Results {
		p.checkResult(result)
		if !result.Passed {
			failed += len(result.Commits)
		}
	}
	commits := text.Count(report.Commits, "commit")
	switch {
	case report.Commits == 0:
		p.say("", fmt.Sprintf("Passed: %s has no commits.", report.Range))
	case report.Passed:
		p.say(green, fmt.Sprintf("Passed: %s in %s.", commits, report.Range))
	default:
		p.say(red, fmt.Sprintf("Failed: %d of %s in %s.", failed, commits, report.Range))
	}
}

func (p *page) checkResult(result audit.Result) {
	const margin, mostFiles = "      ", 20
	mark := p.paint(green, "ok    ")
	if !result.Passed {
		mark = p.paint(red, "FAIL  ")
	}
	for _, commit := range result.Commits {
		p.line(fmt.Sprintf("%s%.10s %s", mark, commit.Hash, text.Line(commit.Subject)))
		mark = "    + "
	}
	detail := func(s style, format string, args ...any) {
		p.line(margin + p.paint(s, text.Line(fmt.Sprintf(format, args...))))
	}
	if result.Passed && len(result.Changes) == 0 {
		detail(dim, "no edits of its own")
	}
	for _, c := range result.Changes {
		switch {
		case c.ApprovedBy == "":
			detail(yellow, "task %d, not approved: %s", c.TaskID, c.Title)
		case c.Waiver != "":
			detail(yellow, "task %d, approved by %s with its gates waived (%s): %s",
				c.TaskID, c.ApprovedBy, c.Waiver, c.Title)
		default:
			detail(dim, "task %d, approved by %s: %s", c.TaskID, c.ApprovedBy, c.Title)
		}
	}
	for _, problem := range result.Problems {
		detail(red, "%s: %s", problem.Reason, lists.Join(problem.Files, ", ", mostFiles))
		if !problem.Fix.IsZero() {
			detail(cyan, "next: %s", problem.Fix)
		}
	}
	p.line("")
}
