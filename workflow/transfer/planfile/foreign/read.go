// Package foreign reads a plan that was not written for stint. It knows no tool by name: it finds the manner in
// which the file marks its work, and keeps all else as description. It refuses nothing, and says what it guessed.
package foreign

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/internal/lib/text"
	"github.com/stint/stint/workflow/record"
	"github.com/stint/stint/workflow/transfer"
	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

const (
	// LooseTasks is the phase of the tasks that stand under no phase's heading.
	LooseTasks   = "Tasks"
	longestTitle = 160
)

// A Reader holds a document whose tasks were found.
type Reader struct {
	splitter syntax.Splitter
	root     *section
	survey
	*draft
	plan Plan
}

// A Plan is a document as it was read.
type Plan struct {
	Spec *transfer.PlanSpec
	Form Form
	// Guesses tell what the document did not say outright.
	Guesses []string
	// Lines tell where it has each phase.
	Lines []PhaseLines
}

// PhaseLines are the line of a phase's heading, and those of its tasks.
type PhaseLines struct {
	Heading int
	Tasks   []int
}

// Find returns nil if it finds no task in a text.
func Find(text string) *Reader {
	r := &Reader{splitter: syntax.NewSplitter()}
	r.root = sectionsOf(r.blocksOf(text))
	r.root.dropSummary()
	r.takeSurvey()
	for _, m := range r.manners() {
		if r.draft = r.draftOf(m); r.stages != nil && (m.accepts == nil || m.accepts(r.draft)) {
			return r
		}
	}
	return nil
}

// Read makes the plan. name is that of the file, fallback a title from its front matter, and project holds the
// files of the repository.
func (r *Reader) Read(name, fallback string, project []string) Plan {
	spec := &transfer.PlanSpec{
		Title: r.title(name, fallback), Description: typed(r.prose), Foreign: true, Ticked: map[string]bool{},
	}
	r.plan = Plan{Spec: spec, Form: r.form}
	r.guess("the tasks are %s, and all else is description", r.tasks)
	r.giveKeys()
	r.tickUntracked()
	r.tickChecked()
	r.tickFiledAway(name)
	phaseWaits := r.order()
	r.tellOfTicks()
	scopes := r.scopes(project)
	for i, st := range r.stages {
		phase := transfer.PhaseSpec{
			Key: phaseKey(i), Title: r.phaseTitle(st), Description: typed(st.prose),
			Deps: lists.Map(phaseWaits[i], phaseKey),
		}
		lines := PhaseLines{Heading: st.section.heading.Line}
		for _, s := range withParts(st.steps) {
			phase.Tasks = append(phase.Tasks, s.spec(st, scopes[s]))
			lines.Tasks = append(lines.Tasks, s.line)
			if s.ticked {
				spec.Ticked[s.key] = true
			}
		}
		spec.Phases = append(spec.Phases, phase)
		r.plan.Lines = append(r.plan.Lines, lines)
	}
	r.tellOfTheRest()
	r.tellOfSlips()
	return r.plan
}

// title takes the name of the file, or of its folder, in place of a heading that would fit any plan.
func (r *Reader) title(name, fallback string) string {
	heading := syntax.Title(r.root.heading.Text)
	if heading == "" && !slices.ContainsFunc(r.root.subs, func(s *section) bool { return s.whole == fallback }) {
		heading = cmp.Or(fallback, r.firstLine())
	}
	stem := strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	for _, candidate := range []string{heading, stem, filepath.Base(filepath.Dir(name))} {
		if !patterns().generic.MatchString(strings.Trim(candidate, ".-/ ")) {
			return candidate
		}
	}
	return cmp.Or(strings.TrimSpace(heading), "Plan")
}

// firstLine returns the start of a document if it looks like a title: short, alone, and no sentence.
func (r *Reader) firstLine() string {
	if len(r.root.body) == 0 || r.root.body[0].Kind != syntax.Paragraph {
		return ""
	}
	first := r.root.body[0].Text
	if len(first) > longestTitle/2 || strings.Contains(first, "\n") || strings.ContainsAny(first[len(first)-1:], ".:>") {
		return ""
	}
	return syntax.Title(first)
}

func phaseKey(i int) string { return fmt.Sprintf("phase-%d", i+1) }

func (r *Reader) phaseTitle(st *stage) string {
	s := st.section
	if r.form == HeadingForm && len(r.stages) == 1 && s.id == "" && !s.isChapterOnWork() {
		return LooseTasks // they only follow a heading such as "File structure"
	}
	if len(r.stages) > 1 && s.isChapterOnWork() && s.parent != r.root { // "Tasks" says less than the heading above it
		return syntax.Unescape(s.parent.whole + ": " + s.whole)
	}
	return cmp.Or(syntax.Unescape(s.whole), LooseTasks)
}

// giveKeys names a step by its id, or else by its title, so that it keeps its key when others are added.
func (r *Reader) giveKeys() {
	hasIDs, uses := r.hasIDs(), map[string]int{}
	var repeated []int
	for i, st := range r.stages {
		for _, s := range withParts(st.steps) {
			if !hasIDs && !s.namesTask() && s.boxed == (r.form == BoxForm) {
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

// spec makes the task. It never has a command: no text of another tool's plan is known to be one.
func (s *step) spec(in *stage, scope []string) transfer.TaskSpec {
	name := syntax.Unescape(s.title())
	task := transfer.TaskSpec{
		Key: s.key, Title: text.Cut(name, longestTitle), Description: s.description(in), Scope: scope, Labels: s.tags,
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
	word := valueOf(func(label string) bool { return strings.EqualFold(label, "priority") }, proseOf(s.body))
	if !strings.ContainsAny(word, "0123456789") && priority.UnmarshalFlag(word) == nil {
		task.Priority = priority
	}
	return task
}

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
