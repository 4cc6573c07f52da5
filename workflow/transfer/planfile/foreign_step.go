package planfile

import (
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

const (
	longestTitle = 160
	// deepestItem bounds how often the text of an item is split again.
	deepestItem = 8
)

// A step is a box, an item or a heading that becomes a task.
type step struct {
	caption
	line    int
	body    []block
	section *section
	parent  *step
	parts   []*step

	key   string
	phase int
	waits []*step
}

// A finder takes the steps out of one section. It returns them, and the blocks that are left.
type finder func(*section) (steps []*step, left []block)

// itemStep makes a step of an item. A title that was wrapped ends before a line that has a label.
func (r *foreignReader) itemStep(b block) *step {
	body := r.splitter.split(b.text, b.line)
	if len(body) > 0 && body[0].kind == item { // the bullet was typed twice
		body = append(r.splitter.split(body[0].text, b.line), body[1:]...)
	}
	if len(body) == 0 || body[0].kind == fence {
		return &step{line: b.line, body: body}
	}
	name, rest, _ := strings.Cut(body[0].raw, "\n")
	for line := range strings.Lines(rest) {
		if _, _, labelled := cutLabel(line); labelled || strings.IndexAny(strings.TrimSpace(line), "*_|-=") == 0 {
			break
		}
		name += "\n" + line
		rest = rest[len(line):]
	}
	body[0] = block{kind: paragraph, line: b.line + 1, raw: rest, text: strings.TrimSpace(rest)}
	return &step{caption: captionOf(text.Line(name)), line: b.line, body: body}
}

// boxesIn takes the boxes that are work out of some blocks. Among criteria, only one with an id is work.
func (r *foreignReader) boxesIn(blocks []block, criteria bool, depth int) (steps []*step, left []block) {
	labelled := false
	// open is the box that the last block belonged to.
	var open *step
	for _, b := range blocks {
		if open != nil && b.kind == fence { // it is seldom indented
			open.body = append(open.body, b)
			continue
		}
		open = nil
		if b.kind == paragraph {
			labelled = introducesCriteria(b.text[strings.LastIndexByte(b.text, '\n')+1:])
		}
		if b.kind != item || depth == deepestItem || !strings.Contains(b.text, "]") {
			left = append(left, b)
			continue
		}
		s := r.itemStep(b)
		aside := (criteria || labelled) && s.id == ""
		inner, body := r.boxesIn(s.body, aside || !s.boxed && introducesCriteria(s.whole), depth+1)
		switch {
		case s.boxed && s.whole != "" && !aside:
			s.body = body
			s.adopt(inner...)
			steps = append(steps, s)
			open = s
		case inner != nil: // a plain item that groups boxes
			name, _, _ := strings.Cut(b.raw, "\n")
			left = append(append(left, block{line: b.line, raw: name + "\n"}), body...)
			steps = append(steps, inner...)
		default:
			left = append(left, b)
		}
	}
	return steps, left
}

// introducesCriteria reports a line such as "**Acceptance criteria:**".
func introducesCriteria(line string) bool {
	label, value, _ := strings.Cut(withoutBold(line), ":")
	return len(label) < 40 && strings.TrimSpace(value) == "" && captionOf(label).id == "" &&
		patterns().criteria.MatchString(label)
}

func (s *step) adopt(parts ...*step) {
	for _, part := range parts {
		part.parent = s
	}
	s.parts = append(s.parts, parts...)
}

// headingStep makes a step of a whole section. It is done if its heading or its status says so, or all its boxes do.
func (r *foreignReader) headingStep(s *section) *step {
	st := &step{caption: s.caption, line: s.heading.line, body: s.blocks()}
	boxes, _ := r.boxesIn(st.body, false, 0)
	status := strings.ToLower(strings.Trim(valueOf("status", proseLines(typed(st.body))), "✅ ."))
	st.ticked = st.ticked || patterns().finished.MatchString(s.whole) ||
		slices.Contains([]string{"done", "complete", "completed"}, status) ||
		boxes != nil && !slices.ContainsFunc(withParts(boxes), func(box *step) bool { return !box.ticked })
	return st
}

// withParts lists steps and all their parts, in the order of the file.
func withParts(steps []*step) (all []*step) {
	for _, s := range steps {
		all = append(append(all, s), withParts(s.parts)...)
	}
	return all
}

// nestByID puts 2.1 under 2, where the file has them side by side.
func nestByID(steps []*step) (outer []*step) {
	for _, s := range steps {
		last := len(outer) - 1
		if last >= 0 && outer[last].id != "" && strings.HasPrefix(s.id, outer[last].id+".") {
			outer[last].adopt(s)
		} else {
			outer = append(outer, s)
		}
	}
	for _, s := range outer {
		s.parts = nestByID(s.parts)
	}
	return outer
}

// valueOf returns what follows the first label of a name.
func valueOf(name string, lines []string) string {
	for _, line := range lines {
		if label, value, ok := cutLabel(line); ok && strings.EqualFold(label, name) {
			return value
		}
	}
	return ""
}

func (s *step) lines() []string { return append([]string{s.rest}, proseLines(typed(s.body))...) }

// description keeps what stands under a step, the heading that groups it within its phase, and its time.
func (s *step) description(in *stage) string {
	parts := []string{typed(s.body)}
	if s.parent == nil && s.section != in.section && s.section.whole != "" && s.boxed {
		parts = append(parts, "Under the heading: "+s.section.whole)
	}
	if s.stamp != "" {
		parts = append(parts, "Dated: "+strings.Trim(s.stamp, "():–—- "))
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}

// spec makes the task. It never has a command: no text of another tool's plan is known to be one.
func (s *step) spec(in *stage, paths pathFinder) transfer.TaskSpec {
	name, lines := unescape(s.title()), s.lines()
	task := transfer.TaskSpec{
		Key: s.key, Title: text.Cut(name, longestTitle), Description: s.description(in), Scope: paths.in(lines), Labels: s.tags,
		Deps: lists.Map(s.waits, func(other *step) string { return other.key }),
	}
	if task.Title != name {
		task.Description = strings.TrimSpace(name + "\n\n" + task.Description)
	}
	if s.optional {
		task.Labels = append(task.Labels, "optional")
	}
	if s.parent != nil {
		task.Parent = s.parent.key
	}
	var priority record.Priority
	if word := valueOf("priority", lines); !strings.ContainsAny(word, "0123456789") && priority.UnmarshalFlag(word) == nil {
		task.Priority = priority
	}
	return task
}
