package table

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/stint/stint/internal/doctor"
	"github.com/stint/stint/internal/lib/jsonx"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/land"
	"github.com/stint/stint/land/audit"
	"github.com/stint/stint/land/pull"
	"github.com/stint/stint/workflow"
	"github.com/stint/stint/workflow/history"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/replica"
	"github.com/stint/stint/workflow/transfer"
	"github.com/stint/stint/workflow/undo"
)

// A Reply is the answer of a command, with what is needed to word it.
type Reply struct {
	Command string // such as "task create"
	Data    any
	// Changes is set for a command that can change something, and SetsStatus if it was given a status.
	Changes, SetsStatus bool
	DryRun              bool
	// Picked is set if --fields chose the fields, and Full if nothing may be left out.
	Picked, Full bool
	LeftOut      []insight.Omission
}

// Reply shows an answer: in a view of its own if it has one, and otherwise by the shape of its JSON.
func (p Printer) Reply(r Reply) error {
	if page := (&page{Printer: p}); !r.Picked && page.view(r) {
		_, err := io.WriteString(p.Out, page.String())
		return err
	}
	return p.write(r.Data, func(page *page, data json.RawMessage) {
		page.picked = r.Picked
		if r.Picked || !r.Changes || !page.change(r, data) {
			page.value(data)
		}
		if page.Len() == 0 {
			page.line(r.nothing())
		} else if r.DryRun && !strings.HasPrefix(page.String(), "Would ") {
			page.say(dim, "This was a dry run: nothing changed.")
		}
	})
}

// view shows the replies that have a view of their own, and reports whether it showed anything.
func (p *page) view(r Reply) bool {
	switch data := r.Data.(type) {
	case *transfer.BacklogResult:
		p.backlogImport(r, data)
	case *transfer.ImportResult:
		p.planImport(r, data)
	case *transfer.Restored:
		p.restored(r, data)
	case audit.Report:
		p.check(data)
	case doctor.Report:
		p.checkup(data)
	case land.Synced:
		p.synced(r, data)
	case pull.Landed:
		p.landed(r, data)
	case replica.Reset:
		p.historyReset(data)
	case []workflow.Loss:
		p.reclaimed(r, data)
	case Teller:
		for _, sentence := range data.Tell() {
			p.say("", sentence)
		}
	case undo.Result:
		p.undo(r, data)
	case []history.RecordChange:
		p.recordChanges(data)
	default:
		if !r.Changes {
			p.answer(r)
		}
	}
	return p.Len() > 0
}

// answer shows the reply to a question.
func (p *page) answer(r Reply) {
	switch data := r.Data.(type) {
	case *insight.Context:
		if r.Full {
			p.wholeTask(data.Task, data)
		} else {
			p.taskScreen(data)
		}
	case record.TaskDetail:
		p.wholeTask(data, nil)
	case []record.TaskLine:
		p.tasks(data)
	case insight.Todo:
		p.todo(data)
	case insight.Status:
		p.status(data)
	case insight.PlanDetail:
		p.plan(data)
	case []insight.PlanSummary:
		p.lines(p.planRows(data))
	case insight.PhaseDetail:
		p.phase(data)
	case []insight.PhaseSummary:
		p.lines(p.phaseRows(data))
	case *record.Note:
		p.lines(p.noteLines([]*record.Note{data}))
	case []*record.Note:
		if r.noun() == "issue" {
			p.issues(data)
		} else {
			p.lines(p.noteLines(data))
		}
	case []insight.Hit:
		for _, hit := range data {
			p.hit(hit)
		}
	}
}

// verb is the last word of the command.
func (r Reply) verb() string { return r.Command[strings.LastIndexByte(r.Command, ' ')+1:] }

// noun is the word before the verb, or "".
func (r Reply) noun() string {
	words := strings.Fields(r.Command)
	if len(words) < 2 {
		return ""
	}
	return words[len(words)-2]
}

// nothing words an empty reply.
func (r Reply) nothing() string {
	switch {
	case r.Command == "trust":
		return "No command waits to be trusted."
	case r.Changes && r.DryRun:
		return "Would change nothing."
	case r.Changes:
		return "Nothing changed."
	case r.Command == "ready":
		return "No tasks are ready."
	case r.Command == "search":
		return "No matches."
	case r.Command == "diff":
		return "No changes."
	case r.verb() == "review-list":
		return "No reviews."
	case r.verb() == "list" && r.noun() != "":
		return fmt.Sprintf("No %ss.", strings.TrimSuffix(r.noun(), "s"))
	}
	return "Nothing to show."
}

// Remarks are what a reply says about its data.
type Remarks struct {
	// Plan is the active plan, if the answer is only about that.
	Plan        string
	Truncated   bool
	Unpublished int
	Waiting     []insight.Waiter
	Stale       *workflow.Stale
	Notices     []string
}

// Remarks shows the remarks that there are.
func (p Printer) Remarks(r Remarks) error {
	return p.write(r.Stale, func(page *page, stale json.RawMessage) {
		if r.Plan != "" {
			page.say(dim, "In the active plan, "+r.Plan+".")
		}
		if r.Truncated {
			page.say(dim, "There are more: raise --limit.")
		}
		for _, w := range r.Waiting {
			waiter := record.Owner{Task: w.TaskID, Phase: w.PhaseID}
			page.line(page.paint(yellow, waiter.String()+" still waits: ") + text.Line(w.Fix.String()))
		}
		if !jsonx.Blank(stale) {
			page.say(yellow, "This voids: "+page.cell("", stale).text)
		}
		if r.Unpublished > 0 {
			page.say(yellow, text.Count(r.Unpublished, "change")+" not published yet: stint sync")
		}
		for _, notice := range r.Notices {
			page.line(page.paint(yellow, "note:") + " " + text.Line(notice))
		}
	})
}

// Failure shows an error and the next step. Between them stand the details that say more than the message.
func (p Printer) Failure(message, hint string, details any) error {
	return p.write(details, func(page *page, data json.RawMessage) {
		if report, ok := details.(record.FaultReport); ok && len(report.Faults) > 1 {
			page.faults(report.Faults)
			page.hint(hint)
			return
		}
		if report, ok := details.(audit.Report); ok {
			page.check(report)
			return
		}
		if report, ok := details.(doctor.Report); ok {
			page.checkup(report)
			return
		}
		detailed := !repeats(data)
		line := "error: " + text.Safe(message)
		if detailed && len(asRows(asObject(data).Get("obstacles"))) > 0 {
			line = page.clip(text.Line(line)) // it only joins the obstacles, which follow whole
		}
		page.line(strings.Replace(line, "error:", page.paint(red, "error:"), 1))
		if detailed {
			page.value(data)
		}
		page.hint(hint)
	})
}

// faults shows the first faults of an input, each on its own line.
func (p *page) faults(faults record.Faults) {
	const most = 10
	p.line(p.paint(red, "error:") + " " + text.Count(len(faults), "fault"))
	for _, fault := range faults[:min(len(faults), most)] {
		p.say("", fault.String())
	}
	if more := len(faults) - most; more > 0 {
		p.say(dim, fmt.Sprintf("and %d more: the same command with --format json", more))
	}
}

// Hint shows the next step alone.
func (p Printer) Hint(hint string) error {
	return p.write(nil, func(page *page, _ json.RawMessage) { page.hint(hint) })
}

func (p *page) hint(hint string) {
	if hint != "" {
		p.line(p.paint(dim, "next:") + " " + text.Line(hint))
	}
}

// repeats reports whether the details of an error only repeat it for programs: they are the record
// that it names, a code, or a list of the one thing that it is about.
func repeats(details json.RawMessage) bool {
	object := asObject(details)
	if object.Get("id") != nil {
		return true
	}
	members := shown(object)
	if len(members) != 1 {
		return false
	}
	return members[0].Name == "reason" || len(asRows(members[0].Value)) == 1 &&
		slices.Contains([]string{"obstacles", "faults", "tasks"}, members[0].Name)
}
