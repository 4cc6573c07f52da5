package planfile

import (
	"fmt"
	"strings"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
	"github.com/stint/stint/workflow/transfer/planfile/foreign"
)

// A markdownReader builds a plan from a document whose first heading is its
// title, whose other headings are phases, and whose list items are tasks.
type markdownReader struct {
	splitter syntax.Splitter
	File
	// begun and outside count the tasks with a [taskState] that is dropped.
	begun, outside int
	// keys holds those of the file's tasks, once they are known, and assumed the words that were taken for keys before.
	keys    map[string]bool
	assumed []string
	// described lists the lines that start with the name of an everyday field, and are description.
	described []int
	// signed is set once a field [field.signs] the file.
	signed bool
	groups []group
}

// A part is a heading and what follows it, up to the next.
type part struct {
	heading syntax.Block
	body    []syntax.Block
	// criteria is what stands under a subheading for acceptance criteria.
	criteria []syntax.Block
}

// readOwnForm reads a file twice if a line such as "Related: the login page" turns out to name no task.
func readOwnForm(text string) *markdownReader {
	first := newMarkdownReader(nil)
	first.read(text)
	if len(first.assumed) == 0 {
		return first
	}
	first.learnKeys()
	if first.areKeys(first.assumed) {
		return first
	}
	second := newMarkdownReader(first.keys)
	second.read(text)
	return second
}

func newMarkdownReader(keys map[string]bool) *markdownReader {
	file := File{Spec: &transfer.PlanSpec{}, Form: OwnForm, lines: map[string]int{}}
	return &markdownReader{splitter: syntax.NewSplitter(), keys: keys, File: file}
}

func (r *markdownReader) read(text string) {
	text, line := r.readFrontMatter(text)
	parts := r.takeTitle(partsOf(r.split(text, line)))
	if r.Spec.Title == "" {
		r.Spec.Faults.Add(fmt.Sprintf("line %d", line),
			`the plan has no title; start Markdown with a heading such as "# Title", and JSON with "{"`)
		return
	}
	r.readPlan(parts[0].body)
	parts = append(parts[:1:1], foldSubheadings(parts[1:])...)
	for i, p := range parts[1:] {
		r.closeGroups(p.heading.Level)
		r.readPhase(p, i+2 < len(parts) && parts[i+2].heading.Level > p.heading.Level)
	}
	r.dissolveGroups()
	r.notice()
}

// split also reports the lines that look like an item or a heading to a person, and not to Markdown.
func (r *markdownReader) split(text string, line int) []syntax.Block {
	blocks := r.splitter.Split(text, line)
	for _, b := range blocks {
		if b.Kind != syntax.Paragraph || !strings.Contains(b.Raw, syntax.NoBreakSpace) {
			continue
		}
		for i, line := range strings.Split(b.Raw, "\n") {
			plain := r.splitter.Split(strings.ReplaceAll(line, syntax.NoBreakSpace, " "), 0)
			if len(plain) > 0 && (plain[0].Kind == syntax.Item || plain[0].Kind == syntax.Heading) {
				r.Spec.Faults.Add(fmt.Sprintf("line %d", b.Line+i),
					"has a no-break space, as in text copied from a web page, where Markdown needs a plain one")
			}
		}
	}
	return blocks
}

// partsOf starts with the part before any heading.
func partsOf(blocks []syntax.Block) []part {
	parts := []part{{}}
	for _, b := range blocks {
		switch last := &parts[len(parts)-1]; b.Kind {
		case syntax.Heading:
			parts = append(parts, part{heading: b})
		case syntax.Decoration:
		default:
			last.body = append(last.body, b)
		}
	}
	return parts
}

// takeTitle makes the first heading the plan's own, if it can be no phase: it is
// above all the others, or of the top level in a plan that has no title yet.
func (r *markdownReader) takeTitle(parts []part) []part {
	if len(parts) < 2 {
		return parts
	}
	first, highest := parts[1].heading, true
	for _, p := range parts[2:] {
		highest = highest && p.heading.Level > first.Level
	}
	if r.Spec.Title == "" && (highest || first.Level == 1) {
		r.Spec.Title = syntax.Title(first.Text)
	} else if !highest || first.Level > 1 {
		return parts
	}
	parts[1].body = append(parts[0].body, parts[1].body...)
	return parts[1:]
}

// foldSubheadings joins "Tasks" and "Acceptance criteria" to the phase that they stand under.
func foldSubheadings(parts []part) (phases []part) {
	for _, p := range parts {
		name := fieldName(strings.TrimSuffix(syntax.Title(p.heading.Text), ":"))
		switch last := len(phases) - 1; {
		case last < 0 || p.heading.Level <= phases[last].heading.Level || name != "tasks" && name != "acceptance":
			phases = append(phases, p)
		case name == "tasks":
			phases[last].body = append(phases[last].body, p.body...)
		default:
			phases[last].criteria = append(phases[last].criteria, p.body...)
		}
	}
	return phases
}

func (r *markdownReader) readPlan(body []syntax.Block) {
	if items := r.readRecord(planFields(r.Spec), body); len(items) > 0 {
		r.readPhase(part{heading: syntax.Block{Text: foreign.LooseTasks, Line: items[0].Line}, body: items}, false)
	}
}

func (r *markdownReader) readPhase(p part, hasSubheadings bool) {
	phase, at := transfer.PhaseSpec{Title: syntax.Title(p.heading.Text)}, len(r.Spec.Phases)
	r.lines[phasePlace(at)] = p.heading.Line
	for i, item := range r.readRecord(phaseFields(&phase), p.body) {
		r.lines[taskPlace(at, i)] = item.Line
		phase.Tasks = append(phase.Tasks, r.readTask(item))
	}
	for _, b := range p.criteria {
		criterion, _, _ := cutCheckbox(b.Text)
		phase.Acceptance = append(phase.Acceptance, syntax.Unescape(syntax.Unwrap(criterion)))
	}
	if hasSubheadings && len(phase.Tasks)+len(phase.Acceptance)+len(phase.Gates) == 0 {
		r.groups = append(r.groups, group{PhaseSpec: phase, level: p.heading.Level, first: at})
		return
	}
	r.Spec.Phases = append(r.Spec.Phases, phase)
}

// readRecord sets the fields and the description of a plan or a phase, and returns its items.
func (r *markdownReader) readRecord(fields []field, body []syntax.Block) (items []syntax.Block) {
	rec := entry{markdownReader: r, fields: fields}
	for body = rec.readFields(body); len(body) > 0; body = rec.readFields(body[1:]) {
		if body[0].Kind == syntax.Item {
			items = append(items, body[0])
		} else {
			rec.prose = append(rec.prose, body[0])
		}
	}
	rec.finish()
	return items
}

func (r *markdownReader) readTask(b syntax.Block) (task transfer.TaskSpec) {
	var state taskState
	rec := entry{markdownReader: r, fields: taskFields(&task, &state)}
	body := r.split(b.Text, b.Line)
	if len(body) == 0 {
		return task
	}
	first, _, checked := cutCheckbox(body[0].Text + "\n")
	name, rest := rec.cutAtField(first)
	task.Title = syntax.Title(syntax.Unwrap(name))
	body[0].Kind = syntax.Paragraph
	body[0].Text = rest
	body[0].Line = b.Line + strings.Count(name, "\n")
	if rest == "" {
		body = body[1:]
	}
	rec.readNested(body)
	rec.finish()
	begun := checked || state.status != "" && record.Normalize(state.status) != string(record.Todo)
	if begun && task.DuplicateOf == "" {
		r.begun++
	}
	if len(state.outsideDeps) > 0 {
		r.outside++
	}
	return task
}

func (r *markdownReader) notice() {
	var empty []string
	for _, phase := range r.Spec.Phases {
		if len(phase.Tasks) == 0 {
			empty = append(empty, fmt.Sprintf("%.40q", phase.Title))
		}
	}
	if len(r.Spec.Phases) == 0 {
		r.Notices = append(r.Notices, "the file has no phase and no task; headings are phases, and list items are tasks")
	}
	if empty != nil {
		r.Notices = append(r.Notices,
			"these headings have no list under them, so they are phases without tasks: "+record.List(empty))
	}
	if r.begun > 0 {
		r.Notices = append(r.Notices, fmt.Sprintf(
			"an import adds every task as todo; tasks that are checked or have another status in the file: %d", r.begun))
	}
	if r.described != nil {
		r.Notices = append(r.Notices, "these lines name a field but give no value that it takes, so they are description: "+
			lists.Join(r.described, ", ", 10))
	}
	if r.outside > 0 {
		r.Notices = append(r.Notices, fmt.Sprintf(
			"outside_deps name tasks of other plans, and are not imported; tasks that have them: %d", r.outside))
	}
}
