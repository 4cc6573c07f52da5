package importer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/stint/stint/workflow/record"
)

// setLabelPriority takes the most urgent priority that a label names.
func (it *item) setLabelPriority() {
	var named []record.Priority
	for _, label := range it.Labels {
		if p, known := labelPriority(label); known {
			named = append(named, p)
		} else if strings.HasPrefix(squeeze(label), "prio") && slices.ContainsFunc(labelWords(label), isPriorityWord) {
			it.Warn("its label %.40q names no known priority", label)
		}
	}
	if named != nil {
		it.Priority = slices.Max(named)
	}
}

// labelPriority reads labels such as P1, P1-high, P-low, prio:p1, "priority: high" and high-priority.
// A name counts before a number, since projects differ on where the numbers start.
func labelPriority(label string) (_ record.Priority, known bool) {
	words := labelWords(label)
	if !slices.ContainsFunc(words, isPriorityWord) && !startsWithP(label, words) {
		return 0, false
	}
	names := slices.DeleteFunc(slices.Clone(words), isNumeral)
	for _, word := range slices.Concat(names, words) {
		if p, known := namedPriority(word); known {
			return p, true
		}
	}
	return 0, false
}

func isPriorityWord(word string) bool { return word == "priority" || word == "prio" || word == "pri" }

// startsWithP is true of P1, P1-high and P-high, and false of p2p.
func startsWithP(label string, words []string) bool {
	if len(words) < 2 || words[0] != "p" {
		return false
	}
	return len(words) == 2 || !strings.Contains(strings.ToLower(label), words[1]+words[2])
}

func isNumeral(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

// labelWords splits "Prio:P1" into prio, p and 1.
func labelWords(label string) []string {
	var spaced strings.Builder
	inNumber := false
	for _, r := range strings.ReplaceAll(strings.ToLower(label), "priority", " priority ") {
		if unicode.IsDigit(r) != inNumber {
			spaced.WriteByte(' ')
		}
		inNumber = unicode.IsDigit(r)
		spaced.WriteRune(r)
	}
	return strings.FieldsFunc(spaced.String(), partsWords)
}

func partsWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
