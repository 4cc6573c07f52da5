package foreign

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/stint/stint/internal/lib/lists"
)

// named returns the steps that a text names by their ids, as in "T004, T006-T009" or "Tasks 2 and 3". A plain
// number could mean anything, so it counts only where isList says that the text is a list of steps.
func (o *ordering) named(text string, isList bool) (steps []*step) {
	word := ""
	for _, m := range patterns().reference.FindAllStringSubmatch(text, -1) {
		word = strings.ToLower(cmp.Or(m[1], word))
		first, known := o.byID[m[2]]
		last, ends := o.byID[cmp.Or(m[3], m[2])]
		if !known || !ends || first > last || len(steps)+last-first > mostTogether {
			continue
		}
		s := o.steps[first]
		isPlain := !strings.ContainsFunc(s.id, func(r rune) bool { return !unicode.IsDigit(r) })
		if !isPlain || word == "" && isList || word != "" && word == s.word || word == "task" || word == "step" {
			steps = append(steps, o.steps[first:last+1]...)
		}
	}
	return steps
}

// readSteps follows the steps' own words, such as "(depends on T012)" and "Blocked by: Task 2". Where most steps
// have such a line, and may have it say "None", those lines are the whole order.
func (o *ordering) readSteps() {
	p := patterns()
	var declaring []*step
	var lines []int
	for _, s := range o.steps {
		title := line{text: strings.ReplaceAll(s.rest, "`", ""), number: s.line}
		for _, l := range append([]line{title}, proseOf(s.body)...) {
			if o.readDeclaration(s, l) {
				declaring = append(declaring, s)
				lines = append(lines, s.line)
				continue
			}
			for _, m := range p.needs.FindAllStringSubmatch(p.condition.ReplaceAllString(l.text, ""), -1) {
				o.state(s, o.named(m[1]+m[2], true), s.line)
			}
		}
	}
	if len(declaring)*2 > len(o.steps) {
		for _, s := range declaring {
			s.isPlaced = true
		}
		o.followed = append(o.followed, lines...)
	}
}

// readDeclaration reports whether a line is one such as "Depends on: Task 2", and names steps or says that it has none.
func (o *ordering) readDeclaration(s *step, l line) bool {
	p := patterns()
	m := p.declares.FindStringSubmatch(l.text)
	if m == nil {
		return false
	}
	if p.none.MatchString(m[1]) {
		return true
	}
	others := append(o.named(m[2], true), o.named(p.remark.ReplaceAllString(m[1], ""), false)...)
	o.state(s, others, s.line)
	return others != nil
}

// readSentences follows those such as "T008 blocks T009".
func (o *ordering) readSentences(lines []line) {
	for _, l := range sentencesOf(lines) {
		at := patterns().relation.FindAllStringSubmatchIndex(l.text, 2)
		if len(at) != 1 {
			continue
		}
		first, then := o.named(l.text[:at[0][0]+1], false), o.named(l.text[at[0][1]:], false)
		if dependsOn := at[0][2] >= 0; dependsOn {
			first, then = then, first
		}
		o.follow(first, then, l)
	}
}

// readSequences follows lines such as "T004-T009 are sequential", which overrule a [P].
func (o *ordering) readSequences(lines []line) {
	p := patterns()
	for _, l := range lines {
		if !p.inTurn.MatchString(l.text) || p.together.MatchString(l.text) || len(p.reference.FindAllString(l.text, 2)) != 1 {
			continue
		}
		steps := o.named(l.text, false)
		for i := 1; i < len(steps); i++ {
			o.follow(steps[i-1:i], steps[i:i+1], l)
		}
	}
}

// sentencesOf splits lines of prose at each full stop, semicolon, colon and dash.
func sentencesOf(lines []line) (sentences []line) {
	ends := strings.NewReplacer(". ", ";", ": ", ";", " — ", ";")
	for _, l := range lines {
		if l.isCode {
			sentences = append(sentences, l)
			continue
		}
		for text := range strings.SplitSeq(ends.Replace(l.text), ";") {
			sentences = append(sentences, line{text: text, number: l.number})
		}
	}
	return sentences
}

// follow makes some steps wait for others, as a line says.
func (o *ordering) follow(first, then []*step, l line) {
	if first == nil || then == nil {
		return
	}
	for _, s := range then {
		o.state(s, first, l.number)
	}
	o.followed = append(o.followed, l.number)
}

// A wave is a line with steps that start together.
type wave struct {
	line
	steps []*step
}

// readWaves follows a list in which each line names the steps that come next, if it has most of them, and each once.
// That is Kiro's JSON of waves, or a numbered list under "Implementation order".
func (o *ordering) readWaves(lines []line) {
	var waves []wave
	isListed := map[*step]bool{}
	for _, l := range oneForEachArray(withArraysJoined(lines)) {
		at := patterns().wave.FindStringIndex(l.text)
		if at == nil {
			continue
		}
		w := wave{line: l, steps: o.named(patterns().remark.ReplaceAllString(l.text[at[1]:], ""), l.isCode)}
		if w.steps == nil || slices.ContainsFunc(w.steps, func(s *step) bool { return isListed[s] }) {
			return
		}
		for _, s := range withParts(w.steps) {
			isListed[s] = true
		}
		waves = append(waves, w)
	}
	if len(isListed)*2 <= lists.Count(o.steps, func(s *step) bool { return s.parts == nil }) {
		return
	}
	var before, optionalBefore []*step
	for _, w := range waves {
		var required, optional []*step
		for _, s := range w.steps {
			s.isPlaced = true
			o.state(s, before, w.number)
			switch {
			case s.ticked:
			case s.optional:
				o.state(s, optionalBefore, w.number)
				optional = append(optional, s)
			default:
				required = append(required, s)
			}
		}
		o.followed = append(o.followed, w.number)
		if required != nil {
			before = required
		}
		if optional != nil {
			optionalBefore = optional
		}
	}
}

// oneForEachArray splits JSON that has several waves on one line, and leaves out all but their tasks.
func oneForEachArray(lines []line) (split []line) {
	for _, l := range lines {
		arrays := patterns().waveArray.FindAllString(l.text, -1)
		if arrays == nil {
			split = append(split, l)
		}
		for _, array := range arrays {
			l.text = array
			split = append(split, l)
		}
	}
	return split
}

// withArraysJoined puts a JSON array that has a line for each value on its first line.
func withArraysJoined(lines []line) (joined []line) {
	for i := 0; i < len(lines); i++ {
		l := lines[i]
		if l.isCode && strings.Contains(l.text, `"tasks"`) && strings.HasSuffix(l.text, "[") {
			values := []string{l.text}
			for ; i+1 < len(lines) && strings.HasPrefix(lines[i+1].text, `"`); i++ {
				values = append(values, lines[i+1].text)
			}
			l.text = strings.Join(values, " ")
		}
		joined = append(joined, l)
	}
	return joined
}

// readArrows follows "T001 → T002", and a Mermaid graph, which is taken for the whole order of the steps in it.
// In prose an arrow may point either way, so there it only counts if it runs as the file does.
func (o *ordering) readArrows(lines []line) {
	p, nodes := patterns(), o.nodesIn(lines)
	for _, l := range sentencesOf(lines) {
		isGraph := l.isCode && strings.Contains(l.text, "-->") && len(nodes) > 0
		var first []*step
		for i, part := range p.arrow.Split(l.text, -1) {
			then := o.named(p.remark.ReplaceAllString(part, ""), false)
			if isGraph {
				then = stepsOf(p.node.ReplaceAllString(part, "$1"), nodes)
			}
			if i > 0 && first != nil && then != nil && (isGraph || slices.MaxFunc(first, byLine).line < slices.MinFunc(then, byLine).line) {
				o.follow(first, then, l)
				for _, s := range then {
					s.isPlaced = s.isPlaced || isGraph
				}
			}
			first = then
		}
	}
}

func byLine(a, b *step) int { return a.line - b.line }

// nodesIn returns the steps that the nodes of a graph stand for, as A does in `A["2.1 Sow"]`.
func (o *ordering) nodesIn(lines []line) map[string]*step {
	nodes := map[string]*step{}
	for _, l := range lines {
		for _, m := range patterns().node.FindAllStringSubmatch(l.text, -1) {
			if at, ok := o.byID[captionOf(m[2]).id]; ok && l.isCode {
				nodes[m[1]] = o.steps[at]
			}
		}
	}
	return nodes
}

func stepsOf(names string, nodes map[string]*step) (steps []*step) {
	for name := range strings.SplitSeq(names, "&") {
		if s := nodes[strings.Trim(name, " ;")]; s != nil {
			steps = append(steps, s)
		}
	}
	return steps
}
