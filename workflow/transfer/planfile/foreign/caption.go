package foreign

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/stint/stint/workflow/transfer/planfile/syntax"
)

// A caption is a heading or the first line of an item, taken apart: "- [x] T004 [P] [US1] Add the model".
type caption struct {
	boxed, ticked, optional, parallel bool
	// inOtherState is set for work that is marked as neither open nor done: begun, say, or skipped.
	inOtherState bool
	// word is what stands before the id, as "task" in "Task 3".
	word, id string
	tags     []string
	// whole is the text without its box and tags, and rest is also without its id.
	whole, rest string
	// isUnmarked is set if no colon or dash follows the word and the id.
	isUnmarked bool
	// runsOn is set if the id is part of a sentence, as in "Milestone 1 is complete", so that rest makes no title.
	runsOn bool
	// stamp is the time that stood before it.
	stamp string
}

func captionOf(line string) (c caption) {
	p := patterns()
	line = syntax.WithoutBold(c.cutBox(strings.TrimSpace(line)))
	c.stamp = p.stamp.FindString(line)
	c.whole = c.cutTags(line[len(c.stamp):])
	c.rest = c.cutTags(strings.TrimLeft(c.cutID(c.whole), "–—-· "))
	c.parallel = c.parallel || strings.Contains(c.rest, " [P]") || strings.HasSuffix(c.rest, " (P)")
	c.inOtherState = c.inOtherState || p.otherState.MatchString(c.rest)
	if c.boxed {
		c.ticked = c.ticked || p.struckOut.MatchString(c.rest) || p.struckOut.MatchString(c.whole)
	} else {
		c.ticked = c.ticked || p.finished.MatchString(p.aboutTick.ReplaceAllString(c.whole, "")) && !c.inOtherState
	}
	return c
}

func (c *caption) cutBox(line string) string {
	if code, rest, ok := syntax.CutCode(line); ok && len(code) == len("[ ]") && code[0] == '[' {
		line = code + rest
	}
	m := patterns().box.FindStringSubmatch(line)
	if m == nil {
		return line
	}
	c.boxed = true
	c.ticked = strings.ContainsAny(m[1], "xX✓✔✅☑")
	c.inOtherState = strings.TrimSpace(m[1]) != "" && !c.ticked
	c.optional = m[2] != ""
	return line[len(m[0]):]
}

func (c *caption) cutID(line string) string {
	isPicture := func(r rune) bool { return r == ' ' || r == '~' || r > unicode.MaxASCII && syntax.EndsWord(r) }
	start := strings.TrimLeftFunc(line, isPicture)
	if m := patterns().named.FindStringSubmatch(start); m != nil {
		c.word = strings.ToLower(m[1])
		c.id = m[2] + m[3]
		next, _ := utf8.DecodeRuneInString(start[len(m[0]):])
		c.isUnmarked = strings.HasSuffix(strings.TrimSpace(m[0]), c.id)
		c.runsOn = c.isUnmarked && (unicode.IsLower(next) || next == '(')
		return start[len(m[0]):]
	}
	if m := patterns().numberFirst.FindStringSubmatch(start); m != nil {
		c.id, c.word = m[1], m[2]
		return start[len(m[0]):]
	}
	if m := patterns().bare.FindStringSubmatch(start); m != nil {
		c.id = m[1] + m[2]
		return start[len(m[0]):]
	}
	return line
}

// cutTags takes the marks such as [P] and [US1] off the start of a line. An id in brackets stays.
func (c *caption) cutTags(line string) string {
	for {
		m := patterns().tag.FindStringSubmatch(line)
		if m == nil || c.id == "" && patterns().bare.MatchString(line) {
			return line
		}
		switch tag := m[1] + m[3]; tag {
		case "P":
			c.parallel = true
		case "x", "X":
			c.ticked = true
		default:
			c.tags = append(c.tags, tag)
		}
		line = line[len(m[0])-len(m[2]):]
	}
}

func (c *caption) title() string {
	if c.runsOn || c.rest == "" {
		return c.whole
	}
	return c.rest
}

// isCalled reports whether its word is one of some, as in "task|tarea".
func (c *caption) isCalled(words string) bool {
	return c.word != "" && slices.Contains(strings.Split(words, "|"), c.word)
}

// namesTask reports one that calls itself a task: "Task 3" or "T003".
func (c *caption) namesTask() bool {
	return c.isCalled(taskWords) || c.word == "" && strings.HasPrefix(c.id, "T")
}

// stageIn returns the one name such as "milestone2" that a title has, or "".
func stageIn(title string) string {
	found := patterns().stage.FindAllStringSubmatch(title, 2)
	switch {
	case len(found) != 1:
		return ""
	case found[0][1] == "":
		return stageName("milestone", found[0][2])
	}
	return stageName(strings.ToLower(found[0][1]), found[0][2])
}

// stageName leaves the word out of one such as "Step 1.2", which a plan may also call "Phase 1.2".
func stageName(word, id string) string {
	if strings.Contains(id, ".") {
		return id
	}
	return word + id
}
