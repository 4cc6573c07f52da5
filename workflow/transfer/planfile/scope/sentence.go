package scope

import (
	"slices"
	"strings"
)

// A sentence follows the words of a statement from left to right, and gives each path its role.
type sentence struct {
	finding *Finding
	// isListed is set after a label such as "Files", isForbidden where no verb changes anything, and isExample in
	// a list under a sentence that only tells.
	isTitle, isListed, isForbidden, isExample bool
	// hasFile is set once it has named a file that it changes.
	hasFile bool

	// verb is that of the clause, and mentions are its paths so far.
	verb     verb
	mentions []mention
	// hasPlace is set once the clause has said where its work is. What it names after that is mostly cited.
	hasPlace bool
	// isAside is set from a word such as "which" or "using" up to the next joint.
	isAside bool
	// isUnderway is set once a word has passed after which no verb is expected.
	isUnderway bool
	// startsWithName is set while the sentence has had nothing but paths.
	startsWithName bool

	// since holds the words after the last path or the start of the sentence, without fillers.
	since []string
	// lead is the verb, if it is the last of those words.
	lead verb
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
			s.endClause()
			*s = sentence{finding: s.finding, verb: tells}
		default:
			s.readWord(t)
		}
	}
	s.endClause()
	return s.verb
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
	if s.startsWithName && !p.joints[word] && !t.isUnspaced() && word != "with" && word != "." {
		s.doubtSubject()
	}
	s.startsWithName = s.startsWithName && (word == "," || word == "and")
	expectsVerb := !s.isUnderway || s.last(0) == "to" && !s.hasPlace && s.verb == checks
	s.lead = noVerb
	switch v, isVerb := p.verbs[word]; {
	case t.isUnspaced():
		s.readUnspaced(word, isFirst)
	case isVerb && expectsVerb && (isFirst || v.isChange() || !s.isTitle || s.hasFile):
		s.startClause(v)
	case isVerb && expectsVerb: // in "Add tests: create, read and list in a.go" it is what the change is about
		s.isAside = true
	case p.negations[word] && (isFirst || expectsVerb && !s.isTitle && word != "no" && word != "not"):
		s.startClause(forbids)
		s.isForbidden = !s.isTitle
	case p.subjects[word] && isFirst && !s.isTitle && !s.isListed:
		s.startClause(tells)
	case p.fillers[word]:
		s.passFiller()
		return
	}
	s.since = append(s.since, word)
	s.isUnderway = !p.joints[word]
	s.isAside = p.asides[word] || s.isAside && s.isUnderway
	if word == "and" || word == "," || word == ";" || word == "|" {
		s.hasPlace = false
	}
}

// passFiller keeps the verb as the lead in "Update the existing a.go".
func (s *sentence) passFiller() {
	if v := patterns().verbs[s.last(0)]; v == s.verb {
		s.lead = v
	}
	s.isUnderway = true
}

// doubtSubject reads "a.go has the model", which is no work as "a.go: the model" is.
func (s *sentence) doubtSubject() {
	for i := range s.mentions {
		s.mentions[i].role = unclear
	}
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
	case strings.HasSuffix(run, "在") && s.verb != forbids: // "in"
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
	m := mention{path: n.path, isPlace: s.isAtPlace(), isObject: s.lead.isChange() || s.since == nil}
	if s.continuesList() {
		m = s.mentions[len(s.mentions)-1]
		m.path = n.path
		m.isListed = true
	} else {
		m.role = s.roleOf(m, next)
	}
	isPlain := m.isListed || s.isListed || s.lead.isChange() || m.isPlace && s.verb.isChange()
	if n.isDoubtful && m.role == changed && !isPlain {
		m.role = unclear
	}
	s.startsWithName = s.startsWithName || s.since == nil && s.mentions == nil && !s.isTitle && !s.verb.isChange()
	s.mentions = append(s.mentions, m)
	s.hasPlace = s.hasPlace || m.role == changed
	s.hasFile = s.hasFile || m.isChangedFile()
	s.since = nil
	s.lead = noVerb
	s.isUnderway = true
}

// isAtPlace reports what follows "in" or "to the back end's", and not "to update".
func (s *sentence) isAtPlace() bool {
	p, lead := patterns(), s.last(0)
	return p.place[lead] || p.place[s.last(1)] && p.verbs[lead] == noVerb && !p.citing[lead] && !p.joints[lead]
}

// continuesList reports whether only a comma or the like, and a remark in brackets, stand after the last path.
func (s *sentence) continuesList() bool {
	between := s.since
	if end := slices.Index(between, ")"); end == 0 || end > 0 && between[0] == "(" {
		between = between[end+1:]
	}
	return s.mentions != nil && !slices.ContainsFunc(between, func(word string) bool { return !patterns().listing[word] })
}

// endClause hands the paths of the clause to the finding.
func (s *sentence) endClause() {
	f := s.finding
	if s.verb != takes {
		citeContent(s.mentions, s.verb)
		putInFolder(s.mentions)
	}
	for _, m := range s.mentions {
		f.named = append(f.named, m.path)
		isOutright := (m.isObject || m.isPlace) && s.verb.isChange() && !isBare(m.path) && !isFolder(m.path)
		switch {
		case m.role == cited:
		case m.role == unclear:
			f.unclear = append(f.unclear, m.path)
		case s.isTitle || s.isListed || isOutright:
			f.changed = append(f.changed, m.path)
			f.hasList = f.hasList || s.isListed
		default:
			f.implied = append(f.implied, m.path)
		}
	}
	s.mentions = nil
	s.hasPlace = false
}
