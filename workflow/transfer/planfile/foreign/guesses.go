package foreign

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
	"github.com/stint/stint/workflow/transfer/planfile/scope"
	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

func (r *Reader) guess(format string, args ...any) {
	r.plan.Guesses = append(r.plan.Guesses, fmt.Sprintf(format, args...))
}

func (r *Reader) guessAt(lines []int, what string) {
	if lines != nil {
		r.guess("%s: line %s", what, lists.Join(runsOf(lists.SortedSet(lines)), ", ", 10))
	}
}

// runsOf writes sorted numbers as in "3, 7-9".
func runsOf(numbers []int) (runs []string) {
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		run := strconv.Itoa(numbers[0])
		if n > 1 {
			run += "-" + strconv.Itoa(numbers[n-1])
		}
		runs = append(runs, run)
		numbers = numbers[n:]
	}
	return runs
}

func (r *Reader) tellOfTicks() {
	steps, ticked := r.steps(), 0
	var others []int
	for _, s := range steps {
		if s.ticked {
			ticked++
		} else if s.inOtherState {
			others = append(others, s.line)
		}
	}
	if ticked > 0 {
		r.guess("ticked tasks are done, with no review and no line in the changelog: %d of %d", ticked, len(steps))
	}
	if r.root.ticked && ticked < len(steps) {
		r.guess("the plan says that it is finished, but its open boxes are still to do")
	}
	for _, s := range r.root.subs {
		if ticked == 0 && patterns().result.MatchString(s.rest) {
			r.guessAt([]int{s.heading.Line}, "nothing is ticked, so all is still to do, though the plan reports a result")
		}
	}
	r.guessAt(others, "a task that is marked as begun, skipped or the like is still to do")
}

// tellOfTheRest points at what looks like work, and was kept as description.
func (r *Reader) tellOfTheRest() {
	var boxes, headings, steps, orders []int
	isLeft := map[int]bool{}
	for _, b := range r.rest() {
		isLeft[b.Line] = true
		if hasBox(b) {
			boxes = append(boxes, b.Line)
		}
	}
	for _, s := range r.root.all()[1:] {
		switch {
		case !isLeft[s.heading.Line] || r.found[s].hasWork || s.isOnOrder():
		case isNumbered(s), isCounted(s):
			headings = append(headings, s.heading.Line)
		case s.isChapterOnWork() && slices.ContainsFunc(s.body, isNumberedItem):
			steps = append(steps, s.heading.Line)
		case (r.form != BoxForm || s.subject == unknownSubject) && s.asksForWork():
			orders = append(orders, s.heading.Line)
		}
	}
	r.guessAt(boxes, "boxes that look like criteria or notes are description, and no tasks")
	r.guessAt(headings, "numbered headings with no task under them are description")
	r.guessAt(steps, "another list of steps is description, and no tasks")
	r.guessAt(orders, "a section that may hold work is description, and in no task")
}

// asksForWork reports a section with a line such as "Create a.go" or "1. Remove the flag", unless it is on the
// plan's background. So it does for a heading such as "Final task".
func (s *section) asksForWork() bool {
	p := patterns()
	isOrder := func(l line) bool {
		text := strings.TrimLeft(l.text, "0123456789.) ")
		isNumbered := text != l.text && s.chapter() == s && s.subject == unknownSubject
		return scope.AsksForChange(text) && (isNumbered || scope.Find(text, "").NamesPath())
	}
	isOnTests := p.testing.MatchString(s.chapter().whole)
	return (!s.isAside() || isOnTests) && slices.ContainsFunc(proseOf(s.body), isOrder) || p.lastTask.MatchString(s.whole)
}

// tellOfSlips points at the mistakes in a file that hide tasks.
func (r *Reader) tellOfSlips() {
	blocks := r.root.blocks()
	var unclosed []int
	for _, b := range blocks {
		if b.Kind == syntax.Fence && strings.TrimSpace(b.Text) != "" && !b.IsClosed() {
			unclosed = append(unclosed, b.Line)
		}
	}
	r.guessAt(unclosed, "a code block has no end, so all after it is code")
	if r.boxesAreNamed {
		r.guessAt(r.linesWithStrayIDs(blocks), "a line with an id and no proper box is no task")
	}
}

// linesWithStrayIDs lists those that start with an id which no step has.
func (r *Reader) linesWithStrayIDs(blocks []syntax.Block) (lines []int) {
	hasTask := map[string]bool{}
	for _, s := range r.steps() {
		hasTask[s.id] = true
	}
	for _, l := range proseOf(blocks) {
		if m := patterns().leadingID.FindStringSubmatch(l.text); m != nil && !hasTask[m[1]] {
			lines = append(lines, l.number)
		}
	}
	return lines
}
