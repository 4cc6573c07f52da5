package foreign

import (
	"slices"
	"strings"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// A section is a heading with all that stands under it.
type section struct {
	caption
	heading syntax.Block
	body    []syntax.Block
	parent  *section
	subs    []*section
	// ownSubject goes by the heading alone, and subject is that of the nearest heading which tells one.
	ownSubject, subject subject
}

// A subject is what a section is about.
type subject int

const (
	unknownSubject subject = iota
	aboutWork
	// aboutApproach may hold the work, where no section is plainly about it.
	aboutApproach
	aboutCriteria
	aboutBackground
)

// sectionsOf returns the section of a whole document, whose heading is the title if there is one.
func sectionsOf(blocks []syntax.Block) *section {
	root := &section{}
	open, anyBold := root, !hasHeadingsBelowTitle(blocks)
	hasNumbers := slices.ContainsFunc(blocks, func(b syntax.Block) bool {
		return isHeading(b) && b.Level > 1 && captionOf(b.Text).id != ""
	})
	announced := announcedIn(blocks)
	for i, b := range blocks {
		if isHeading(b) {
			if root.subs == nil && root.heading.Line == 0 && isTitle(b, blocks[i+1:]) {
				root.heading = b
			} else {
				open = open.next(b, announced)
			}
			continue
		}
		if heading, rest, ok := asHeading(b, anyBold); ok && (!hasNumbers || open.isInPhase()) {
			open = open.next(heading, announced)
			b = rest
		}
		if b.Raw != "" {
			open.body = append(open.body, b)
		}
	}
	root.dropLoneIDs()
	for _, s := range root.all() {
		s.ticked = s.ticked || saysFinished(s.status()) || s.isSignedOff()
	}
	return root
}

// dropLoneIDs takes the X11 of "X11 support" for a word, unless other headings have ids with such letters.
func (s *section) dropLoneIDs() {
	byLetters := map[string][]*section{}
	for _, sub := range s.all() {
		letters := strings.TrimRight(sub.id, "0123456789")
		if sub.word == "" && !sub.namesTask() && letters != "" && !strings.ContainsAny(letters, "0123456789") {
			byLetters[letters] = append(byLetters[letters], sub)
		}
	}
	for _, same := range byLetters {
		if lone := same[0]; len(same) == 1 && lone.whole == lone.id+" "+lone.rest {
			lone.id = ""
			lone.rest = lone.whole
		}
	}
}

// announcedIn returns the names such as "phase2" that a heading announces with a colon or a dash.
func announcedIn(blocks []syntax.Block) map[string]bool {
	names := map[string]bool{}
	for _, b := range blocks {
		if !isHeading(b) {
			continue
		}
		if c := captionOf(b.Text); c.word != "" && !c.isUnmarked {
			names[c.word+c.id] = true
		}
	}
	return names
}

// isTitle reports whether a document's first heading is its title, and not the first of its parts.
func isTitle(first syntax.Block, rest []syntax.Block) bool {
	alone := !slices.ContainsFunc(rest, func(b syntax.Block) bool { return isHeading(b) && b.Level <= first.Level })
	isPlain := captionOf(first.Text).id == ""
	return first.Level == 1 && (alone || isPlain) || alone && isPlain
}

// isInPhase reports whether the nearest numbered heading that is a real one is such as "Phase 2", and not a step.
// Under a heading on some feature, a "Step 1" is more likely one of that feature's.
func (s *section) isInPhase() bool {
	for s.parent != nil && (s.id == "" && s.ownSubject != unknownSubject || s.heading.Level >= boldLevel) {
		s = s.parent
	}
	return s.isCalled(phaseWords) || s.isChapterOnWork()
}

// next opens the section of the heading that follows this one.
func (s *section) next(heading syntax.Block, announced map[string]bool) *section {
	for s.parent != nil && s.heading.Level >= heading.Level {
		s = s.parent
	}
	sub := &section{caption: captionOf(heading.Text), heading: heading, parent: s}
	// "Phase 1 verification" is no second phase 1.
	if sub.word == s.word && sub.id == s.id || sub.isUnmarked && announced[sub.word+sub.id] {
		sub.word = ""
		sub.id = ""
	}
	sub.ownSubject = sub.subjectOfHeading()
	sub.subject = sub.ownSubject
	if sub.subject == unknownSubject {
		sub.subject = s.subject
	}
	s.subs = append(s.subs, sub)
	return sub
}

// subjectOfHeading takes "Phase 4: Validation" for work, and "Validation" for criteria.
func (s *section) subjectOfHeading() subject {
	name := strings.TrimFunc(s.rest, func(r rune) bool { return r != ')' && syntax.EndsWord(r) })
	switch p := patterns(); {
	case s.word != "" || s.namesTask():
		return aboutWork
	case s.id != "" && s.parent.subject != unknownSubject: // one of a numbered series, whatever its name
		return unknownSubject
	case p.work.MatchString(name):
		return aboutWork
	case p.criteria.MatchString(name):
		return aboutCriteria
	case p.background.MatchString(name):
		return aboutBackground
	case s.id == "" && s.parent.subject == unknownSubject && p.approach.MatchString(name):
		return aboutApproach
	}
	return unknownSubject
}

func (s *section) isAside() bool { return s.subject == aboutCriteria || s.subject == aboutBackground }

// isChapterOnWork reports one such as "3. Implementation", which only says that the work follows.
func (s *section) isChapterOnWork() bool {
	return s.word == "" && !s.namesTask() && s.ownSubject == aboutWork
}

// holdsPhases reports a chapter that only groups them.
func (s *section) holdsPhases() bool {
	isPhase := func(sub *section) bool { return sub.isCalled(phaseWords) }
	return s.isChapterOnWork() || s.word == "" && slices.ContainsFunc(s.subs, isPhase)
}

// isOnOrder reports a section such as "Dependencies and execution order", or a part of one.
func (s *section) isOnOrder() bool {
	return s.parent != nil && s.word == "" && !s.namesTask() &&
		(patterns().ordering.MatchString(s.rest) && (s.id == "" || s.parent.parent == nil) || s.parent.isOnOrder())
}

// dropSummary takes the phases of a document for background if they hold no steps, and the steps that follow them
// say more.
func (s *section) dropSummary() {
	isStep := func(s *section) bool { return s.isCalled(stepWords) || s.namesTask() }
	var phases []*section
	balance := 0
	for _, sub := range s.all() {
		switch {
		case isStep(sub):
			balance += len(typed(sub.body))
		case sub.isCalled(phaseWords) && (sub.subs != nil || slices.ContainsFunc(sub.body, hasBox)):
			return
		case sub.isCalled(phaseWords):
			phases = append(phases, sub)
			balance -= len(typed(sub.body))
		}
	}
	for _, phase := range phases {
		if balance > 0 {
			phase.subject = aboutBackground
		}
	}
}

// chapter returns the main section that it is, or is in.
func (s *section) chapter() *section {
	for s.parent != nil && s.parent.parent != nil {
		s = s.parent
	}
	return s
}

// all lists a section and those under it, in the order of the file.
func (s *section) all() []*section {
	all := []*section{s}
	for _, sub := range s.subs {
		all = append(all, sub.all()...)
	}
	return all
}

// hasBelow reports whether any section under it is of a kind.
func (s *section) hasBelow(is func(*section) bool) bool {
	return slices.ContainsFunc(s.subs, func(sub *section) bool { return is(sub) || sub.hasBelow(is) })
}

// blocks lists all that stands under the heading.
func (s *section) blocks() []syntax.Block {
	blocks := slices.Clone(s.body)
	for _, sub := range s.all()[1:] {
		blocks = append(append(blocks, sub.heading), sub.body...)
	}
	return blocks
}

// withHeading lists the heading, and all that stands under it.
func (s *section) withHeading() []syntax.Block {
	return append([]syntax.Block{s.heading}, s.blocks()...)
}
