package scope

import (
	"slices"
	"strings"
)

// A mention is a path in a statement.
type mention struct {
	name
	role role
	// isPlace is set if it follows a word such as "in". isObject is set for that, and for the first that a verb of
	// change or a label has.
	isPlace, isObject bool
	// leads is set if the title has it, or the statement right under the title changes it.
	leads bool
}

// isTarget reports a name that the task says outright that it changes.
func (m mention) isTarget() bool { return m.role >= asked && m.isObject }

// isPlain reports a mention that belongs to the scope by the task's words alone.
func (m mention) isPlain() bool {
	switch m.certainty {
	case certain:
		return m.role >= mentioned
	case spaced:
		return false
	case unlikely:
		return m.role == listed && m.isObject
	}
	return m.isTarget()
}

// mentionsIn follows a statement from left to right. A path has the given role unless its clause tells more.
func mentionsIn(st statement, usual role) (mentions []mention) {
	text := st.text
	if _, value, isLabel := cutLabel(text); isLabel && !st.isTitle {
		text = value
	}
	c := clause{isFirst: true}
	tokens := append(tokensOf(text), token{word: "."})
	for i, t := range tokens {
		if t.isName() {
			c.read(t.name, tokens[i+1], usual)
			c.since = nil
			continue
		}
		if next, starts := c.next(t); starts {
			mentions = append(mentions, withoutExamples(withoutIgnored(c.mentions))...)
			next.isRemark = c.isRemark || t.word == "." && slices.ContainsFunc(mentions, mention.isTarget)
			c = next
		}
		if t.word != "." && !patterns().fillers[t.word] {
			c.since = append(c.since, t.word)
		}
	}
	for i, m := range mentions {
		mentions[i].leads = st.isTitle || st.isFirst && m.isTarget()
	}
	return mentions
}

// withoutIgnored reads "Add build/ and .env to .gitignore", where only the last is a place.
func withoutIgnored(mentions []mention) []mention {
	at := slices.IndexFunc(mentions, func(m mention) bool { return strings.HasSuffix(m.path, "ignore") })
	for i, m := range mentions {
		if at >= 0 && (i < at && mentions[at].isPlace && !m.isPlace || i > at && patterns().ignored.MatchString(m.path)) {
			mentions[i].role = covered
		}
	}
	return mentions
}

// withoutExamples reads "Add cases to a_test.go: a hidden file (.a/b.md)", where the paths after the file of tests
// are what it tries.
func withoutExamples(mentions []mention) []mention {
	at := slices.IndexFunc(mentions, func(m mention) bool { return m.isTarget() && isTestFile(m.path) })
	for i, m := range mentions {
		if at >= 0 && i > at && !m.isObject && !isTestFile(m.path) {
			mentions[i].role = min(m.role, cited)
		}
	}
	return mentions
}
