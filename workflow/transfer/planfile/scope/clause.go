package scope

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// farFromVerb is the number of words after which a name no longer belongs to the verb or the path before it.
const farFromVerb = 4

// A clause is the words from one verb up to the next, or to the end of the sentence.
type clause struct {
	// changes is set if its verb does, takes if that also changes the place that it takes from, stores if it tells
	// what a program does as it runs, and forbids if it says what not to do.
	changes, takes, stores, forbids bool
	// makes is set if its verb is one such as "create".
	makes bool
	// isFirst is set for the one that starts a statement, and isRemark in a sentence after one that has a target.
	isFirst, isRemark bool
	mentions          []mention
	// list is where the latest run of paths such as "a.go, b.go and c.go" starts.
	list int
	// since holds the words after the last path, without fillers.
	since []string
}

// next returns the clause that a word starts, if it starts one.
func (c *clause) next(t token) (next clause, starts bool) {
	p := patterns()
	isEmpty := c.since == nil && c.mentions == nil
	switch {
	case t.word == ".", c.forbids && (t.word == ";" || t.word == "—" || t.word == "but"):
		return clause{}, true
	case c.forbids:
	case t.isUnspaced():
		return clause{changes: true, takes: p.unspacedTake.MatchString(t.word)}, p.unspacedChange.MatchString(t.word)
	case p.negations[t.word]:
		return clause{forbids: true}, isEmpty || c.last(0) == "do"
	case isEmpty || p.joints[c.last(0)]:
		next = clause{changes: true, takes: p.takes[t.word], stores: p.stores[t.word], makes: p.makes[t.word]}
		return next, p.changes[t.word] || next.stores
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

// read adds a name, which the words before it and the one after it give a role.
func (c *clause) read(n name, after token, usual role) {
	isPlace := patterns().place[c.last(0)] || strings.HasSuffix(c.last(0), "到") // Chinese for "to"
	if n.certainty == doubtful && (c.stores || c.isRemark && isPlace) {         // "Edit a.go. It adds a key to b.yaml."
		n.certainty = unlikely
	}
	if c.continuesList() {
		m := c.mentions[len(c.mentions)-1]
		m.name = n
		c.mentions = append(c.mentions, m)
		return
	}
	m := mention{name: n, isPlace: isPlace}
	isLibrary := n.isProduct() && (!c.makes || isNoun(after))
	m.isObject = isPlace || c.isAtObject() && !isLibrary || after.changesWhatIsBefore()
	m.role = c.roleOf(m, after, usual)
	if !c.putIn(m) {
		c.list = len(c.mentions)
		c.mentions = append(c.mentions, m)
	}
}

func (c *clause) roleOf(m mention, after token, usual role) role {
	// In "Test that it does not leak, whatever the load, in a_test.go", the file is not forbidden.
	endsTitle := usual == asked && m.isPlace && after.word == "." && len(c.since) > farFromVerb
	switch {
	case usual == cited && c.changes && m.isObject && isTestFile(m.path): // "Validation: add a case to a_test.go"
		return asked
	case usual == cited, c.forbids && !endsTitle:
		return cited
	case after.changesWhatIsBefore() && (m.certainty != paper || !isBare(m.path)):
		return max(usual, asked)
	case m.certainty == paper && !c.changes && usual != listed:
		return cited
	case c.last(0) == "from" && !c.takes && usual == asked:
		return source
	case c.cites(after):
		return cited
	case c.opensFolder() && isBare(strings.TrimSuffix(m.path, "/")):
		return covered
	case c.changes, c.isFirst && c.since == nil:
		return max(usual, asked)
	}
	return usual
}

// isProduct reports a name such as Tone.js, which is a library's in "Configure Tone.js" and "Add Tone.js mocks".
func (n name) isProduct() bool {
	return n.certainty == doubtful && patterns().product.MatchString(n.path)
}

func isNoun(t token) bool {
	p, word := patterns(), t.word
	isWord := word != "" && unicode.IsLower(rune(word[0])) && !t.isUnspaced()
	return isWord && !p.prepositions[word] && !p.place[word] && !p.joints[word] && !p.fillers[word]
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
	case lead == "for":
		return c.last(1) == "tests" || c.last(1) == "test"
	case lead == "as":
		return slices.Contains(c.since, "same")
	case lead == "to", lead == "into", lead == "at":
		return p.towards[c.last(1)] || lead == "at" && p.models[c.last(1)]
	case p.place[lead], lead == "on", lead == "of":
		return p.pointing[c.last(1)] || p.models[c.last(1)] && p.citing[c.last(2)]
	}
	return p.citing[lead] || c.borrows() || c.last(1) == "without" ||
		p.unspacedCite.MatchString(lead) || p.unspacedCiteAfter.MatchString(after.word)
}

// borrows reports a path soon after "adapted from", with the name of another project between.
func (c *clause) borrows() bool {
	for n := 1; n < farFromVerb; n++ {
		if c.last(n) == "from" && patterns().borrowing[c.last(n+1)] {
			return true
		}
	}
	return false
}

// opensFolder reports the start of a list of what is in one, as in "src/beds/ (a.go, b.go)".
func (c *clause) opensFolder() bool {
	if c.mentions == nil || c.last(0) != "(" && c.last(0) != ":" {
		return false
	}
	folder := c.mentions[len(c.mentions)-1]
	return folder.role >= asked && isFolder(folder.path) && c.list == len(c.mentions)-1
}

// isAtObject reports the place soon after a verb of change, or after the "and" that follows an object. So it
// does soon after the start of a statement, since the verb of another language is not known.
func (c *clause) isAtObject() bool {
	p := patterns()
	if c.mentions != nil {
		return c.changes && c.mentions[0].isObject && (c.last(0) == "and" || c.last(0) == "+")
	}
	endsObject := func(word string) bool { return p.prepositions[word] || p.check.MatchString(word) }
	return (c.changes || c.isFirst) && len(c.since) <= farFromVerb && !slices.ContainsFunc(c.since, endsObject)
}

// putIn reads "Create a.go and b.go in src/", where a folder only tells where the files before it are.
func (c *clause) putIn(folder mention) bool {
	files := c.mentions[c.list:]
	hasPlace := func(m mention) bool {
		return m.isPlace || m.role == cited || m.certainty == unlikely || !isBare(m.path)
	}
	isFile := isBare(folder.path) || strings.Contains(path.Base(folder.path), ".")
	isNear := folder.isPlace && c.last(0) != "to" && len(c.since) < farFromVerb
	if isFile || !isNear || folder.role == cited || len(files) == 0 || slices.ContainsFunc(files, hasPlace) {
		return false
	}
	for i := range files {
		files[i].path = strings.TrimSuffix(folder.path, "/") + "/" + files[i].path
		files[i].isPlace = true
	}
	return true
}
