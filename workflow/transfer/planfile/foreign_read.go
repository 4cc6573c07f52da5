package planfile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/markdown"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
)

// A foreignReader reads a plan that was not written for stint. It knows no tool by name: it finds the manner in
// which the file marks its work, and keeps all else as description. It refuses nothing, and says what it guessed.
type foreignReader struct {
	splitter splitter
	root     *section
	// headed holds the ids of the headings that call themselves tasks.
	headed map[string]bool
	// boxesAreNamed is set if most boxes have ids such as T001, and phasesHaveLists if any phase lists its tasks.
	boxesAreNamed, phasesHaveLists bool
	paths                          pathFinder
	*draft
	File
}

// newForeignReader returns nil if it finds no task in a text.
func newForeignReader(text string) *foreignReader {
	r := &foreignReader{splitter: newSplitter(), headed: map[string]bool{}}
	r.root = sectionsOf(r.blocksOf(strings.ReplaceAll(text, noBreakSpace, " ")))
	for _, s := range r.root.all() {
		if r.isTaskHeading(s) {
			r.headed[s.id] = true
		}
	}
	boxes, _ := r.boxesIn(r.root.blocks(), false, 0)
	count := len(boxes)
	r.boxesAreNamed = len(slices.DeleteFunc(boxes, (*step).namesTask))*2 < count
	r.phasesHaveLists = r.listsTasks(r.root)
	for _, m := range r.manners() {
		if r.draft = r.draftOf(m); r.stages != nil && (m.form != BoxForm || !r.isSideList(r.draft)) {
			return r
		}
	}
	return nil
}

// blocksOf keeps front matter as a code block, and unwraps a document that is all in one, as a chat shows it.
func (r *foreignReader) blocksOf(text string) []block {
	if head, body := markdown.FrontMatter(text); head != "" && !patterns().strayBox.MatchString(head) {
		_, fields, _ := strings.Cut(strings.TrimSpace(head), "\n")
		kept := block{kind: fence, line: 1, raw: markdown.Fence("yaml", strings.TrimSpace(fields)) + "\n\n"}
		return append([]block{kept}, r.splitter.split(body, strings.Count(head, "\n")+2)...)
	}
	blocks := r.splitter.split(text, 1)
	if len(blocks) == 1 && blocks[0].kind == fence {
		return r.splitter.split(blocks[0].text, blocks[0].line+1)
	}
	return blocks
}

// isSure reports what stint's own form never meant: tasks with ids, or headings that call themselves tasks or steps.
func (r *foreignReader) isSure() bool {
	if r.form == BoxForm {
		return r.hasIDs()
	}
	return slices.ContainsFunc(r.steps(), func(s *step) bool { return s.namesTask() || s.word == "step" })
}

// differsFrom reports whether stint's own form would misread the file: it would take notes for work, miss
// a box or a tick, or ignore the numbers of the phases.
func (r *foreignReader) differsFrom(own *transfer.PlanSpec) bool {
	if hasEmptyPhase(own) || r.form == StepListForm && r.phasesHaveLists {
		return true
	}
	if r.form != BoxForm {
		// One heading such as "Testing" may well be a phase.
		return len(slices.DeleteFunc(slices.Clone(r.root.subs), func(s *section) bool { return !s.isAside() })) > 1
	}
	steps := r.steps()
	mixed := slices.ContainsFunc(r.stages, func(st *stage) bool {
		return slices.ContainsFunc(st.section.body, func(b block) bool { return b.kind == item && !captionOf(b.text).boxed })
	})
	return slices.ContainsFunc(r.stages, (*stage).isNumbered) || len(own.Phases) != len(r.stages) ||
		!mixed && (own.TaskCount() != len(steps) || slices.ContainsFunc(steps, func(s *step) bool { return s.ticked }))
}

// isOrdered reports whether the order of the file means something. That of a bare checklist does not.
func (r *foreignReader) isOrdered() bool {
	return r.form != BoxForm || r.hasIDs() || slices.ContainsFunc(r.stages, func(st *stage) bool {
		return st.isNumbered() || strings.EqualFold(st.section.whole, "progress") ||
			slices.ContainsFunc(st.section.body, func(b block) bool { return b.kind == item && isOrdered(b) })
	})
}

// read makes the plan. name is that of the file, and fallback a title from its front matter.
func (r *foreignReader) read(name, fallback string) *File {
	spec := &transfer.PlanSpec{Foreign: true, Ticked: map[string]bool{}}
	r.File = File{Spec: spec, Form: r.form, lines: map[string]int{}}
	r.guess("the tasks are %s, and all else is description", r.tasks)
	r.Spec.Title = r.title(name, fallback)
	r.Spec.Description = typed(r.prose)
	r.giveKeys()
	r.order()
	r.paths = newPathFinder(r.steps())
	lastOpen := ""
	for i, st := range r.stages {
		phase := r.phase(i, st)
		if i > 0 && r.isOrdered() {
			phase.Deps = lists.Tokens([]string{lastOpen, r.Spec.Phases[i-1].Key})
		}
		if slices.ContainsFunc(phase.Tasks, func(t transfer.TaskSpec) bool { return !r.Spec.Ticked[t.Key] }) {
			lastOpen = phase.Key
		}
		r.Spec.Phases = append(r.Spec.Phases, phase)
	}
	r.tellOfTasks()
	r.tellOfTheRest()
	return &r.File
}

func (r *foreignReader) guess(format string, args ...any) {
	r.Guesses = append(r.Guesses, fmt.Sprintf(format, args...))
}

// title takes the name of the file, or of its folder, in place of a heading that would fit any plan.
func (r *foreignReader) title(name, fallback string) string {
	heading := title(r.root.heading.text)
	if r.root.heading.line == 0 && !slices.ContainsFunc(r.root.subs, func(s *section) bool { return s.whole == fallback }) {
		heading = fallback
	}
	stem := strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	for _, candidate := range []string{heading, stem, filepath.Base(filepath.Dir(name))} {
		if !patterns().generic.MatchString(strings.Trim(candidate, ".-/ ")) {
			return candidate
		}
	}
	return cmp.Or(strings.TrimSpace(heading), "Plan")
}

// giveKeys names a step by its id, or else by its title, so that it keeps its key when others are added.
func (r *foreignReader) giveKeys() {
	hasIDs, uses := r.hasIDs(), map[string]int{}
	var repeated []int
	for i, st := range r.stages {
		for _, s := range withParts(st.steps) {
			if !hasIDs && !s.namesTask() {
				s.id = ""
				s.rest = s.whole
			}
			s.phase = i
			name := cmp.Or(s.id, record.SlugOf(s.rest))
			for s.key = name; uses[s.key] > 0; s.key = fmt.Sprintf("%s-%d", name, uses[name]) {
				uses[name]++
			}
			uses[s.key]++
			if s.id != "" && s.key != s.id {
				repeated = append(repeated, s.line)
			}
		}
	}
	r.guessAt(repeated, "an id that was used before gets a suffix")
}

func (r *foreignReader) guessAt(lines []int, what string) {
	if lines != nil {
		r.guess("%s: line %s", what, lists.Join(lists.SortedSet(lines), ", ", 10))
	}
}

func (r *foreignReader) order() {
	o := newOrdering(r.steps())
	for _, s := range o.steps {
		o.readOwn(s)
	}
	o.readProse(r.Spec.Description)
	for _, st := range r.stages {
		o.readProse(typed(st.prose))
	}
	r.guessAt(o.forward, "a task waits for one that stands after it, as the file says")
	r.guessAt(o.refused, "a dependency on a later phase, or one that closes a cycle, is left out")
	if !r.isOrdered() {
		r.guess("nothing is numbered, so the order of the file makes no task wait")
		return
	}
	r.guess("each phase waits for the one before, and so does each task, but for neighbours that are marked [P]")
	for _, st := range r.stages {
		o.chain(st.steps, nil)
	}
	var unread []int
	for _, s := range r.root.all()[1:] {
		if s.id == "" && patterns().ordering.MatchString(s.whole) && !patterns().ordering.MatchString(s.parent.whole) {
			unread = append(unread, s.heading.line)
		}
	}
	r.guessAt(unread, "a section on the order is not followed, but for its sentences on tasks such as T001")
}

func (r *foreignReader) phase(i int, st *stage) transfer.PhaseSpec {
	name := cmp.Or(unescape(st.section.whole), looseTasks)
	if r.form == HeadingForm && len(r.stages) == 1 && st.section.subject() != aboutWork {
		name = looseTasks // they only follow a heading such as "File structure"
	}
	phase := transfer.PhaseSpec{Key: fmt.Sprintf("phase-%d", i+1), Title: name, Description: typed(st.prose)}
	r.lines[phasePlace(i)] = st.section.heading.line
	for j, s := range withParts(st.steps) {
		r.lines[taskPlace(i, j)] = s.line
		phase.Tasks = append(phase.Tasks, s.spec(st, r.paths))
		if s.ticked {
			r.Spec.Ticked[s.key] = true
		}
	}
	return phase
}

func (r *foreignReader) tellOfTasks() {
	var unscoped []int
	for i, phase := range r.Spec.Phases {
		for j, task := range phase.Tasks {
			if !r.Spec.Ticked[task.Key] && len(task.Scope) == 0 {
				unscoped = append(unscoped, r.lines[taskPlace(i, j)])
			}
		}
	}
	if n := len(r.Spec.Ticked); n > 0 {
		r.guess("ticked tasks are done, with no review and no line in the changelog: %d of %d", n, r.Spec.TaskCount())
	}
	r.guessAt(unscoped, "a task that names no path has no scope, and runs alone")
}

// tellOfTheRest points at what looks like work, and was kept as description.
func (r *foreignReader) tellOfTheRest() {
	var boxes, headings []int
	rest := slices.Clone(r.prose)
	for _, st := range r.stages {
		rest = append(rest, st.prose...)
	}
	for _, b := range rest {
		if b.kind != fence && patterns().strayBox.MatchString(b.raw) {
			boxes = append(boxes, b.line)
		}
	}
	described := map[int]bool{}
	for _, b := range r.prose {
		described[b.line] = b.kind == heading
	}
	for _, s := range r.root.all()[1:] {
		isLeaf := !slices.ContainsFunc(s.subs, func(sub *section) bool { return sub.id != "" })
		if described[s.heading.line] && s.id != "" && isLeaf && !s.isAside() && !s.onlyNamesWork() {
			headings = append(headings, s.heading.line)
		}
	}
	r.guessAt(boxes, "boxes that look like criteria or notes are description, and no tasks")
	r.guessAt(headings, "numbered headings with no task under them are description")
}
