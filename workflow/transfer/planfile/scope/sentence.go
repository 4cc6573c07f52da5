package scope

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// A mention is a path in a statement.
type mention struct {
	name
	role role
	// isPlace is set if it follows a word such as "in". isObject is set for that, and for the first that a verb of
	// change or a label has.
	isPlace, isObject bool
}

// isTarget reports a name that the task says outright that it changes.
func (m mention) isTarget() bool { return m.role >= asked && m.isObject }

// isPlain reports a mention that belongs to the scope by the task's words alone.
func (m mention) isPlain() bool {
	switch m.certainty {
	case certain:
		return m.role >= mentioned
	case unlikely:
		return m.role == listed && m.isObject
	}
	return m.isTarget()
}

// A clause is the words from one verb up to the next, or to the end of the sentence.
type clause struct {
	// changes is set if its verb does, takes if that also changes the place that it takes from, stores if it tells
	// what a program does as it runs, and forbids if it says what not to do.
	changes, takes, stores, forbids bool
	// isFirst is set for the one that starts a statement.
	isFirst  bool
	mentions []mention
	// list is where the latest run of paths such as "a.go, b.go and c.go" starts.
	list int
	// since holds the words after the last path, without fillers.
	since []string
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
			c.readName(t.name, tokens[i+1], usual)
			c.since = nil
			continue
		}
		if next, starts := c.next(t); starts {
			mentions = append(mentions, withoutExamples(withoutIgnored(c.mentions))...)
			c = next
		}
		if t.word != "." && !patterns().fillers[t.word] {
			c.since = append(c.since, t.word)
		}
	}
	return mentions
}

// next returns the clause that a word starts, if it starts one.
func (c *clause) next(t token) (next clause, starts bool) {
	p := patterns()
	isFirst := c.since == nil && c.mentions == nil
	switch {
	case t.word == ".", c.forbids && (t.word == ";" || t.word == "—" || t.word == "but"):
		return clause{}, true
	case c.forbids:
	case t.isUnspaced():
		return clause{changes: true, takes: p.unspacedTake.MatchString(t.word)}, p.unspacedChange.MatchString(t.word)
	case p.negations[t.word]:
		return clause{forbids: true}, isFirst || c.last(0) == "do"
	case isFirst || p.joints[c.last(0)]:
		return clause{changes: true, takes: p.takes[t.word], stores: p.stores[t.word]}, p.changes[t.word] || p.stores[t.word]
	}
	return clause{}, false
}

// last returns a word before the present one, counting from 0.
func (c *clause) last(n int) string {
	if n >= len(c.since) {
		return ""
	}
	return c.since[len(c.since)-1-n]
}

func (c *clause) readName(n name, after token, usual role) {
	if c.stores && n.certainty == doubtful {
		n.certainty = unlikely
	}
	if c.continuesList() {
		m := c.mentions[len(c.mentions)-1]
		m.name = n
		c.mentions = append(c.mentions, m)
		return
	}
	m := mention{name: n, role: usual, isPlace: patterns().place[c.last(0)]}
	isChangedAfter := patterns().unspacedChange.MatchString(after.word) // in Japanese, the verb comes last
	m.isObject = m.isPlace || c.isAtObject() && !n.qualifies(after) || isChangedAfter
	isTitlesPlace := usual == asked && m.isPlace && after.word == "." && len(c.since) > farFromVerb
	switch {
	case usual == cited, c.forbids && !isTitlesPlace, n.certainty == paper && !c.changes && usual != listed:
		m.role = cited
	case c.last(0) == "from" && !c.takes && usual == asked:
		m.role = source
	case c.cites(after) && !isChangedAfter:
		m.role = cited
	case c.opensFolder() && isBare(strings.TrimSuffix(n.path, "/")):
		m.role = covered
	case c.changes, isChangedAfter, c.isFirst && c.since == nil:
		m.role = max(usual, asked)
	}
	if !c.putIn(m) {
		c.list = len(c.mentions)
		c.mentions = append(c.mentions, m)
	}
}

// qualifies reports a library's name before a noun, as in "Add Tone.js mocks".
func (n name) qualifies(after token) bool {
	p := patterns()
	isNoun := after.word != "" && unicode.IsLower(rune(after.word[0])) && !after.isUnspaced() &&
		!p.prepositions[after.word] && !p.place[after.word] && !p.joints[after.word] && !p.fillers[after.word]
	return isNoun && n.certainty == doubtful && p.product.MatchString(n.path)
}

// continuesList reports whether only a comma or the like, and a remark in brackets, stand after the last path.
func (c *clause) continuesList() bool {
	between := c.since
	if end := slices.Index(between, ")"); end > 0 && between[0] == "(" {
		between = between[end+1:]
	}
	return c.mentions != nil && !slices.ContainsFunc(between, func(word string) bool { return !patterns().listing[word] })
}

// cites reports a path after words such as "using", "as described in" and "follow the pattern in".
func (c *clause) cites(after token) bool {
	p, lead := patterns(), c.last(0)
	switch {
	case lead == "from":
		return !c.takes
	case lead == "to", lead == "into", lead == "at":
		return p.towards[c.last(1)]
	case p.place[lead], lead == "on", lead == "of":
		return p.pointing[c.last(1)] || p.models[c.last(1)] && p.citing[c.last(2)]
	}
	return p.citing[lead] || c.last(1) == "without" || p.unspacedCite.MatchString(lead) || p.unspacedCiteAfter.MatchString(after.word)
}

// opensFolder reports the start of a list of what is in one, as in "src/beds/ (a.go, b.go)".
func (c *clause) opensFolder() bool {
	if c.mentions == nil || c.last(0) != "(" && c.last(0) != ":" {
		return false
	}
	folder := c.mentions[len(c.mentions)-1]
	return folder.role >= asked && isFolder(folder.path) && c.list == len(c.mentions)-1
}

// farFromVerb is the number of words after which a name is no object.
const farFromVerb = 4

// isAtObject reports the place soon after a verb of change, or after the "and" that follows an object. So it
// does soon after the start of a statement, since the verb of another language is not known.
func (c *clause) isAtObject() bool {
	p := patterns()
	if c.mentions != nil {
		return c.changes && c.mentions[0].isObject && (c.last(0) == "and" || c.last(0) == "+")
	}
	isPreposition := func(word string) bool { return p.prepositions[word] || p.check.MatchString(word) }
	return (c.changes || c.isFirst) && len(c.since) <= farFromVerb && !slices.ContainsFunc(c.since, isPreposition)
}

// putIn reads "Create a.go and b.go in src/", where a folder only tells where the files before it are.
func (c *clause) putIn(folder mention) bool {
	const farthest = 3 // words
	files := c.mentions[c.list:]
	hasPlace := func(m mention) bool { return m.isPlace || m.role == cited || !isBare(m.path) }
	if strings.Contains(path.Base(folder.path), ".") || isBare(folder.path) || !folder.isPlace || folder.role == cited || c.last(0) == "to" ||
		len(c.since) > farthest || len(files) == 0 || slices.ContainsFunc(files, hasPlace) {
		return false
	}
	for i := range files {
		files[i].path = strings.TrimSuffix(folder.path, "/") + "/" + files[i].path
		files[i].isPlace = true
	}
	return true
}

// withoutIgnored reads "Add build/ and .env to .gitignore", where only the last is a place.
func withoutIgnored(mentions []mention) []mention {
	at := slices.IndexFunc(mentions, func(m mention) bool { return strings.HasSuffix(m.path, "ignore") })
	for i, m := range mentions {
		if at >= 0 && (i < at && mentions[at].isPlace && !m.isPlace || patterns().ignored.MatchString(m.path)) {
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
