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

// A mention is a path in a clause.
type mention struct {
	path string
	role role
	// isPlace is set if it follows a word such as "in", and isListed if it follows another path in a list.
	isPlace, isListed bool
	// isObject is set if it follows the verb, or starts the sentence.
	isObject bool
}

// A sentence follows the words of a statement from left to right, and gives each path its role.
type sentence struct {
	finding *Finding
	// isListed is set after a label such as "Files", and isForbidden where no verb changes anything.
	isTitle, isListed, isForbidden bool
	// isExample is set in a list under a sentence that only tells.
	isExample bool

	// verb is that of the clause, and mentions are its paths so far.
	verb     verb
	mentions []mention
	// hasPlace is set once the clause has said where its work is. What it names after that is mostly cited.
	hasPlace bool
	// since holds the words after the last path or the start of the sentence, without fillers.
	since []string
	// lead is the verb, if it is the last of those words.
	lead verb
	// startsWithName is set while the sentence has had nothing but paths.
	startsWithName bool
	// isRelative is set from a word such as "which" up to the next joint.
	isRelative bool
	// isUnderway is set once a word has passed after which no verb is expected.
	isUnderway bool
}

// read returns the verb that holds at the end.
func (s *sentence) read(tokens []token) verb {
	for i, t := range tokens {
		next := token{word: "."}
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		switch {
		case t.isName():
			s.readName(t.name, next)
		case t.word == "." && i+1 < len(tokens):
			s.startSentence()
		default:
			s.readWord(t)
		}
	}
	s.endClause()
	return s.verb
}

func (s *sentence) startSentence() {
	s.endClause()
	*s = sentence{finding: s.finding, verb: tells}
}

func (s *sentence) startClause(v verb) {
	if !s.isForbidden {
		s.endClause()
		s.verb = v
		s.lead = v
	}
}

func (s *sentence) readWord(t token) {
	p, word := patterns(), t.word
	isFirst := s.since == nil && s.mentions == nil && !s.isUnderway
	if s.since == nil && s.startsWithName && !p.joints[word] && !t.isUnspaced() && word != "with" && word != "." {
		s.doubtSubject()
	}
	s.startsWithName = s.startsWithName && (word == "," || word == "and")
	expectsVerb := !s.isUnderway || s.last(0) == "to" && !s.hasPlace && s.verb == checks
	switch v, isVerb := p.verbs[word]; {
	case t.isUnspaced():
		s.readUnspaced(word, isFirst)
	case isVerb && expectsVerb && (isFirst || s.takesOver(v)):
		s.startClause(v)
	case p.negations[word] && expectsVerb && (isFirst || !s.isTitle && word != "no" && word != "not"):
		s.startClause(forbids)
		s.isForbidden = !s.isTitle
	case p.subjects[word] && isFirst && !s.isTitle && !s.isListed:
		s.startClause(tells)
	case p.fillers[word]:
		s.isUnderway = true
		return
	default:
		s.lead = noVerb
	}
	s.since = append(s.since, word)
	s.isUnderway = !p.joints[word]
	s.isRelative = p.relatives[word] || s.isRelative && s.isUnderway
	if word == "and" || word == "," || word == ";" || word == "|" {
		s.hasPlace = false
	}
}

// doubtSubject reads "a.go has the model", which is no work as "a.go: the model" is.
func (s *sentence) doubtSubject() {
	for i := range s.mentions {
		s.mentions[i].role = unclear
	}
}

// takesOver reports whether a verb after the first starts a clause. In "Add tests: create, read and list in a.go"
// the checks are only what the change is about.
func (s *sentence) takesOver(v verb) bool {
	return v.isChange() || !s.isTitle || s.last(0) == "then" || slices.ContainsFunc(s.mentions[:min(len(s.mentions), 1)], isChangedFile)
}

func (s *sentence) readUnspaced(run string, isFirst bool) {
	switch p := patterns(); {
	case p.unspacedChange.MatchString(run):
		if !s.verb.isChange() {
			s.startClause(changes)
		}
		s.hasPlace = false
	case isFirst && p.unspacedCheck.MatchString(run):
		s.startClause(checks)
	case isFirst && run == "在":
		s.startClause(changes)
	}
}

// last returns a word before the present one, counting from 0.
func (s *sentence) last(n int) string {
	if n >= len(s.since) {
		return ""
	}
	return s.since[len(s.since)-1-n]
}

func (s *sentence) readName(n name, next token) {
	m := mention{path: n.path, isPlace: patterns().place[s.last(0)], isObject: s.lead.isChange() || s.since == nil}
	if s.continuesList() {
		m = s.mentions[len(s.mentions)-1]
		m.path = n.path
		m.isListed = true
	} else {
		m.role = s.roleOf(n, next)
	}
	if n.isDoubtful && m.role == changed && !m.isListed && !s.isListed && !s.lead.isChange() && !(m.isPlace && s.verb.isChange()) {
		m.role = unclear
	}
	s.startsWithName = s.startsWithName || s.since == nil && s.mentions == nil && !s.isTitle && !s.isListed
	s.mentions = append(s.mentions, m)
	s.hasPlace = s.hasPlace || m.role == changed
	s.since = nil
	s.lead = noVerb
	s.isUnderway = true
}

// continuesList reports whether only a comma or the like, and a remark in brackets, stand after the last path.
func (s *sentence) continuesList() bool {
	between := s.since
	if end := slices.Index(between, ")"); end >= 0 && (between[0] == "(" || end == 0) {
		between = between[end+1:]
	}
	return s.mentions != nil && !slices.ContainsFunc(between, func(word string) bool {
		return !slices.Contains([]string{",", "and", "or", "and/or", "+", "&", "→", "`", "和", "与", "及", "と", "y", "e"}, word)
	})
}

func (s *sentence) roleOf(n name, next token) role {
	p, lead := patterns(), s.last(0)
	isPlace := p.place[lead]
	switch {
	case s.verb == forbids, s.isCitation(n, next):
		return cited
	case s.verb == tests && p.testFile.MatchString(n.path) && !isFolder(n.path):
		return changed
	case s.verb == checks, s.verb == tests:
		if isPlace || lead == "(" {
			return unclear // "Validate the address in a.go" may ask for code
		}
		return cited
	case s.since == nil && s.mentions == nil:
		return sureIf(!s.isExample)
	case strings.HasPrefix(next.word, "test") && !p.testFile.MatchString(n.path) && !isPlace,
		s.isRelative && !isPlace && lead != "(":
		return unclear
	case s.verb == tells:
		return sureIf(isPlace && len(s.since) == 1 && s.mentions == nil) // "In a.go, …"
	case s.hasPlace && isBare(strings.TrimSuffix(n.path, "/")) && isFolder(s.mentions[0].path) && s.verb != takes:
		return cited // it is in that folder
	case s.hasPlace && lead == "in" && s.isTitle && !s.mentions[0].isPlace && !s.mentions[0].isObject:
		return changed
	case s.hasPlace:
		return sureIf((isPlace || lead == "from") && (s.verb == takes || s.verb == adds && !s.mentions[0].isPlace || s.placesLast(n)))
	}
	return sureIf(lead != "for" && lead != "on")
}

func sureIf(isSure bool) role {
	if isSure {
		return changed
	}
	return unclear
}

// isCitation reports a path after words such as "using", "per" and "as described in".
func (s *sentence) isCitation(n name, next token) bool {
	p, lead := patterns(), s.last(0)
	switch {
	case s.lead.isChange():
		return false
	case lead == "from":
		return s.verb != takes
	case lead == "with": // "Create the folder with a.go and b.go"
		return !s.verb.isChange() || slices.ContainsFunc(s.mentions[:min(len(s.mentions), 1)], isChangedFile) || !isBare(n.path)
	case p.place[lead], lead == "on", lead == "(" && s.hasPlace:
		return p.pointing[s.last(1)] || !s.isTitle && strings.HasPrefix(s.last(1), "pattern")
	}
	return p.citing[lead] || strings.HasPrefix(lead, "-") && !s.isTitle || p.unspacedCite.MatchString(lead) || p.unspacedCiteAfter.MatchString(next.word)
}

func isChangedFile(m mention) bool { return m.role == changed && !isFolder(m.path) }

// placesLast reports a path that tells where the last one is: "Create a.go in src/", or "in src/a.go".
func (s *sentence) placesLast(n name) bool {
	last := s.mentions[len(s.mentions)-1]
	return isBare(last.path) && (strings.HasPrefix(path.Base(n.path), strings.TrimSuffix(last.path, "*")) || isFolder(n.path) && !last.isPlace && len(s.since) <= 3)
}

// endClause hands the paths of the clause to the finding.
func (s *sentence) endClause() {
	if s.verb != takes {
		citeContent(s.mentions, s.verb)
	}
	for _, m := range inTheirFolder(s.mentions, s.verb) {
		s.finding.named = append(s.finding.named, m.path)
		switch {
		case m.role == unclear:
			s.finding.unclear = append(s.finding.unclear, m.path)
		case m.role == cited:
		case s.isTitle || s.isListed || (m.isObject || m.isPlace) && s.verb.isChange() && !isBare(m.path) && !isFolder(m.path):
			s.finding.changed = append(s.finding.changed, m.path)
			s.finding.hasList = s.finding.hasList || s.isListed
		default:
			s.finding.implied = append(s.finding.implied, m.path)
		}
	}
	s.mentions = nil
	s.hasPlace = false
}

// citeContent reads "Add build/ to .gitignore" and "Handle a missing .env in main.go", where only the last is changed.
func citeContent(mentions []mention, v verb) {
	place := slices.IndexFunc(mentions, func(m mention) bool { return m.isPlace && isChangedFile(m) })
	for i := range max(place, 0) {
		if !mentions[i].isPlace && (v == adds || !mentions[i].isObject) {
			mentions[i].role = cited
		}
	}
}

// inTheirFolder reads "Create a.go and b.go in src/", where the one folder of a clause only tells where its files are.
func inTheirFolder(mentions []mention, v verb) []mention {
	isHome := func(m mention) bool { return m.role == changed && isFolder(m.path) }
	at := slices.IndexFunc(mentions, isHome)
	if at < 0 || v == takes || slices.ContainsFunc(mentions[at+1:], isHome) ||
		mentions[at].isListed || at+1 < len(mentions) && mentions[at+1].isListed {
		return mentions
	}
	isUsed := false
	for i, m := range mentions {
		if m.role == changed && isBare(m.path) && !strings.HasPrefix(m.path, ".") {
			mentions[i].path = mentions[at].path + m.path
			isUsed = true
		}
	}
	if isUsed && mentions[at].isPlace {
		mentions[at].role = cited
	}
	return mentions
}
