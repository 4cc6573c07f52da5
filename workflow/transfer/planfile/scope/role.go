package scope

import (
	"path"
	"slices"
	"strings"
)

// A role is what a task does to a path.
type role int

const (
	cited role = iota
	unclear
	changed
)

func changedIf(isSure bool) role {
	if isSure {
		return changed
	}
	return unclear
}

// A mention is a path in a clause.
type mention struct {
	path string
	role role
	// isPlace is set if it follows a word such as "in", isObject if it follows the verb or starts the sentence,
	// and isListed if it follows another path in a list.
	isPlace, isObject, isListed bool
}

func (m mention) isChangedFile() bool { return m.role == changed && !isFolder(m.path) }

// roleOf goes by the verb of the clause, and then by the words next to the path.
func (s *sentence) roleOf(m mention, next token) role {
	switch {
	case s.verb == forbids, s.isCitation(m, next):
		return cited
	case s.verb == tests && patterns().testFile.MatchString(m.path) && !isFolder(m.path):
		return changed
	case (s.verb == checks || s.verb == tests) && (m.isPlace || s.last(0) == "("):
		return unclear // "Validate the address in a.go" may ask for code
	case s.verb == checks, s.verb == tests:
		return cited
	case s.since == nil && s.mentions == nil:
		return changedIf(!s.isExample)
	case s.verb == tells:
		return changedIf(m.isPlace && len(s.since) == 1 && s.mentions == nil) // "In a.go, …"
	case s.hasPlace:
		return s.roleOfAnother(m)
	case m.isPlace:
		return changedIf(s.isPlaceOfWork(m))
	}
	return changedIf(s.isObjectOfWork(m, next))
}

// isCitation reports a path after words such as "using", "per" and "as described in".
func (s *sentence) isCitation(m mention, next token) bool {
	p, lead := patterns(), s.last(0)
	switch {
	case s.lead.isChange():
		return false
	case lead == "from":
		return s.verb != takes
	case lead == "with": // but for "Create the folder with a.go and b.go"
		return !s.verb.isChange() || s.hasFile || !isBare(m.path) && !isFolder(m.path)
	case p.place[lead], lead == "on":
		return p.pointing[s.last(1)] || !s.isTitle && strings.HasPrefix(s.last(1), "pattern")
	}
	isArgument := strings.HasPrefix(lead, "-") && !s.isTitle
	return p.citing[lead] || isArgument || p.unspacedCite.MatchString(lead) || p.unspacedCiteAfter.MatchString(next.word)
}

// isPlaceOfWork doubts the "in" of an aside, as in "matching the rules in b.go", and a folder after a file.
func (s *sentence) isPlaceOfWork(m mention) bool {
	if isFolder(m.path) {
		return !s.hasFile && (s.isTitle || !s.isAside) || s.verb == takes
	}
	return !s.hasFile || !s.isAside
}

// isObjectOfWork doubts a name that only qualifies something, as in "Add settings.json backups" and "tests for a.go".
func (s *sentence) isObjectOfWork(m mention, next token) bool {
	p, lead := patterns(), s.last(0)
	switch {
	case s.isAside && lead != "(":
		return false
	case lead == "of":
		return p.parts[s.last(1)]
	case lead == "for", lead == "on", strings.HasPrefix(next.word, "test") && !p.testFile.MatchString(m.path):
		return false
	case !isBare(m.path), p.joints[lead], s.lead == changes, s.lead == takes:
		return true
	case s.lead == adds:
		after := next.word
		return next.isName() || p.joints[after] || p.fillers[after] || p.place[after] || p.afterObject[after]
	}
	recent := []string{lead, s.last(1), s.last(2)}
	return !slices.Contains(recent, "to") && !slices.Contains(recent, "for")
}

// roleOfAnother is that of a path in a clause which has named a place already.
func (s *sentence) roleOfAnother(m mention) role {
	first, last, lead := s.mentions[0], s.mentions[len(s.mentions)-1], s.last(0)
	switch {
	case s.verb == takes:
		return changedIf(m.isPlace || lead == "from")
	case m.isPlace && !first.isPlace && (s.verb == adds || s.isTitle && lead == "in" && !first.isObject):
		return changed // see citeContent
	case isFolder(first.path) && isBare(strings.TrimSuffix(m.path, "/")):
		return cited // it is in that folder
	case !m.isPlace:
		return unclear
	}
	// "Create a.go in src/", or "in src/a.go".
	isSameFile := strings.HasPrefix(path.Base(m.path), strings.TrimSuffix(last.path, "*"))
	return changedIf(isBare(last.path) && (isSameFile || isFolder(m.path) && !last.isPlace && len(s.since) <= 3))
}

// citeContent reads "Add build/ to .gitignore" and "Handle a missing .env in main.go", where only the last is changed.
func citeContent(mentions []mention, v verb) {
	place := slices.IndexFunc(mentions, func(m mention) bool { return m.isPlace && m.isChangedFile() })
	for i := range max(place, 0) {
		if !mentions[i].isPlace && (v == adds || !mentions[i].isObject) {
			mentions[i].role = cited
		}
	}
}

// putInFolder reads "Create a.go and b.go in src/", where the one folder of a clause only tells where its files are.
func putInFolder(mentions []mention) {
	isHome := func(m mention) bool { return m.role == changed && isFolder(m.path) }
	at := slices.IndexFunc(mentions, isHome)
	if at < 0 || slices.ContainsFunc(mentions[at+1:], isHome) ||
		mentions[at].isListed || at+1 < len(mentions) && mentions[at+1].isListed {
		return
	}
	for i, m := range mentions {
		if m.role == changed && isBare(m.path) && !strings.HasPrefix(m.path, ".") {
			mentions[i].path = mentions[at].path + m.path
			if mentions[at].isPlace {
				mentions[at].role = cited
			}
		}
	}
}
