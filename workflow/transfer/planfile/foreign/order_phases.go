package foreign

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stint/stint/internal/lib/lists"
)

// mostStatedPhases bounds the plans whose sentences on phases are read.
const mostStatedPhases = 100

// A statement is all that a file says about what one phase waits for.
type statement struct {
	// waits are the earlier phases that it names.
	waits []int
	// lines are those that speak of this phase alone, and so may free it from the one before.
	lines []int
	// waitsForAll is set if it waits for "all stories", or for something that is no phase.
	waitsForAll bool
}

// orderPhases returns the phases that each waits for: those that the file names, as in "User Story 2: can start
// after Foundational", and else all before it.
func (o *ordering) orderPhases(stages []*stage, onOrder []line) [][]int {
	statements := make([]statement, len(stages))
	if len(stages) <= mostStatedPhases {
		o.readPhases(stages, onOrder, statements)
	}
	waits := make([][]int, len(stages))
	// open holds the unfinished phases that stand for each: itself or, as a ticked one holds nothing up, its own waits.
	open := make([][]int, len(stages))
	// last holds the phases that nothing waits for yet.
	var last []int
	for i, st := range stages {
		direct := last
		if said := statements[i]; said.lines != nil && said.waits != nil && !said.waitsForAll {
			// A "Phase 1.5" was put in after the sentences were written, so it keeps its place.
			isPlanned := func(other int) bool { return !strings.HasSuffix(stages[other].section.id, ".5") }
			direct = slices.Concat(said.waits, slices.DeleteFunc(slices.Clone(last), isPlanned))
			o.followed = append(o.followed, said.lines...)
		}
		for _, other := range direct {
			open[i] = append(open[i], open[other]...)
		}
		open[i] = lists.SortedSet(open[i])
		waits[i] = lists.SortedSet(slices.Concat(direct, open[i]))
		if slices.ContainsFunc(withParts(st.steps), isOpen) {
			open[i] = []int{i}
		}
		isAwaited := func(other int) bool { return slices.Contains(direct, other) }
		last = append(slices.DeleteFunc(slices.Clone(last), isAwaited), i)
	}
	return waits
}

func (o *ordering) readPhases(stages []*stage, onOrder []line, statements []statement) {
	names := namesOf(stages)
	for _, l := range unwrapped(onOrder) {
		if at := patterns().subjectEnd.FindStringIndex(l.text); at != nil && !l.isCode {
			subjects := names.subjectsOf(l.text[:at[0]])
			for _, i := range subjects {
				o.readPhase(&statements[i], i, line{text: l.text[at[0]:], number: l.number}, names, len(subjects) == 1)
			}
		}
	}
	for i, st := range stages {
		for _, l := range proseOf(st.prose) {
			if m := patterns().declares.FindStringSubmatch(l.text); m != nil {
				o.readPhase(&statements[i], i, line{text: "depends on " + m[1], number: l.number}, names, true)
			}
		}
	}
}

// unwrapped joins each line to the one that it goes on from.
func unwrapped(lines []line) (joined []line) {
	const mostWrapped = 8
	for _, l := range lines {
		if n := len(joined) - 1; n >= 0 && l.goesOn && l.number-joined[n].number < mostWrapped {
			joined[n].text += " " + l.text
		} else {
			joined = append(joined, l)
		}
	}
	return joined
}

// readPhase adds what a sentence says of a phase. Any phase that it names is waited for, to be safe, unless the
// name follows words such as "independent of" or "in parallel with".
func (o *ordering) readPhase(said *statement, phase int, l line, names phaseNames, isAlone bool) {
	const independent, depends, all, aside = 1, 2, 3, 4 // the groups of a turn
	text := " - " + l.text                              // its start is a turn too
	turns := patterns().turn.FindAllStringSubmatchIndex(text, -1)
	for i, turn := range turns {
		is := func(group int) bool { return turn[2*group] >= 0 }
		end := len(text)
		if i+1 < len(turns) {
			end = turns[i+1][0]
		}
		if isAlone && (is(independent) || is(depends)) {
			said.lines = append(said.lines, l.number)
		}
		if is(independent) || is(aside) {
			continue
		}
		others := names.in(text[turn[1]:end])
		said.waitsForAll = said.waitsForAll || is(all) || is(depends) && others == nil && said.waits == nil
		for _, other := range others {
			if other < phase {
				said.waits = append(said.waits, other)
			} else if other > phase && is(depends) && isAlone {
				said.waitsForAll = true
				o.refused = append(o.refused, l.number)
			}
		}
	}
}

// phaseNames holds the phases that each name stands for, such as "phase3", "story1" and "setup".
type phaseNames map[string][]int

func namesOf(stages []*stage) phaseNames {
	names := phaseNames{}
	for i, st := range stages {
		title := st.section.rest
		if !strings.Contains(title, "US") && !strings.Contains(strings.ToLower(title), "story") {
			title += " " + strings.Join(st.steps[0].tags, " ")
		}
		for _, name := range phaseNamesIn(title) {
			isStory := strings.HasPrefix(name, "story")
			isFirst := names[name] == nil || strings.HasPrefix(strings.ToLower(title), name)
			if isStory || isFirst && !strings.HasPrefix(name, "phase") {
				names[name] = lists.SortedSet(append(names[name], i))
			}
		}
		name := "phase" + strings.ToLower(st.section.id)
		names[name] = append(names[name], i)
	}
	return names
}

func (n phaseNames) in(text string) (phases []int) {
	for _, name := range phaseNamesIn(text) {
		phases = append(phases, n[name]...)
	}
	return lists.SortedSet(phases)
}

// subjectsOf goes by the numbers of phases if a text has any, since the rest of it is only their titles.
func (n phaseNames) subjectsOf(text string) (phases []int) {
	for _, name := range phaseNamesIn(text) {
		if strings.HasPrefix(name, "phase") {
			phases = append(phases, n[name]...)
		}
	}
	if phases == nil {
		return n.in(text)
	}
	return lists.SortedSet(phases)
}

// phaseNamesIn spells out lists and ranges: "Phases 3-5" has three names.
func phaseNamesIn(text string) (names []string) {
	for _, m := range patterns().phaseReference.FindAllStringSubmatch(strings.ToLower(text), -1) {
		word := "story"
		if m[1] != "" {
			word = "phase"
		}
		if m[3] != "" {
			names = append(names, m[3])
		}
		plain := strings.NewReplacer("and", "", "–", "-", "+", " ", "/", " ", ",", " ", "&", " ")
		for number := range strings.FieldsSeq(plain.Replace(m[2])) {
			if strings.HasPrefix(number, "us") { // as in "Phase 2 + US1"
				word = "story"
			}
			for _, each := range rangeOf(strings.ReplaceAll(number, "us", "")) {
				names = append(names, word+each)
			}
		}
	}
	return names
}

func rangeOf(text string) (numbers []string) {
	var first, last int
	if _, err := fmt.Sscanf(text, "%d-%d", &first, &last); err != nil || last-first > mostStatedPhases {
		return []string{text}
	}
	for n := first; n <= last; n++ {
		numbers = append(numbers, strconv.Itoa(n))
	}
	return numbers
}
