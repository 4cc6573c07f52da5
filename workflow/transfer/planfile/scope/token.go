package scope

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A token is a word, a mark or a name.
type token struct {
	// word is in lower case. A full stop is ".", a dash "—", and code that is no path "`".
	word string
	name
}

func (t token) isName() bool { return t.path != "" }

// isUnspaced reports a run of a script in which a path needs no space around it.
func (t token) isUnspaced() bool {
	first, _ := utf8.DecodeRuneInString(t.word)
	return unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

// changesWhatIsBefore reports a verb of change in Japanese or Korean, where it comes last.
func (t token) changesWhatIsBefore() bool { return patterns().unspacedChange.MatchString(t.word) }

func tokensOf(text string) (tokens []token) {
	text = patterns().calledFolder.ReplaceAllString(text, "`$1$2$3/`")
	for _, at := range patterns().token.FindAllStringIndex(text, -1) {
		word := text[at[0]:at[1]]
		if next, _ := utf8.DecodeRuneInString(text[at[1]:]); next == '`' || unicode.IsLetter(next) {
			word = strings.TrimSuffix(word, "/") // it means "or", as in "lock/`spawn`"
		}
		label, target, isLink := strings.Cut(word, "](")
		if isLink && strings.HasPrefix(word, "[") && strings.HasSuffix(word, ")") {
			tokens = append(tokens, linkToken(label[1:], strings.TrimSuffix(target, ")")))
			continue
		}
		if strings.HasPrefix(word, "`") {
			tokens = append(tokens, tokenOf(strings.Trim(word, "` "), true))
			continue
		}
		if strings.HasPrefix(word, "--") { // a flag, which may well end in a dot
			tokens = append(tokens, token{word: mark(word)})
			continue
		}
		bare := strings.TrimRight(strings.TrimSuffix(word, "_"), ".:!?")
		if bare != "" {
			tokens = append(tokens, tokenOf(unadorned(bare), false))
		}
		end := strings.TrimSuffix(word, "_")[len(bare):]
		if end != "" && !slices.Contains([]string{"e.g", "i.e", "etc", "vs"}, strings.ToLower(bare)) {
			tokens = append(tokens, token{word: mark(end[:1])})
		}
	}
	return tokens
}

// unadorned takes off quotes, the marks of italics, and the brackets of a list.
func unadorned(word string) string {
	if strings.Count(word, "[") != strings.Count(word, "]") {
		word = strings.Trim(word, "[]")
	}
	for _, pair := range []string{"''", "**", "[]"} {
		if len(word) > 2 && word[0] == pair[0] && word[len(word)-1] == pair[1] && !strings.HasPrefix(word, "**/") {
			return word[1 : len(word)-1]
		}
	}
	if strings.HasPrefix(word, "_") && !strings.Contains(word, ".") {
		return word[1:]
	}
	return word
}

// linkToken takes a link's target, which is often the longer path, unless that is no file of the project.
func linkToken(label, target string) token {
	for strings.HasPrefix(target, "../") {
		target = target[len("../"):]
	}
	if t := tokenOf(target, true); t.isName() {
		return t
	}
	return token{word: strings.ToLower(label)}
}

func tokenOf(word string, isQuoted bool) token {
	if len(word) <= longestPath {
		file, _, _ := strings.Cut(word, ":")
		n := nameOf(word, isQuoted)
		_, afterWord, hasSpace := strings.Cut(file, " ")
		mayBeCommand := !patterns().spacedPath.MatchString(file) || patterns().knownFolder.MatchString(afterWord)
		if hasSpace && mayBeCommand {
			n.certainty = min(n.certainty, spaced)
		}
		if n.path != "" {
			return token{name: n}
		}
	}
	if isQuoted {
		return token{word: "`"}
	}
	return token{word: mark(strings.ToLower(word))}
}

// mark gives the marks that mean the same one spelling.
func mark(word string) string {
	switch word {
	case "-", "--", "–":
		return "—"
	case "->", "=>":
		return "→"
	case "，", "、", "/":
		return ","
	case "。", "!", "?":
		return "."
	case "：":
		return ":"
	case "；":
		return ";"
	case "（":
		return "("
	case "）":
		return ")"
	}
	return word
}
