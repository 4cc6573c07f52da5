package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/internal/render/report"
	"github.com/stint/stint/workflow/insight"
	"github.com/stint/stint/workflow/record"
)

// The screen that a task must fit where there is no terminal, and what it has room for.
const (
	screenWidth  = 80
	screenHeight = 24
	titleLines   = 2
	briefNotes   = 3
)

// wholeTask shows all of a task, and of its context if that is not nil.
func (p *page) wholeTask(t record.TaskDetail, around *insight.Context) {
	p.heading(fmt.Sprintf("#%d %s", t.ID, t.Title))
	p.line(p.standing(t.Task))
	p.facts(p.taskFacts(t, around))
	p.lines(p.taskText(t.Task))
	if around == nil {
		return
	}
	p.taskSection("WAITS FOR", record.LinesOf(around.DependsOnDetail))
	p.taskSection("BLOCKS", record.LinesOf(around.BlocksDetail))
	p.lines(p.section("DEFERRED FINDINGS", p.noteLines(around.DeferredFindings)))
	p.lines(p.section("NOTES", p.noteLines(around.RecentNotes)))
	if earlier := around.NoteCount - len(around.RecentNotes); earlier > 0 {
		p.line("")
		p.line(p.paint(dim, fmt.Sprintf("%s: stint note list --task %d", text.Count(earlier, "earlier note"), t.ID)))
	}
}

// taskScreen shows as much of a task as fits one screen, and says what it left out.
func (p *page) taskScreen(c *insight.Context) {
	p.Width = cmp.Or(max(p.Width, 0), screenWidth)
	height := max(p.Height, screenHeight)
	head, cut := p.taskHead(c, height/2)
	var leftOut []string
	if cut {
		leftOut = append(leftOut, "some details")
	}
	const footer, prompt = 2, 1
	room := height - len(head) - footer - prompt
	body := p.taskText(c.Task.Task)
	notes := p.section("NOTES", p.noteLines(c.RecentNotes))
	if len(body)+len(notes) > room || c.NoteCount > len(c.RecentNotes) {
		latest := c.RecentNotes[max(0, len(c.RecentNotes)-briefNotes):]
		notes = p.section("NOTES", lists.Map(latest, p.briefNote))
		if earlier := c.NoteCount - len(latest); earlier > 0 {
			leftOut = append(leftOut, text.Count(earlier, "note"))
		} else if slices.ContainsFunc(notes, func(line string) bool { return strings.HasSuffix(line, "…") }) {
			leftOut = append(leftOut, "note text")
		}
	}
	if more := len(body) + len(notes) - room; more > 0 {
		body = body[:len(body)-more]
		leftOut = slices.Insert(leftOut, 0, text.Count(more, "line"))
	}
	p.lines(slices.Concat(head, body, notes))
	if len(leftOut) > 0 {
		p.line("")
		p.line(p.paint(dim, fmt.Sprintf("Left out %s: stint task show %d --full", strings.Join(leftOut, ", "), c.Task.ID)))
	}
}

// taskHead returns the title and the facts, one to a line, in at most some lines.
func (p *page) taskHead(c *insight.Context, most int) (lines []string, cut bool) {
	title := fmt.Sprintf("#%d %s", c.Task.ID, text.Line(c.Task.Title))
	wrapped := Wrap(title, p.Width)
	if len(wrapped) > titleLines {
		wrapped = []string{wrapped[0], clip(strings.Join(wrapped[1:], " "), p.Width)}
		cut = true
	}
	lines = lists.Map(wrapped, func(line string) string { return p.paint(bold, line) })
	lines = append(lines, p.standing(c.Task.Task))
	facts := p.taskFacts(c.Task, c)
	width := nameWidth(facts)
	for _, f := range facts {
		if len(lines) == most {
			return lines, true
		}
		value := clip(f.value, p.Width-width-len(gap))
		cut = cut || value != f.value
		lines = append(lines, p.paint(dim, pad(f.name, width))+gap+value)
	}
	return lines, cut
}

// standing is the line under a task's title.
func (p *page) standing(t *record.Task) string {
	priority := priorityCell(t.Priority)
	priority.text = t.Priority.Name() + " priority"
	due := p.due(t.Due, t.Status)
	if due.text != "" && due.style != red {
		due.text = "due " + due.text
	}
	return p.dotted(statusCell(t.Status), priority, plain(clip(text.Line(t.Type), 20)), due)
}

// taskFacts lists what is known about a task, the most telling first.
func (p *page) taskFacts(t record.TaskDetail, around *insight.Context) (f facts) {
	f.add("assignee", t.Assignee)
	if t.Held() {
		f.add("held by", t.ClaimedBy+", active "+p.relative(*cmp.Or(t.HeartbeatAt, &t.UpdatedAt)))
	}
	f.add("labels", strings.Join(t.Labels, ", "))
	f.add("estimate", string(t.Estimate))
	if t.Capped {
		f.add("capped", "rejected "+text.Count(t.ReviewRound, "time"))
	}
	if t.DeferUntil != nil && t.DeferUntil.After(p.Now) {
		f.add("deferred", "ready "+p.relative(*t.DeferUntil))
	}
	f.relations(t, around)
	if around != nil {
		f.add("open issues", numbers(around.OpenIssues))
		f.add("plan", around.Plan.Slug+", phase "+fmt.Sprint(around.Phase.ID)+": "+text.Cut(around.Phase.Title, 30))
	}
	f.add("created", p.byWhom(t.CreatedAt, t.Creator))
	if closed := t.Closed(); closed != nil {
		f.add("closed", p.byWhom(*closed, t.ClaimedBy))
	}
	f.add("key", t.Key)
	if t.Role != record.Developer {
		f.add("role", string(t.Role))
	}
	f.add("scope", strings.Join(t.Scope, ", "))
	f.add("locks", strings.Join(t.Locks, ", "))
	f.add("gates", joined(t.AllGates()))
	f.add("links", joined(t.Links))
	f.add("changelog", t.Changelog)
	f.add("reviewed by", t.ReviewedBy)
	if t.Ticked {
		f.add("ticked", "in its plan file, with no review")
	}
	f.add("skills", strings.Join(t.Skills, ", "))
	f.add("docs", strings.Join(t.Docs, ", "))
	if around != nil {
		f.add("artifacts", joined(lists.Map(around.Artifacts, func(a record.ArtifactRow) string {
			return fmt.Sprintf("%d %s", a.ID, a.Title)
		})))
	}
	if t.Usage.Attempts > 0 {
		f.add("cost", report.Totals(t.Usage))
	}
	return f
}

func (f *facts) relations(t record.TaskDetail, around *insight.Context) {
	waitsFor := numbers(t.DependsOn)
	blocks := numbers(t.Blocks)
	if around != nil {
		waitsFor = cmp.Or(onlyTask(around.DependsOnDetail), waitsFor)
		blocks = cmp.Or(onlyTask(around.BlocksDetail), blocks)
	}
	f.add("duplicate of", numbers(lists.Without([]record.TaskID{t.DuplicateOf}, 0)))
	f.add("parent", numbers(lists.Without([]record.TaskID{t.Parent}, 0)))
	if len(t.Children) > 0 {
		f.add("children", Progress(t.Progress)+": "+numbers(t.Children))
	}
	f.add("waits for", waitsFor)
	f.add("blocks", blocks)
	f.add("related", numbers(t.Related))
	f.add("duplicates", numbers(t.Duplicates))
}

// onlyTask describes the task in a list of one, which leaves room for its title.
func onlyTask(rows []record.TaskRow) string {
	if len(rows) != 1 {
		return ""
	}
	return fmt.Sprintf("#%d %s (%s)", rows[0].ID, text.Cut(rows[0].Title, 40), label(string(rows[0].Status)))
}

func numbers[ID ~int64](ids []ID) string {
	return joined(lists.Map(ids, func(id ID) string { return fmt.Sprintf("#%d", int64(id)) }))
}

func joined[T any](items []T) string { return lists.Join(items, ", ", len(items)) }

func (p *page) taskText(t *record.Task) []string {
	return slices.Concat(p.section("", p.markdown(t.Description)), p.section("ACCEPTANCE", p.markdown(t.Acceptance)))
}

func (p *page) taskSection(heading string, tasks []record.TaskLine) {
	p.lines(p.section(heading, p.rows(p.taskColumns(tasks))))
}
